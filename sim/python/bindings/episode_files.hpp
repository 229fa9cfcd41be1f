#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <tactus/replay/recorder.hpp>

namespace tactus::python {

/// Records episodes as FOLDER/ENVIRONMENT-NUMBER.tactus. Each takes the next number that is free, so nothing is written
/// over, even by batches that share the folder. A file is open only while it is written to, since a batch can have more
/// environments than a process may have files. Threads may work on different environments at once.
class EpisodeFiles {
public:
    EpisodeFiles(std::filesystem::path folder, std::size_t environments)
        : folder(std::move(folder)), paths(environments), nextNumbers(environments) {}

    /// It and the sink throw InputError.
    Recorder::Sink Begin(std::size_t environment);
    /// Of that environment's latest episode; empty if there is none.
    [[nodiscard]] const std::string& PathOf(std::size_t environment) const { return paths.at(environment); }

private:
    std::filesystem::path folder;
    std::vector<std::string> paths;
    std::vector<std::uint64_t> nextNumbers;
};

}  // namespace tactus::python
