#!/usr/bin/env bash
# The control study's step response has its closed form, in both orders, and the manual's commands run.
# usage: study.sh PROGRAM SOURCE_FOLDER
set -euo pipefail
study=$1 source=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
ln -s "$source/examples" examples

# With a force that is held for T, y becomes a y + (1 - a) u, where a = exp(-T / tau). With u = gain (1 - y), the nth
# sample after the first is gain / (1 + gain) (1 - p^n), where p = a - (1 - a) gain. A controller that goes first sees
# the plant, and acts on it, one step of the plant earlier.
# expect_closed_form FIRST MS_EARLIER
expect_closed_form() {
    "$study" run loop --inputs examples/step.txt --for 1s --set gain=3 --set noise=0 --set delay=0 --set first="$1" \
        --trace trace.csv --fields output --trace-every 1ms >/dev/null
    awk -F, -v earlier="$2" '
        NR > 1 && (ms = int($1 * 1000 + 0.5) + earlier) % 20 == 0 && ms > 0 {
            a = exp(-0.02 / 0.2)
            error = $2 - 0.75 * (1 - (a - (1 - a) * 3) ^ (ms / 20 - 1))
            if (error * error > 1e-20) wrong++
            samples++
        }
        END { exit wrong > 0 || samples != 50 }' trace.csv
}
expect_closed_form plant 0
expect_closed_form controller 1
! expect_closed_form controller 0 || { echo "the order makes no difference" && exit 1; }

control_study() { "$study" "$@"; }
eval "$(sed -n '/^```bash$/,/^```$/p' "$source/docs/experiments.md" | grep -v '^```')"
[[ $(grep -c . gains.csv) == 41 && $(find traces -name 'run-*.csv' | wc -l) == 40 ]]
