#!/usr/bin/env bash
# No command loses a user's file: not to a second writer, a crash, a slip of the finger or a full disk.
set -euo pipefail
tactus=$1
source "$(dirname "${BASH_SOURCE[0]}")/../../support/scratch.sh"
# gives STATUS WORDS COMMAND...
gives() {
    local status=0
    "${@:3}" >log 2>&1 || status=$?
    ((status == $1)) && grep -qF -e "$2" log || fail "${*:3} gave status $status"
}
# A limit on the size of a file stands for a full disk. The output goes through a pipe, which has no limit.
with_room() { (ulimit -f "$1" && exec "${@:2}") 2>&1 | cat; }
kill_last() { kill -KILL $! && { wait $! 2>/dev/null || true; }; }

echo "a second writer is refused, and the record of a crash is kept"
"$tactus" serve arena --listen 127.0.0.1:0 --record match.tactus 2>/dev/null &
await test -s match.tactus
gives 2 'another program is writing' "$tactus" run lander --for 1s --record match.tactus
kill_last
cp match.tactus crash
gives 0 'kept as "match.cut-1.tactus"' "$tactus" run lander --for 1s --record match.tactus
cmp crash match.cut-1.tactus
"$tactus" sweep orbits --for 1s --seeds 1..1000000000 -o runs.csv 2>/dev/null &
await test -s runs.csv
gives 2 'another program is writing' "$tactus" sweep orbits --for 1s --seeds 1..1000000000 -o runs.csv --restart
kill_last

echo "text never replaces a recording, and a recording keeps any other file"
cp match.tactus whole
"$tactus" sweep orbits --for 100ms --seeds 1..100 -o shard.csv >/dev/null
gives 2 'is a recording' "$tactus" run lander --for 1s --trace match.tactus
gives 2 'is a recording' "$tactus" merge shard.csv -o match.tactus
gives 2 'is a recording' "$tactus" sweep orbits --for 1s -o match.tactus --restart
echo notes >notes.txt
gives 0 'kept as "notes.old-1.txt"' "$tactus" run lander --for 1s --record notes.txt
grep -qx notes notes.old-1.txt

echo "a full disk leaves the old file"
echo time_s,old >all.csv
gives 2 'cannot write' with_room 2 "$tactus" merge shard.csv -o all.csv
gives 2 'cannot write' with_room 2 "$tactus" run orbits --for 10s --trace all.csv
[[ $(<all.csv) == time_s,old ]] || fail "all.csv was changed"
gives 2 'not a trace' "$tactus" run orbits --for 1s --trace shard.csv
gives 2 'cannot write' with_room 4 "$tactus" run orbits --for 100s --record match.tactus
cmp whole match.tactus
"$tactus" run orbits --for 1s --record match.tactus >/dev/null
[[ -z $(find . -name '.tactus-*' -o -name 'match.old-*') ]] || fail "a draft was left behind"

echo "a server outlives its reader, and its clients learn that it failed"
"$tactus" serve arena --listen 127.0.0.1:0 --for 0.5s --record served.tactus 2>&1 | head -1
gives 0 'the same in' "$tactus" verify served.tactus
with_room 8 "$tactus" serve arena --listen 127.0.0.1:0 --players 1 --keyframe-every 0 --record full.tactus >server.log &
await grep -qs 'listening on' server.log
gives 3 'stopped with an error' "$tactus" join "$(sed -n 's/.*listening on //p' server.log)" --headless
