# Builds a game with Emscripten, for `web` and `identity`. The caller has read tools.sh and identity_targets.sh.

web=$root/build/web

# Puts Emscripten on PATH, with its Node and npm: the one that is there, or else conda-forge's.
need_emscripten() {
    need "${build_packages[@]}"
    has_program emcmake && return
    local prefix
    prefix=$(conda_environment emscripten emscripten=4.0.9)
    PATH=$prefix/bin:$PATH
}

# build_for_web PROJECT BUILD_FOLDER [TARGET...]
build_for_web() {
    need_emscripten
    fetch_sources
    # Paths are then relative to the build folder, so that every game finds the libraries in ccache.
    local -x CCACHE_BASEDIR=$2
    emcmake cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING -Wno-dev -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
        -DTACTUS_WHOLE_UNITS=ON -DTACTUS_FOLDER="$root" -DTACTUS_C_SOURCES="$work/sources"
    cmake --build "$2" --parallel "$jobs" --target "${3:-all}" "${@:4}"
}
