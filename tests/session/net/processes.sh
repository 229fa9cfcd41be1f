#!/usr/bin/env bash
# A server and its clients over loopback: two play from the start, and a third and some watchers join late.
# usage: processes.sh TACTUS [WATCHERS]
set -euo pipefail
tactus=$1 watchers=${2:-3}
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"
fail() {
    echo "FAILED: $*" >&2
    cat server.log >&2
    exit 1
}
# await COUNT PATTERN FILE
await() {
    for ((tries = 0; tries < 1200; ++tries)); do
        (($(grep -c "$2" "$3") < $1)) || return 0
        sleep 0.05
    done
    fail "waited for $1 of \"$2\""
}
hash_in() { sed -n 's/.*"hash":"\([0-9a-f]*\)".*/\1/p' "$1"; }

export TACTUS_TOKEN=only-for-this-test XDG_STATE_HOME=$work/state
echo "$TACTUS_TOKEN" >token
echo the-wrong-token-here >wrong-token
touch server.log
"$tactus" serve arena --listen 127.0.0.1:0 --players 2 --max-players 16 --keyframe-every 0.2s --record game.tactus --json \
    >server.json 2>server.log &
server=$!
await 1 'listening on' server.log
address=$(sed -n 's/.*listening on //p' server.log)

printf '0.1s tap right\n0.3s tap space\n' >keys.txt
clients=()
join() {
    "$tactus" join "$address" --token-file token --headless --json "$@" >"client-${#clients[@]}.json" &
    clients+=($!)
}
join --name Kim --inputs keys.txt
join --name Lee --inputs keys.txt --no-predict
recorded() { "$tactus" inspect game.tactus --inputs >inputs.txt 2>/dev/null || true; }
for ((tries = 0; tries < 600; ++tries)); do
    recorded
    (($(grep -c 'release *space\|tap *space' inputs.txt) < 2)) || break
    sleep 0.1
done
join --name Park
for ((count = 0; count < watchers; ++count)); do join --watch; done
await $((3 + watchers)) ' joined' server.log
! "$tactus" join "$address" --token-file wrong-token --headless 2>refusal.txt || fail "a wrong token got in"
grep -q 'token is wrong' refusal.txt

# visit NAME [OPTION...] prints the player that a short visit is given.
visit() { "$tactus" join "$address" --token-file token --headless --json --for 0.1s --name "$@" | sed 's/.*"player":\([0-9]*\),"joined.*/\1/'; }
[[ $(visit Ann) == 4 ]] || fail "a newcomer did not get the lowest free seat"
[[ $(visit Kim) == 4 ]] || fail "a second Kim on this machine took the seat of the first"
"$tactus" join "$address" --token-file token --headless --name Joy --seat-file joy.seat >lingered.txt &
lingering=$!
until [[ -s joy.seat ]]; do kill -0 $lingering && sleep 0.05 || fail "no secret was kept"; done
[[ $(visit Joy --seat-file joy.seat) == 4 ]] || fail "the secret did not take the seat from its old connection"
! wait $lingering && grep -q 'came back on another connection' lingered.txt || fail "the old connection was not told"
[[ $(stat -c %a joy.seat state/*/seats/*.seat | sort -u) == 600 ]] || fail "others can read a secret"
! visit Joy --seat-file keys.txt >refusal.txt 2>&1 && grep -q tap keys.txt || fail "another file was taken for a secret"

# More silent connections than the server has room for, even with those that it is closing.
(
    ulimit -n 2048
    for ((count = 0; count < 1300; ++count)); do exec {silent}<>"/dev/tcp/${address/://}"; done
    [[ $(visit Ann) == 4 ]]
) || fail "idle connections kept a player out"

kill -TERM $server
wait $server || (($? == 143)) || fail "the server did not end by its signal"
for client in "${clients[@]}"; do wait "$client" || fail "a client failed"; done
wanted=$(hash_in server.json)
[[ ${#wanted} == 16 ]] || fail "the server gave no hash"
for result in client-*.json; do [[ $(hash_in "$result") == "$wanted" ]] || fail "$result is not $wanted"; done
grep -q '"player":3,"joined_ns":[1-9]' client-2.json || fail "the third did not join late"
grep -q '"prediction":{"round_trip_ns":[1-9][0-9]*,"lead_ns":-\?[1-9][0-9]*,"sent_events":4,' client-0.json ||
    fail "the first did not predict"
"$tactus" verify game.tactus --json >verified.json
[[ $(hash_in verified.json) == "$wanted" ]] || fail "the recording ends elsewhere"
recorded
grep -q 'p2 .*space' inputs.txt || fail "the second player's keys were not recorded"
! grep -v '^join at' server.log | grep -q "$TACTUS_TOKEN" - server.json game.tactus || fail "the token was written down"
echo "${#clients[@]} clients ended on $wanted; $(tail -n 1 server.log)"
