# How `identity` builds and runs its program for each target. The reference is the release build.

targets_with_own_folder=(gcc-O3-native clang-libc++ aarch64 windows)
# Emscripten comes last, because it leaves its own linker on PATH.
usual_targets=(no-fma "${targets_with_own_folder[@]}" wasm)
# These run only by name. The first is too slow for every change. The others are not pinned, so a new release of a
# compiler could fail them with no change here.
weekly_targets=(gcc-O0 gcc-newest clang-newest)
all_targets=("${usual_targets[@]}" "${weekly_targets[@]}")
libcxx_packages=(clang-19 libc++-19-dev libc++abi-19-dev)
aarch64_packages=(g++-aarch64-linux-gnu qemu-user)
windows_packages=(g++-mingw-w64-x86-64-posix wine wine64)
identity_packages=("${libcxx_packages[@]}" "${aarch64_packages[@]}" "${windows_packages[@]}")
work=$root/build/identity
# Wine's debugger would write over the console of a test that crashes on purpose.
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='

# These build the whole of tactus. The others build only what a replay needs, unless TACTUS_BUILD_EVERYTHING names them.
builds_everything() { [[ " gcc-O0 windows gcc-newest ${TACTUS_BUILD_EVERYTHING:-} " == *" $1 "* ]]; }

# run_on TARGET PROGRAM ARGS...
run_on() {
    local program=$work/$1/bin/$2
    case $1 in
        reference) "$root/build/release/bin/$2" "${@:3}" ;;
        no-fma) GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA run_on reference "${@:2}" ;;
        aarch64) qemu-aarch64 "$program" "${@:3}" ;;
        windows) LC_ALL=C.UTF-8 wine "$program.exe" "${@:3}" ;;
        wasm) node "$web/tactus-build/bin/identity.js" "${@:3}" ;;
        *) "$program" "${@:3}" ;;
    esac
}

stop_wine() { [[ ! -d $WINEPREFIX ]] || wineserver -k 2>/dev/null || true; }

build_target() {
    need "${build_packages[@]}"
    case $1 in
        reference | no-fma) build release identity ;;
        # Each file is compiled alone, because in a unity build one can lean on what its neighbour includes.
        gcc-O0) build_with "$1" g++ -O0 -DTACTUS_UNITY=OFF -DCMAKE_DISABLE_FIND_PACKAGE_OpenSSL=ON ;;
        gcc-O3-native) build_with "$1" g++ "-O3 -march=native" ;;
        clang-libc++)
            need "${libcxx_packages[@]}"
            # Debian's fmt is compiled against the other library.
            build_with "$1" clang++-19 "-O2 -stdlib=libc++ -DFMT_HEADER_ONLY -DTACTUS_NO_INT128"
            ;;
        aarch64)
            need "${aarch64_packages[@]}"
            # From version 8.3 on there are instructions for complex products, which fuse.
            cross_build "$1" Linux aarch64 aarch64-linux-gnu-{gcc,g++} "-O2 -march=armv8.3-a -Wno-psabi"
            ;;
        windows)
            need "${windows_packages[@]}"
            cross_build "$1" Windows AMD64 x86_64-w64-mingw32-{gcc,g++}-posix "-O2 -Wa,-mbig-obj -D_WIN32_WINNT=0x0A00"
            ;;
        wasm) build_for_web "$root/scenes/page" "$web" identity ;;
        gcc-newest) build_with_newest "$1" x86_64-conda-linux-gnu-g++ ;;
        clang-newest) build_with_newest "$1" clang++ ;;
    esac
}

# build_with TARGET COMPILER FLAGS [CMAKE ARGS...]
build_with() {
    local programs=(identity) strict=OFF
    if builds_everything "$1"; then programs+=(tactus) strict=ON; fi
    if [[ $1 == *-newest ]]; then strict=ON; fi
    if [[ $1 == windows ]]; then programs+=(windows_tests); fi
    cmake -S "$root" -B "$work/$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DTACTUS_INSTALL=OFF \
        -DTACTUS_STRICT=$strict -DCMAKE_PROJECT_tactus_INCLUDE="$root/tests/identity/frugal.cmake" \
        -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER="$2" -DCMAKE_CXX_FLAGS="$3" "${@:4}"
    cmake --build "$work/$1" --parallel "$jobs" --target "${programs[@]}" -- -k 0
}

newest_environment() {
    conda_environment newest gxx_linux-64 clangxx cmake ninja pkg-config libboost-devel eigen fmt xxhash zstd libutf8proc \
        cli11 nlohmann_json
}

# With the newest CMake and libraries too.
# build_with_newest TARGET COMPILER
build_with_newest() {
    local prefix
    prefix=$(newest_environment)
    PATH=$prefix/bin:$PATH build_with "$1" "$prefix/bin/$2" "-O2 -march=native" -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_BUILD_RPATH="$prefix/lib"
}

# Debian has these two C libraries for neither target as it stands, so they are compiled from its source packages.
fetch_sources() {
    local sources=$work/sources
    [[ ! -d $sources/zstd ]] || return 0
    rm -rf "$sources"
    mkdir -p "$sources/lists/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' 'Component: main' \
        'Label: Debian' | grep -v -e '-updates ' | sort -u >"$sources/sources.list"
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$sources/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$sources/lists" -o Dir::Cache="$sources/cache" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    (cd "$sources" && "${apt[@]}" source --download-only utf8proc libzstd)
    unpack() { mkdir "$sources/$1" && tar -xf "$sources/$2"_*.orig.tar.?z -C "$sources/$1" --strip-components 1; }
    unpack utf8proc utf8proc
    unpack zstd libzstd
}

# cross_build TARGET SYSTEM PROCESSOR C_COMPILER COMPILER FLAGS [CMAKE ARGS...]
cross_build() {
    local prefix=$work/$1-prefix sources=$work/sources
    if [[ ! -f $prefix/libdependencies.a ]]; then
        fetch_sources
        mkdir -p "$prefix"/{include,objects,pkgconfig}
        # Links, because /usr/include itself would hide the target's C library.
        ln -sf /usr/include/{boost,CLI,fmt,nlohmann,xxhash.h} "$sources"/{utf8proc/utf8proc.h,zstd/lib/zstd*.h} \
            "$prefix/include"
        printf '%s\0' "$sources"/{utf8proc/utf8proc.c,zstd/lib/{common,compress,decompress}/*.c} |
            (cd "$prefix/objects" && xargs -0 -n 4 -P "$jobs" "$4" -c -DUTF8PROC_STATIC -DZSTD_DISABLE_ASM -DZSTD_NO_INLINE)
        for module in utf8proc xxhash zstd; do
            printf 'Name: %s\nDescription: %s\nVersion: 0\nLibs: -L%s -ldependencies\n' $module $module "$prefix" \
                >"$prefix/pkgconfig/lib$module.pc"
        done
        cat >"$prefix/packages.cmake" <<END
set(fmt_DIR $prefix)
set(Boost_NO_BOOST_CMAKE ON)
set(Boost_INCLUDE_DIR $prefix/include CACHE PATH "")
list(APPEND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)
END
        echo 'add_library(fmt::fmt INTERFACE IMPORTED)' >"$prefix/fmt-config.cmake"
        "${4/gcc*/ar}" rcs "$prefix/libdependencies.a" "$prefix"/objects/*.o
    fi
    PKG_CONFIG_LIBDIR=$prefix/pkgconfig build_with "$1" "$5" \
        "$6 -isystem $prefix/include -DFMT_HEADER_ONLY -DXXH_INLINE_ALL -DUTF8PROC_STATIC" \
        -DCMAKE_SYSTEM_NAME="$2" -DCMAKE_SYSTEM_PROCESSOR="$3" -DCMAKE_SYSTEM_PREFIX_PATH=/usr \
        -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_PROJECT_INCLUDE="$prefix/packages.cmake" "${@:7}"
}
