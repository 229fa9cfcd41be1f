#!/usr/bin/env bash
# A game whose step never returns can be ended, under every command that runs one.
set -euo pipefail
# Without job control, the shell would have its background jobs ignore SIGINT.
set -m
subject=$1
source "$(dirname "${BASH_SOURCE[0]}")/../../support/scratch.sh"

# ends SIGNAL COUNT ARGS...
ends() {
    rm -f stuck
    "$subject" "${@:3}" >/dev/null 2>log &
    await test -s stuck
    for ((sent = 0; sent < $2; ++sent)); do kill -"$1" $! && sleep 0.05; done
    status=0
    wait $! 2>/dev/null || status=$?
    [[ $(kill -l $status) == "$1" ]] || fail "SIG$1 gave status $status"
}

echo '3s tap 6' >keys.txt
ends TERM 1 run subject --for 10s --inputs keys.txt --record game.tactus
"$subject" inspect game.tactus --inputs >inputs.txt 2>log || (($? == 3))
grep -q '3s *tap *6' inputs.txt || fail "the recording lacks the key"
ends INT 2 serve subject --set stuck=1 --listen 127.0.0.1:0
ends INT 2 sweep subject --for 1s --seeds 5 --vary stuck=0,1,2 -o runs.csv
grep -qF 'run 2 (seed 5, stuck=1) did not stop' log || fail "the sweep does not name its run"

ends KILL 1 check subject --set stuck=1
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
await has_ended "$(<stuck)"
