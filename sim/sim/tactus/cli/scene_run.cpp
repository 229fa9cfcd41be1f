#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>

#include <tactus/cli/reload.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/files/files.hpp>
#include <tactus/replay/tracer.hpp>

namespace tactus::detail {

std::string ClockName(const Game& game, const std::string& given) {
    for (const auto& [name, rate] : game.Defaults().rates) {
        if (Lower(name) == Lower(given)) return name;
    }
    return given;
}

Options LaunchOptions(SceneIs scene) {
    return {
        {.names = "SCENE",
         .value = "",
         .help = scene == SceneIs::Optional ? "The scene to start (default: the game's first)" : "The scene to start",
         .required = scene == SceneIs::Required},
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
    if (invocation.handoff) {
        launch.settings.assets = invocation.handoff->files;
        return launch;
    }
    for (const auto& [name, path] : arguments.Pairs("--asset")) {
        launch.settings.assets[name] = AssetFile{invocation.ReadFile(path), path};
    }
    return launch;
}

Options ResumeOptions() {
    return {{"--resume", "FILE", "Carry on from a moment of this recording"},
            {"--at", "TIME", "That moment (default: its end)"}};
}

std::unique_ptr<Resumption> ReadResumption(Invocation& invocation, std::optional<RecorderOptions> recording) {
    const Arguments& arguments = invocation.arguments;
    const std::optional<std::string> path = arguments.Text("--resume");
    if (!path && arguments.Has("--at")) throw InputError("--at needs --resume FILE");
    if (!path || invocation.handoff) return nullptr;
    for (const std::string option : {"--set", "--asset", "--rate"}) {
        // With --reload, an asset that differs from the recording's counts as one that has just changed.
        if (arguments.Has(option) && !(option == "--asset" && arguments.Has("--reload")))
            throw InputError(option + " cannot change the settings of a recording that is resumed");
    }
    const Resumption::Options options{arguments.Time("--at"), IsClockReading(arguments, "--at") ? 10ms : 0ms,
                                      recording};
    auto resumption = std::make_unique<Resumption>(
        invocation.game, std::make_unique<std::ifstream>(invocation.OpenFile(*path)), options);
    const std::string& first = resumption->Header().scene;
    if (const auto scene = arguments.Text("SCENE"); scene && *scene != first)
        throw InputError(fmt::format("the recording begins in the scene {}, not {}", Excerpt(first), Excerpt(*scene)));
    return resumption;
}

void ExpectSceneOrResume(const Invocation& invocation) {
    if (!invocation.arguments.Has("SCENE") && !invocation.arguments.Has("--resume"))
        throw InputError("SCENE is required, or else --resume FILE; the scenes are " +
                         Join(invocation.game.SceneKeys()));
}

Options LengthOptions() {
    return {{"--for", "TIME", "How much of the timeline to run: 10s, 250ms, 1h30m"},
            {"--ticks", "N", "How many steps of the scene's clock to run"}};
}

RunLength ReadLength(const Arguments& arguments) { return {arguments.Time("--for"), arguments.Count("--ticks")}; }

Option InputsOption() { return {"--inputs", "SCRIPT", "Feed the events of an input script"}; }

std::shared_ptr<EventList> ReadInputs(Invocation& invocation) {
    const std::optional<std::string> path = invocation.arguments.Text("--inputs");
    if (!path) return std::make_shared<EventList>();
    auto events = std::make_shared<EventList>(ReadScript(invocation.ReadFile(*path), *path, invocation.Warner()));
    if (events->Count() == 0) invocation.Warn(*path + " has no events");
    return events;
}

Options RecordOptions() {
    return {{"--record", "FILE", "Write a recording"},
            {"--keyframe-every", "TIME", "How often it holds the full state; 0 for every frame (default: 10s)"}};
}

RecorderOptions ReadRecorderOptions(const Invocation& invocation, bool isLive) {
    RecorderOptions options{.isLive = isLive};
    options.keyframeEvery = invocation.arguments.Time("--keyframe-every").value_or(options.keyframeEvery);
    return options;
}

namespace {

std::string PathInDataFolder(const Game& game, const std::string& name) {
    const auto folder = UserFolder(game.Name(), std::getenv("XDG_DATA_HOME"), std::getenv("HOME"), ".local/share");
    if (!folder) {
        throw InputError(fmt::format(
            "neither XDG_DATA_HOME nor HOME says where to keep the save; name it with --save {}=FILE", name));
    }
    return (*folder / NativePath(name)).string();
}

}  // namespace

Option SaveOption() {
    return {"--save", "NAME=FILE", "Read and write a game's save in this file (play's default: the user's data folder)",
            true};
}

SavePaths ReadSaves(Invocation& invocation, Launch& launch, SaveHome home) {
    const std::vector<std::string>& names = invocation.game.SaveFiles();
    Assets& assets = launch.settings.assets;
    SavePaths paths;
    for (const auto& [name, path] : invocation.arguments.Pairs("--save")) {
        if (names.empty()) throw InputError("--save: this game has no save files");
        if (std::ranges::find(names, name) == names.end()) throw InputError(UnknownName("save", name, names));
        if (assets.contains(name)) throw InputError(fmt::format("both --save and --asset name {}", Quote(name)));
        if (path.empty()) throw InputError(fmt::format("--save {}= needs a file", name));
        paths[name].path = path;
    }
    for (const std::string& name : names) {
        if (home == SaveHome::DataFolder && !paths.contains(name) && !assets.contains(name))
            paths[name].path = PathInDataFolder(invocation.game, name);
    }

    for (auto& [name, save] : paths) {
        const std::string& path = save.path;
        invocation.ClaimOutput(path, "the save " + Quote(name));
        std::error_code ignored;
        const std::filesystem::file_status status = std::filesystem::status(NativePath(path), ignored);
        if (status.type() == std::filesystem::file_type::not_found) continue;
        if (exists(status) && !is_regular_file(status))
            throw InputError(fmt::format("cannot keep a save in {}: it is not a plain file", Quote(path)));
        save.known = ReadWhole(path);
        assets[name] = AssetFile{save.known, path};
    }
    return paths;
}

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

Options TraceOption::CommandOptions() {
    return {{"--trace", "FILE.csv", "Write the scene's fields over time"},
            {"--fields", "A,B", "The fields to trace or view, such as energy,bodies[1].position (default: all)", true},
            {"--trace-every", "TIME", "The time between rows (default: every frame)"}};
}

TraceOption::TraceOption(Invocation& invocation, bool hasViewer)
    : invocation(invocation),
      path(invocation.ClaimOutput("--trace")),
      interval(invocation.arguments.Time("--trace-every").value_or(0ns)) {
    if (std::error_code ignored; path && is_regular_file(NativePath(*path), ignored) && !IsTrace(NativePath(*path)))
        throw InputError("--trace would overwrite " + Quote(*path) + ", which is not a trace; name another file");
    for (const std::string option : {"--fields", "--trace-every"}) {
        if (hasViewer && option == "--fields") continue;
        if (!path && invocation.arguments.Has(option)) throw InputError(option + " needs --trace FILE.csv");
    }
}

void TraceOption::Begin(SceneManager& manager) {
    if (!path) return;
    const std::vector<std::string> fields = invocation.arguments.List("--fields");
    for (const std::string& text : fields) {
        FieldPath field{text};
        if (!StartSceneWith(manager, field, false)) field.Expect(manager);
    }
    file.emplace(manager, *path, fields, interval);
}

void TraceOption::Finish() {
    if (const std::string warning = file ? file->Finish() : ""; !warning.empty()) invocation.Warn(warning);
}

std::vector<std::string> UnreadFiles(const Arguments& arguments, const SceneManager& manager) {
    std::vector<std::string> sentences = SimulationOf(manager).settings.Unread({});
    const auto files = arguments.Pairs("--asset");
    std::erase_if(sentences, [&](const std::string& sentence) {
        return std::ranges::none_of(
            files, [&](const auto& file) { return sentence.ends_with("asset " + Excerpt(file.first)); });
    });
    return sentences;
}

namespace {

/// A game that carries on has its own idea of each save. A file that holds another is then kept, and not written over.
SavePaths AsKnownTo(const SceneManager& manager, SavePaths saves) {
    const Assets& latest = SimulationOf(manager).settings.Saves();
    const Assets first = SimulationOf(manager).settings.All().assets;
    for (auto& [name, save] : saves) {
        const Assets& assets = latest.contains(name) ? latest : first;
        save.known = assets.contains(name) ? assets.at(name).Content() : "";
    }
    return saves;
}

}  // namespace

SceneRun::SceneRun(Invocation& invocation, const Launch& launch, SavePaths saves, std::unique_ptr<Resumption> given)
    : resumption(std::move(given)),
      invocation(invocation),
      firstScene(resumption ? resumption->Header().scene : launch.scene),
      manager(MakeManager(launch)),
      outputs(invocation, manager, IsCarriedOn() ? AsKnownTo(manager, std::move(saves)) : std::move(saves)) {
    if (!IsCarriedOn()) launch.LoadInto(manager);
}

SceneManager& SceneRun::MakeManager(const Launch& launch) {
    if (!resumption) {
        if (!invocation.handoff) return own.emplace(invocation.game, launch.settings);
        const Scenario& scenario = invocation.handoff->scenario;
        notes = scenario.Open(own.emplace(invocation.game, scenario.header.settings));
        return *own;
    }
    if (invocation.arguments.Has("--seed")) throw InputError("--seed cannot change a recording that is resumed");
    Progress progress{invocation.console};
    resumption->Prepare([&] {
        progress.Show([&] { return fmt::format("resuming ({:.0f}%)", 100 * resumption->Progress()); });
        return true;
    });
    progress.Wipe();
    notes = resumption->Notes();
    for (const std::string& note : notes) invocation.Warn(note);
    return resumption->Manager();
}

void SceneRun::Record(const std::optional<std::string>& path, const RecorderOptions& options) {
    if (!path) return;
    file.emplace(*path, invocation.Warner(), options.isLive);
    const auto write = [this](std::string_view bytes) { file->Write(bytes); };
    recorder = resumption ? &resumption->RecordTo(write) : &ownRecorder.emplace(manager, write, options);
}

void SceneRun::FinishRecording() {
    if (recorder != nullptr) recorder->Finish();
}

void SceneRun::Warn() {
    // The settings of a recording were read, if at all, before it was resumed.
    for (const std::string& warning : IsCarriedOn() ? UnreadFiles(invocation.arguments, manager) : manager.Warnings())
        invocation.Warn(warning);
    if (IsCarriedOn()) WarnOfUndeclaredState(invocation, manager);
    if (recorder != nullptr && !recorder->Blocker().empty())
        invocation.Warn("seeking in the recording will be slow, because no snapshot can be taken while " +
                        recorder->Blocker());
}

}  // namespace tactus::detail
