#!/usr/bin/env bash
# For every shipped scene: `check` passes, and a new process that restores any keyframe runs on to the recorded hashes.
set -euo pipefail
tactus=$1 scenes=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A smaller flock shows the same; the other scenes ignore the count.
"$tactus" scenes | awk '{ print $1 }' | xargs -P 2 -I SCENE "$tactus" check SCENE --for 10s --runs 1 --set count=300

# The pause menu is no way out of a pit, even in a game that follows a win.
{ printf '#%22s#\n' '' '' '' '' && echo '# @   k          D   X #' && printf '#########%3s############\n' '' '' '' '' '' '###'; } >pit.txt
{ "$tactus" explore vault --asset vault=pit.txt --dead-ends || true; } | grep 'DEAD END'

{ timeout --signal INT 2 "$tactus" explore orbits --steps 900000000 || true; } | grep '^unfinished'

RANDOM=1
for game in lander:lander/landing:16 title:village/playthrough:70 shooter:shooter/playthrough:62 \
    vault:vault/playthrough:30 {arena:arena,camera:camera,lab:lab,orbits:orbits,tag:tag}/playthrough:12 flock:flock/playthrough:4; do
    IFS=: read -r scene script seconds <<<"$game"
    "$tactus" run "$scene" --inputs "$scenes/$script.txt" --for "$seconds" --set count=300 --keyframe-every 0.37s \
        --record game.tactus >/dev/null
    "$tactus" verify game.tactus
    for ((trial = 0; trial < 12; ++trial)); do
        from=$((RANDOM % (seconds * 1000)))ms
        "$tactus" replay game.tactus --headless --speed max --from "$from" >replayed.txt 2>&1
        if grep 'wrong hash' replayed.txt; then
            echo "FAILED: $scene from $from"
            exit 1
        fi
    done
done
