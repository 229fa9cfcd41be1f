#include <fmt/format.h>

#include <tactus/batch/environment.hpp>
#include <tactus/core/text.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/replay/resume.hpp>

namespace tactus::detail {

AgentTask::AgentTask(const Game& game, BatchOptions given)
    : game(game), options(std::move(given)), actions(game, options) {
    if (options.repeat == 0 || options.repeat > limits::batchRepeat)
        throw InputError(fmt::format("repeat must be from 1 to {}, not {}", limits::batchRepeat, options.repeat));
    const std::vector<std::string> keys = game.SceneKeys();
    if (options.scene.empty() && !keys.empty()) options.scene = keys.front();
    if (std::ranges::find(keys, options.scene) == keys.end())
        throw InputError(UnknownName("scene", options.scene, keys));
    fields = FieldsOfPlayers(game, options);

    SceneManager first{game, options.settings};
    Launch{options.scene, options.settings}.LoadInto(first);
    const auto resolve = [&] {
        Environment example;
        if (fields.size() > 1 || depth < SimulationOf(first).scenes.Scenes().size())
            example.Open(*this, {.seed = options.settings.seed});
        agents.emplace(fields, example.manager ? *example.manager : first, options.isExact);
    };
    depth = SimulationOf(first).scenes.Scenes().size();
    try {
        resolve();
    } catch (const InputError&) {
        // The paths may be those of the first scene, which has begun by pushing a banner.
        if (std::exchange(depth, 1) == 1) throw;
        resolve();
    }
    if (depth > 0) playedScene = SimulationOf(first).scenes.Scenes()[depth - 1]->type->key;
}

void Environment::Start(const AgentTask& task, const EpisodeLog& log) {
    const bool wasUsual = std::exchange(isUsual, false);
    if (wasUsual && !log.origin) {
        manager->Reset(log.seed);
    } else {
        Settings settings = task.options.settings;
        settings.seed = log.seed;
        if (log.origin) {
            for (const auto& [key, value] : log.origin->params) settings.params[key] = value;
        }
        simulation = nullptr;
        simulation = &SimulationOf(manager.emplace(task.game, std::move(settings)));
        episode.Watch(*manager, task.depth, task.agents && task.agents->readsObjects);
        if (log.origin && log.origin->snapshot) {
            manager->Restore(*log.origin->snapshot);
            const auto& scenes = simulation->scenes.Scenes();
            if (!manager->HasQuit() &&
                (scenes.size() < task.depth || scenes[task.depth - 1]->type->key != task.playedScene)) {
                throw InputError(fmt::format("the snapshot is of the scene {}, and not {}",
                                             Excerpt(manager->GetCurrentSceneKey()), Excerpt(task.playedScene)));
            }
            if (log.origin->reseeds) manager->Reseed(log.seed);
        } else {
            manager->LoadScene(task.options.scene);
        }
    }
    isUsual = !log.origin;
}

void Environment::Open(const AgentTask& task, const EpisodeLog& log, const std::function<void()>& onOpen) {
    episode.Stop();
    Start(task, log);
    if (onOpen) onOpen();
    inForce.clear();
    for (std::size_t seat = 0; seat < task.fields.size(); ++seat)
        inForce.insert(inForce.end(), task.actions.AtRest().begin(), task.actions.AtRest().end());
    if (log.origin && log.origin->snapshot) LetGo(*manager, static_cast<int>(task.fields.size()));

    bool hasJoined = false;
    for (int player = 1; task.fields.size() > 1 && std::cmp_less_equal(player, task.fields.size()); ++player) {
        const Roster& roster = simulation->input.GetRoster();
        if (roster.HasChanged() && std::ranges::count(roster.Players(), player, &PlayerInfo::number) > 0) continue;
        manager->Feed(Event::Join().From(player));
        hasJoined = true;
    }
    if (hasJoined) StepScene();
    AwaitScene();
}

void Environment::AwaitScene() {
    const Instant latest = simulation->Now() + std::chrono::nanoseconds{limits::batchWait}.count();
    while (episode.RunningClock() == nullptr && !episode.IsOver()) {
        if (simulation->Now() >= latest) {
            throw Error(fmt::format("the scene has been covered, or its clock has stood still, for {} of the timeline",
                                    FormatDuration(limits::batchWait)));
        }
        // Frames end at each step, so that the scene takes none unseen once it can go on.
        constexpr std::chrono::nanoseconds longestFrame = 1'000'000'000ns / 60;
        manager->RunFrame(std::min(simulation->GetTimeline().NextStep() - manager->Now(), longestFrame), {.steps = 0});
    }
}

inline void Environment::StepScene() {
    for (bool hasStepped = false; !hasStepped && !episode.IsOver();) {
        const ClockRecord* const clock = episode.RunningClock();
        if (clock == nullptr) AwaitScene();
        hasStepped = clock != nullptr && simulation->stepper.RunFrameToStep(*clock);
    }
}

bool Environment::Act(const AgentTask& task, Agents& agents, const Rows& rows, const double* action) {
    const std::size_t size = task.actions.Size();
    int player = 1;
    for (std::size_t place = 0; place < inForce.size(); place += size) {
        task.actions.Change(player++, &inForce[place], action + place,
                            [&](Event&& event) { simulation->FeedForFrame(std::move(event)); });
    }
    episode.BeginAction(agents, rows);
    bool isDone = false;
    for (std::uint64_t left = task.options.repeat; left > 0 && !isDone; --left) {
        episode.BeginStep();
        StepScene();
        if (episode.Read(left == 1)) [[unlikely]] {
            AwaitScene();
            episode.Read(left == 1);
        }
        isDone = episode.EndStep(left == 1);
        if (left > 1 && task.isInterrupted()) break;
    }
    episode.EndAction();
    return isDone;
}

std::uint64_t Environment::DigestOfState(StatePacker& packer) const {
    packer.BeginHash();
    packer.AddRecord("", std::pair{simulation->Now(), simulation->input.State().digest});
    simulation->scenes.PackFields(packer);
    simulation->objects.PackFields(packer);
    simulation->services.PackFields(packer);
    return packer.EndHash();
}

std::string RecordAgain(const AgentTask& task, const EpisodeLog& log) {
    if (!log.isWhole)
        throw Error("the episode's actions were too many to keep, so it cannot be recorded; give record=");
    Agents agents = *task.agents;
    const std::size_t seats = task.fields.size();
    std::vector<double> observations(seats * agents.observationSize), infos(seats * agents.infoSize), rewards(seats);
    std::vector<double> action(seats * task.actions.Size());
    const Rows rows{observations.data(), infos.data(), rewards.data()};
    std::string bytes;
    Environment again;
    std::optional<Recorder> recorder;
    bool isSame = true;
    try {
        again.Open(task, log, [&] { recorder.emplace(*again.manager, [&](std::string_view more) { bytes += more; }); });
        again.episode.Begin(agents, rows);
        for (ByteReader actions{log.actions.Bytes()}; !actions.Rest().empty();) {
            for (std::size_t seat = 0; seat < seats; ++seat)
                task.actions.Unpack(actions, &action[seat * task.actions.Size()]);
            again.Act(task, agents, rows, action.data());
        }
        StatePacker packer;
        isSame = !log.digest || again.DigestOfState(packer) == *log.digest;
    } catch (const Error&) {
        // An episode that failed is recorded up to its failure.
        isSame = !log.digest;
        if (!recorder) throw;
    }
    if (!isSame) {
        throw Error(
            "the episode ended differently when it was run again, so the game is not deterministic; `check` "
            "finds the cause");
    }
    recorder->Finish();
    return bytes;
}

}  // namespace tactus::detail
