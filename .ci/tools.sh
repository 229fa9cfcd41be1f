# What ./run and the scripts in this folder share. The caller sets `root`.
# ./run reads this on macOS too, so it keeps to bash 3.2 and to POSIX's programs.

release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release 2>/dev/null || true)
# The default Boost of Debian 12 is too old, and the newer one has its version in its name.
boost_version=
[[ $release != bookworm ]] || boost_version=1.81

build_packages=(g++ cmake ninja-build ccache pkgconf "libboost$boost_version-dev" libeigen3-dev libxxhash-dev
    libzstd-dev libutf8proc-dev libcli11-dev libfmt-dev nlohmann-json3-dev libssl-dev)
test_packages=("libboost-test$boost_version-dev" libbenchmark-dev libvterm-dev libmpfr-dev libbox2d-dev python3 parallel
    tmux openssl libsdl2-dev xvfb xauth)
lint_packages=(clang-format-19 mypy g++-mingw-w64-x86-64-posix)
sanitize_packages=(clang-19 libclang-rt-19-dev mold)

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

fail() {
    echo "$*" >&2
    exit 1
}

has_program() { command -v "$1" >/dev/null; }

# A conda environment that has tactus's libraries takes the place of the system's packages.
uses_apt() { has_program apt-get && [[ ! -d ${CONDA_PREFIX:-/nowhere}/include/eigen3 ]]; }

# Installs those of the Debian packages that are missing. Where it cannot, the work goes on with what is there.
need() {
    uses_apt || return 0
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    local apt=("${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=600)
    if has_program "${apt[0]}"; then
        echo "Installing the missing Debian packages: ${missing[*]}" >&2
        # One source that is out of date must not keep the others from being used.
        "${apt[@]}" update >&2 || true
        "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null && return
    fi
    echo "These packages are missing, and could not be installed: ${missing[*]}" >&2
}

# Prints the folder of a conda-forge environment, which is made again only when its arguments change. Its programs are
# in bin, and `micromamba run -p FOLDER COMMAND` also runs its activation scripts.
# conda_environment NAME PACKAGE...
conda_environment() {
    local prefix=$root/build/conda/$1
    if [[ $(cat "$prefix/asked-for.txt" 2>/dev/null) != "${*:2}" ]]; then
        has_program micromamba || fail "micromamba is not on PATH. It is needed to install from conda-forge: ${*:2}"
        echo "Installing from conda-forge: ${*:2}" >&2
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2 ||
            fail "could not install from conda-forge: ${*:2}"
        echo "${*:2}" >"$prefix/asked-for.txt"
    fi
    echo "$prefix"
}

# Prints the path of clang-tidy. From version 22 on it passes over system headers, and so takes a quarter of the time.
find_clang_tidy() {
    local prefix
    prefix=$(conda_environment lint clang-tools=22 clang-22) || exit
    echo "$prefix/bin/clang-tidy"
}

# Playing needs none of the tests' packages, so the tests are left out of a build until they are first asked for.
# configure PRESET [with-tests]
configure() {
    local folder=$root/build/$1 options=(--preset "$1" --log-level=WARNING -Wno-dev)
    if [[ -n ${2:-} ]]; then
        [[ -f $folder/tests/cmake_install.cmake ]] && grep -q 'TACTUS_BUILD_TESTS:BOOL=ON' "$folder/CMakeCache.txt" && return
        options+=(-DTACTUS_BUILD_TESTS=ON)
    else
        [[ ! -f $folder/cmake_install.cmake ]] || return 0
        options+=(-DTACTUS_BUILD_TESTS=OFF)
    fi
    has_program ccache || options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=)
    has_program ninja || options+=(-G "Unix Makefiles")
    # A warning of a compiler that has never been tried must not keep anyone from playing.
    uses_apt && [[ $release == bookworm || $release == trixie ]] || options+=(-DTACTUS_STRICT=OFF)
    has_program cmake && cmake -S "$root" "${options[@]}" && return
    has_program cmake || echo "cmake is not on PATH." >&2
    fail "tactus needs g++ 12 or clang 19, CMake 3.25, pkg-config, Boost 1.81, Eigen 3.4, fmt, xxHash, Zstandard, utf8proc,
CLI11 and nlohmann/json, or later ones. To get them all from conda-forge: conda env create -f $root/environment.yml"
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
