#!/usr/bin/env bash
# A script with as many events as the limit allows runs within 1 GB, even all at one instant. One more line is refused.
set -euo pipefail
tactus=$1
script=$(mktemp)
trap 'rm -f "$script"' EXIT
awk 'BEGIN { for (line = 0; line < 5000000; ++line) print "1 tap x" }' >"$script"
ulimit -d 976562
"$tactus" run orbits --for 1.1s --inputs "$script" | grep 'at 1.1s'
echo '1 tap x' >>"$script"
("$tactus" run orbits --for 1.1s --inputs "$script" 2>&1 || true) | grep ':5000001: a script can have at most 10000000 events'
