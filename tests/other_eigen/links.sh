#!/usr/bin/env bash
# Another library's Eigen cannot change a scene's bits, whichever is linked first, and its types cannot be passed.
# usage: links.sh COMPILER LIBRARY PRODUCT PRODUCT_WITH_PLAIN_NAME NO_BRIDGE
set -euo pipefail
compiler=$1 library=$2 product=$3 unguarded=$4 no_bridge=$5
source "$(dirname "${BASH_SOURCE[0]}")/../support/scratch.sh"

link() { "$compiler" "$@" -o program 2>log; }
digest() { link "$@" && ./program; }

alone=$(digest "$product")
[[ $(digest "$library" "$product") == "$alone" ]] || fail "the library changed the product"
[[ $(digest "$product" "$library") == "$alone" ]] || fail "the library changed the product, linked last"
[[ $(digest "$unguarded") == "$alone" ]] || fail "Eigen's name changed the product"
[[ $(digest "$library" "$unguarded" || true) != "$alone" ]] || fail "Eigen's own name does no harm, so this shows nothing"

! link "$no_bridge" "$library" || fail "a vector was passed to the library"
grep -q 'Joints(tactus_Eigen::Matrix' log || fail "the linker does not name Eigen"
