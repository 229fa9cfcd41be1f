# Sourced by a test script: moves to a folder that is removed at the end, and gives `fail` and `await`.
work=$(mktemp -d)
trap 'kill -KILL $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"
fail() {
    echo "FAILED: $*: $(cat log)" >&2
    exit 1
}
await() {
    for ((tries = 0; tries < 1200; ++tries)); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "waited for $*"
}
