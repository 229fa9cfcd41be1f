#include <fmt/core.h>

#include <tactus/cli/outputs.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/user_folders.hpp>

namespace tactus::detail {

Outputs::Outputs(Invocation& invocation, SceneManager& manager, SavePaths saves)
    : invocation(invocation), saves(std::move(saves)) {
    manager.OnOutput([this](const std::string& name, const std::string& value) { Take(name, value); });
}

void Outputs::Take(const std::string& name, const std::string& value) {
    if (name == "warning") return invocation.Warn(value);
    const bool isRepeat = latest.contains(name) && latest[name] == value && !unwritten.contains(name);
    latest[name] = value;
    if (isRepeat || !saves.contains(name)) return;
    try {
        WriteSavedGame(saves[name], value);
        unwritten.erase(name);
    } catch (const InputError& error) {
        if (unwritten.insert(name).second) invocation.Warn(error.what());
    }
}

void Outputs::Report() {
    Value values = Value::Object();
    for (const auto& [name, value] : latest) {
        invocation.Print(saves.contains(name) && !unwritten.contains(name)
                             ? "saved to " + Printable(saves[name])
                             : fmt::format("output {} = {}", Printable(name), Quote(value)));
        values.Add(name, value);
    }
    invocation.result.Add("outputs", std::move(values));
    for (const std::string& name : unwritten) WriteSavedGame(saves[name], latest[name]);
}

}  // namespace tactus::detail
