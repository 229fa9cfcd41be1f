#!/usr/bin/env bash
# A sweep that is killed and carried on, and one run by the GNU parallel recipe, equal the plain one.
set -euo pipefail
tactus=$1 recipe=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() {
    echo "FAILED: $*" >&2
    exit 1
}
# The second value is not a number, so half of the runs fail. Neither a shell nor parallel may act on it.
sweep=(lander-flight --for 4s --seeds 1..300 --vary 'gravity=1.5,{} $(touch oops) {=1=}' --fields 'pad,position')
finish() { "$@" || (($? == 1)); }

finish "$tactus" sweep "${sweep[@]}" -o plain.csv >/dev/null
[[ $(wc -l <plain.csv) == 601 ]] || fail "the plain sweep does not have 600 rows"

for signal in KILL TERM; do
    # So many runs that it cannot finish; then two starts of it are compared as far as the shorter one got.
    endless=(orbits --for 100ms --seeds 1..1000000000 --jobs 2)
    for file in twice twice once; do
        touch $signal-$file.csv
        wanted=$(($(wc -l <$signal-$file.csv) + 20))
        [[ $file == twice ]] || wanted=$(wc -l <$signal-twice.csv)
        "$tactus" sweep "${endless[@]}" -o $signal-$file.csv >/dev/null 2>log &
        for ((tries = 0; tries < 1200 && $(wc -l <$signal-$file.csv) <= wanted; ++tries)); do sleep 0.05; done
        kill -$signal $!
        status=0
        wait $! 2>/dev/null || status=$?
        [[ $(kill -l $status) == "$signal" ]] || fail "SIG$signal gave status $status: $(cat log)"
    done
    (($(wc -l <$signal-twice.csv) > 40)) || fail "the sweep did not carry on"
    cmp -n "$(wc -c <$signal-twice.csv)" $signal-twice.csv $signal-once.csv
done

# The first try of shard 3 is killed, so parallel must retry it.
cat >flaky <<END
#!/usr/bin/env bash
if [[ " \$* " == *" 3/4 "* ]] && mkdir tried 2>/dev/null; then kill -KILL \$\$; fi
exec "$tactus" "\$@"
END
chmod +x flaky
PARALLEL_HOME=$work finish bash "$recipe" 4 "four shards.csv" ./flaky "${sweep[@]}" >/dev/null
cmp plain.csv "four shards.csv"
[[ -d tried && ! -e oops ]] || fail "no shard was retried, or a value was run as a command"
[[ $(awk -F '\t' 'NR > 1 && $7 == 0' "four shards-shards/jobs.log" | wc -l) == 4 ]] || fail "the job log lacks a shard"
