#include "episode_files.hpp"

#include <cerrno>
#include <cstdio>

#include <tactus/files/output_file.hpp>
#include <tactus/files/reading.hpp>
#include <tactus/replay/blocks.hpp>

namespace tactus::python {

Recorder::Sink EpisodeFiles::Begin(std::size_t environment) {
    paths[environment].clear();
    while (paths[environment].empty()) {
        const std::string name =
            std::to_string(environment) + '-' + std::to_string(nextNumbers[environment]++) + ".tactus";
        const std::string path = (folder / name).string();
        if (std::FILE* const made = std::fopen(path.c_str(), "wx")) {
            static_cast<void>(std::fclose(made));
            paths[environment] = path;
        } else if (errno != EEXIST) {
            detail::RefuseFile("write", path, errno);
        }
    }
    return
        [path = paths[environment], kept = std::string{}, fork = detail::ForkWatch{}](std::string_view blocks) mutable {
            if (fork.IsInChild()) return;
            constexpr std::size_t mostKept = 8192;
            kept += blocks;
            if (kept.size() < mostKept && !detail::EndsWithEndBlock(blocks)) return;
            detail::OutputFile file{path};
            file.Write(std::exchange(kept, {}));
            file.Flush();
        };
}

}  // namespace tactus::python
