#include <algorithm>

#include <tactus/cli/launch.hpp>
#include <tactus/core/text.hpp>
#include <tactus/frames/pacing.hpp>

namespace tactus::detail {

std::string ClockName(const Game& game, const std::string& given) {
    for (const auto& [name, rate] : game.Defaults().rates) {
        if (Lower(name) == Lower(given)) return name;
    }
    return given;
}

Options LaunchOptions(bool sceneIsRequired) {
    return {{.names = "SCENE",
             .value = "",
             .help = sceneIsRequired ? "The scene to start" : "The scene to start (default: the game's first)",
             .required = sceneIsRequired},
            {"--seed", "N", "The seed of every random stream (default: 0)"},
            {"--set", "KEY=VALUE", "Set a parameter", true},
            {"--asset", "NAME=FILE", "Supply a file as an asset", true},
            {"--rate", "CLOCK=HZ", "Change a clock's rate: 50, 29.97 or 30000/1001", true},
            {"--fps", "N", "Frames in a second of timeline, at least 4 (default: 60)"}};
}

Launch ReadLaunch(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const std::vector<std::string> keys = invocation.game.SceneKeys();
    if (keys.empty()) throw InputError("this game has no scenes; add one with Game::AddScene");

    Launch launch;
    launch.scene = arguments.Text("SCENE").value_or(keys.front());
    if (std::ranges::find(keys, launch.scene) == keys.end()) throw InputError(UnknownName("scene", launch.scene, keys));
    launch.settings.seed = arguments.Count("--seed").value_or(0);
    launch.fps = arguments.Parsed("--fps", ParseRate).value_or(launch.fps);
    Validate(Pacing{.fps = launch.fps});
    for (const auto& [key, value] : arguments.Pairs("--set")) launch.settings.params[key] = value;
    for (const auto& [clock, rate] : arguments.Pairs("--rate")) {
        try {
            launch.settings.rates[ClockName(invocation.game, clock)] = ParseRate(rate);
        } catch (const Error& error) {
            throw InputError(std::string{"--rate: "} + error.what());
        }
    }
    for (const auto& [name, path] : arguments.Pairs("--asset")) {
        launch.settings.assets[name] = AssetFile{invocation.ReadFile(path), path};
    }
    return launch;
}

Options LengthOptions() {
    return {{"--for", "TIME", "How much of the timeline to run: 10s, 250ms, 1h30m"},
            {"--ticks", "N", "How many steps of the scene's clock to run"}};
}

RunLength ReadLength(const Arguments& arguments) { return {arguments.Time("--for"), arguments.Count("--ticks")}; }

Option InputsOption() { return {"--inputs", "SCRIPT", "Feed the events of an input script"}; }

std::shared_ptr<const EventList> ReadInputs(Invocation& invocation) {
    const std::optional<std::string> path = invocation.arguments.Text("--inputs");
    if (!path) return std::make_shared<EventList>();
    auto events = std::make_shared<EventList>(ReadScript(invocation.ReadFile(*path), *path, invocation.Warner()));
    if (events->Count() == 0) invocation.Warn(*path + " has no events");
    return events;
}

}  // namespace tactus::detail
