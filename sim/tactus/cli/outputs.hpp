#pragma once

#include <map>
#include <vector>

#include <tactus/cli/invocation.hpp>
#include <tactus/cli/save_files.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// Takes what a simulation emits: shows its warnings, and has each of `saves` written. Make it before the first scene
/// is loaded.
class Outputs {
public:
    Outputs(Invocation& invocation, SceneManager& manager, SavePaths saves = {});
    /// For outputs that the caller gives to Take.
    explicit Outputs(Invocation& invocation) : invocation(invocation), saves({}) {}
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;

    void Take(const std::string& name, const std::string& value);
    /// The session gets what loading the first scene emitted, and must outlive the frames that are to come.
    void PassTo(Session& listening);

    /// The last value of each name, or the file that has it. Throws InputError if a save still cannot be written.
    void Report();

private:
    Invocation& invocation;
    SaveKeeper saves;
    std::map<std::string, std::string> latest;
    std::vector<SceneOutput> opening;
    Session* session = nullptr;
};

}  // namespace tactus::detail
