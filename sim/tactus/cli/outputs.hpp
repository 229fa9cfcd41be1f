#pragma once

#include <map>

#include <tactus/cli/invocation.hpp>
#include <tactus/cli/save_files.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// Takes what a simulation emits: shows its warnings, and has each of `saves` written. Make it before the first scene
/// is loaded.
class Outputs {
public:
    Outputs(Invocation& invocation, SceneManager& manager, SavePaths saves = {});
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;

    /// The last value of each name, or the file that has it. Throws InputError if a save still cannot be written.
    void Report();

private:
    void Take(const std::string& name, const std::string& value);

    Invocation& invocation;
    SaveKeeper saves;
    std::map<std::string, std::string> latest;
};

}  // namespace tactus::detail
