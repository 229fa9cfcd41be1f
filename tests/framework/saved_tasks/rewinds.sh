#!/usr/bin/env bash
# A game records, replays, seeks by its keyframes to the state of a straight run, and gives `check` nothing to say.
# usage: rewinds.sh PROGRAM SCENE SCRIPT
set -euo pipefail
game=$1 scene=$2 script=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
hash_of() { "$game" "$@" --json | grep -o '"hash":"[0-9a-f]*"'; }

"$game" run "$scene" --inputs "$script" --for 6s --keyframe-every 0.5s --record whole.tactus >/dev/null
"$game" verify whole.tactus
for instant in 1.2s 2.7s 5.9s; do
    sought=$(hash_of inspect whole.tactus --at $instant 2>notes.txt)
    straight=$(hash_of run "$scene" --inputs "$script" --for $instant)
    [[ $sought == "$straight" ]] || { echo "at $instant a seek gives $sought, and a run $straight" && exit 1; }
    # A seek that could not use its keyframe says so.
    ! grep . notes.txt || exit 1
done
"$game" check "$scene" --for 6s --runs 1 --json | tee check.json
grep -qF '"findings":[]' check.json
