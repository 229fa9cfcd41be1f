# Writes OUTPUT, a C++ source that holds each of FILES as the asset of the same place in NAMES.
cmake_minimum_required(VERSION 3.25)

set(items)
foreach(name file IN ZIP_LISTS NAMES FILES)
    cmake_path(GET file FILENAME shown)
    string(HEX "${name}" name)
    string(HEX "${shown}" shown)
    file(READ ${file} content HEX)
    string(APPEND items "        {")
    foreach(part name shown content)
        string(REGEX REPLACE ".." "\\\\x\\0" escaped "${${part}}")
        string(APPEND items "\"${escaped}\"sv, ")
    endforeach()
    string(APPEND items "},\n")
endforeach()
list(LENGTH NAMES count)
file(WRITE ${OUTPUT} "#include <array>

#include <tactus/scene/embedded_assets.hpp>

std::span<const tactus::detail::EmbeddedAsset> tactus::detail::EmbeddedAssets() {
    using namespace std::literals;
    static constexpr std::array<EmbeddedAsset, ${count}> assets{{
${items}    }};
    return assets;
}
")
