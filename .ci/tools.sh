# What ./run and the scripts in this folder share. The caller sets `root`.

build_packages=(g++ cmake ninja-build ccache pkgconf libboost1.81-dev libeigen3-dev libxxhash-dev libzstd-dev
    libutf8proc-dev libcli11-dev libfmt-dev nlohmann-json3-dev)
test_packages=(libboost-test1.81-dev libbenchmark-dev libvterm-dev libmpfr-dev libbox2d-dev python3 parallel tmux)
lint_packages=(clang-format-19 clang-tidy-19 mypy)
sanitize_packages=(clang-19 libclang-rt-19-dev mold)

# Installs those of the Debian packages that are missing.
need() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so nothing is installed. You need the equivalents of: $*" >&2
        return
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing the missing Debian packages: ${missing[*]}" >&2
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

fail() {
    echo "$*" >&2
    exit 1
}

# Playing needs none of the tests' packages, so the tests are left out of a build until they are first asked for.
# configure PRESET [with-tests]
configure() {
    local cache=$root/build/$1/CMakeCache.txt
    if [[ -n ${2:-} ]] && ! grep -qs 'TACTUS_BUILD_TESTS:BOOL=ON' "$cache"; then
        cmake -S "$root" --preset "$1" --log-level=WARNING -Wno-dev -DTACTUS_BUILD_TESTS=ON
    elif [[ ! -f $root/build/$1/build.ninja ]]; then
        cmake -S "$root" --preset "$1" --log-level=WARNING -Wno-dev -DTACTUS_BUILD_TESTS=OFF
    fi
}

# build PRESET TARGET...
build() {
    configure "$1"
    cmake --build "$root/build/$1" --parallel "$jobs" --target "${@:2}"
}

# Prints a command, then runs it.
show() {
    echo "\$ ${*//$root\//}" >&2
    "$@"
}
