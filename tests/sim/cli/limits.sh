#!/usr/bin/env bash
# Threads that cannot be started are refused, and a hosted game keeps to itself a save that was not named.
# usage: limits.sh TACTUS
set -euo pipefail
tactus=$1
source "$(dirname "$0")/../../support/scratch.sh"

for command in "run flock --set count=300 --ticks 2 --threads 512" "sweep orbits --ticks 2 --seeds 1..600 --jobs 512 -o a.csv"; do
    status=0
    # shellcheck disable=SC2086
    (ulimit -v 1000000 -s 8192 && exec timeout 60 "$tactus" $command) >log 2>&1 || status=$?
    ((status == 2)) && grep -q 'threads could be started' log || fail "$command ended with $status"
done

export XDG_DATA_HOME=$PWD/data XDG_STATE_HOME=$PWD/state
mkdir -p data/tactus
echo "a hero" >data/tactus/save
tmux -S "$PWD/tmux" new-session -d -x 80 -y 24 "$tactus play arena --listen 0 --record hosted.tactus"
await test -s hosted.tactus
tmux -S "$PWD/tmux" kill-server
"$tactus" inspect hosted.tactus --json >log || true
grep -q '"save":0' log || fail "a hosted game has sent the save"
