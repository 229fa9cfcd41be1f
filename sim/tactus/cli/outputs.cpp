#include <fmt/format.h>

#include <tactus/cli/outputs.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {

Outputs::Outputs(Invocation& invocation, SceneManager& manager, SavePaths saves)
    : invocation(invocation), saves(std::move(saves)) {
    manager.OnOutput([this, &manager](const std::string& name, const std::string& value) {
        Take(name, value);
        if (session != nullptr) return session->AddOutput({name, value});
        if (manager.Now() == 0ns) opening.push_back({name, value});
    });
}

void Outputs::PassTo(Session& listening) {
    session = &listening;
    for (SceneOutput& output : std::exchange(opening, {})) session->AddOutput(std::move(output));
}

void Outputs::Take(const std::string& name, const std::string& value) {
    if (name == "warning") return invocation.Warn(value);
    latest[name] = value;
    if (const std::optional<std::string> fault = saves.Keep(name, value)) invocation.Warn(*fault);
}

void Outputs::Report() {
    Value values = Value::Object();
    for (const auto& [name, value] : latest) {
        const std::string* const path = saves.PathOf(name);
        invocation.Print(path != nullptr ? "saved to " + Printable(*path)
                                         : fmt::format("output {} = {}", Printable(name), Quote(value)));
        values.Add(name, value);
    }
    invocation.result.Add("outputs", std::move(values));
    saves.Finish();
}

}  // namespace tactus::detail
