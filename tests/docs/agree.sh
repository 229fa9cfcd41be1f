#!/usr/bin/env bash
# The docs agree with the sources: the README's scene, every link, and every command and option.
set -euo pipefail
tactus=$1
status=0
fault() { echo "$*" && status=1; }

sed -n '/^```cpp$/,/^```$/p' README.md | sed '1d;$d' | diff - examples/hop.cpp || fault "the README's scene is not hop.cpp"

for page in README.md docs/*.md; do
    for link in $(sed '/^```/,/^```/d' "$page" | grep -oP '\]\((?!https:)\K[^)#]+' || true); do
        [[ -e $(dirname "$page")/$link ]] || fault "$page links to $link, which is not there"
    done
done

for command in $("$tactus" --help | sed -n 's/^  \([a-z]\+\)  .*/\1/p'); do
    for word in "\`$command" $("$tactus" "$command" --help | grep -oP '^  (-\w,)?\K--[a-z-]+'); do
        grep -qF -e "$word" docs/commands.md || fault "docs/commands.md lacks $word of $command"
    done
done
exit $status
