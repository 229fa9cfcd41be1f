#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>

#include <tactus/core/digest.hpp>
#include <tactus/process/system.hpp>

#if defined(__linux__)
#include <link.h>
#elif defined(_WIN32)
#include <tactus/process/windows.hpp>
#endif

namespace tactus::detail {

#if defined(__linux__)

namespace {

struct LoadedObject {
    template <class T>
    [[nodiscard]] const T* At(ElfW(Addr) address) const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
        return reinterpret_cast<const T*>(address < base ? base + address : address);
    }

    /// Empty for the program itself.
    std::string name;
    ElfW(Addr) base;
    std::span<const ElfW(Phdr)> segments;
};

std::vector<LoadedObject> LoadedObjects() {
    std::vector<LoadedObject> objects;
    const auto add = [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
        const std::string name = std::filesystem::path{object->dlpi_name}.filename().string();
        // The kernel's own code is no part of the program.
        if (!name.starts_with("linux-")) {
            static_cast<std::vector<LoadedObject>*>(list)->push_back(
                {name, object->dlpi_addr, {object->dlpi_phdr, object->dlpi_phnum}});
        }
        return 0;
    };
    dl_iterate_phdr(add, &objects);
    return objects;
}

bool LinksLibm(const LoadedObject& object) {
    const auto dynamic = std::ranges::find(object.segments, PT_DYNAMIC, &ElfW(Phdr)::p_type);
    if (dynamic == object.segments.end()) return false;
    const char* names = nullptr;
    std::vector<std::size_t> needed;
    for (const auto* entry = object.At<ElfW(Dyn)>(object.base + dynamic->p_vaddr); entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == DT_STRTAB) names = object.At<char>(entry->d_un.d_ptr);
        if (entry->d_tag == DT_NEEDED) needed.push_back(entry->d_un.d_val);
    }
    return names != nullptr && std::ranges::any_of(needed, [&](std::size_t offset) {
               return std::string_view{names + offset}.starts_with("libm.so");
           });
}

}  // namespace

bool IsInSharedLibrary() {
    const LoadedObject program = LoadedObjects().front();
    const auto here = reinterpret_cast<ElfW(Addr)>(&LoadedObjects) - program.base;
    return std::ranges::none_of(program.segments, [&](const auto& part) { return here - part.p_vaddr < part.p_memsz; });
}

// The segments that cannot be written hold the code, the constants, and the linker's own digest of the rest.
std::optional<std::uint64_t> DigestOfProgram() {
    std::uint64_t digest = 0;
    for (const LoadedObject& object : LoadedObjects()) {
        for (const ElfW(Phdr) & segment : object.segments) {
            if (segment.p_type == PT_LOAD && (segment.p_flags & (PF_R | PF_W)) == PF_R)
                digest = Digest({object.At<char>(object.base + segment.p_vaddr), segment.p_filesz}, digest);
        }
    }
    return digest;
}

std::vector<std::string> LibrariesThatUseLibm() {
    constexpr std::array harmless{"libstdc++", "libc++", "libfmt", "libasan", "libubsan", "libtsan", "libboost_"};
    std::vector<std::string> names;
    for (const LoadedObject& object : LoadedObjects()) {
        const auto isIt = [&](const char* prefix) { return object.name.starts_with(prefix); };
        if (!object.name.empty() && std::ranges::none_of(harmless, isIt) && LinksLibm(object))
            names.push_back(object.name);
    }
    return names;
}

#else

std::optional<std::uint64_t> DigestOfProgram() {
#ifdef _WIN32
    std::wstring path(32'768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    std::ostringstream bytes;
    if (bytes << std::ifstream{std::filesystem::path{path}, std::ios::binary}.rdbuf()) return Digest(bytes.view());
#endif
    return std::nullopt;
}

std::vector<std::string> LibrariesThatUseLibm() { return {}; }

#endif

}  // namespace tactus::detail
