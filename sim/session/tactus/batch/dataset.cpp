#include <fmt/format.h>

#include <tactus/batch/dataset.hpp>
#include <tactus/batch/episode.hpp>
#include <tactus/core/text.hpp>
#include <tactus/replay/player.hpp>

namespace tactus {
namespace detail {
namespace {

/// Follows a replay from one instant with a step or an event to the next, and tells an Episode of its scene's steps.
class DatasetMaker final : public Observer {
public:
    DatasetMaker(SceneManager& manager, const BatchOptions& options)
        : manager(manager),
          simulation(SimulationOf(manager)),
          options(options),
          actions(manager.GetGame(), options),
          fields(FieldsOfPlayers(manager.GetGame(), options)),
          controls(simulation.input.GetControls()),
          held(fields.size()) {
        const std::vector<PlayerState>& players = simulation.input.State().players;
        for (std::size_t seat = 0; seat < std::min(held.size(), players.size()); ++seat) {
            for (const Key key : players[seat].held) held[seat].set(static_cast<std::size_t>(key));
        }
        pressed.resize(held.size());
        made.players = fields.size();
        made.actionSize = actions.Size();
        manager.Attach(*this);
        OnSample();
    }
    DatasetMaker(const DatasetMaker&) = delete;
    DatasetMaker& operator=(const DatasetMaker&) = delete;
    ~DatasetMaker() override { manager.Detach(*this); }

    Dataset Finish() {
        if (!agents)
            throw InputError(
                refusal.empty()
                    ? fmt::format("no scene of the recording suits these options with {} players in it", fields.size())
                    : refusal);
        return std::move(made);
    }

private:
    enum class Stage : std::uint8_t { Between, Stepping, Waiting };

    [[nodiscard]] std::chrono::nanoseconds NextSample() const override {
        return manager.Now() > lookedAt ? manager.Now() : simulation.GetTimeline().NextStep();
    }
    void OnEvent(const Event& event) override { arrived.push_back(event); }

    void OnSample() override {
        lookedAt = manager.Now();
        // An event comes after the steps of its own instant.
        const auto firstLate = std::ranges::lower_bound(arrived, lookedAt, {}, &Event::at);
        std::for_each(arrived.begin(), firstLate, [&](const Event& event) { Track(event); });
        arrived.erase(arrived.begin(), firstLate);

        const ClockRecord* const clock = simulation.GetTimeline().Find(awaited.first);
        const bool hasStepped = awaited.first != Clock{} && (clock == nullptr || clock->ticks != awaited.second);
        if (hasStepped) std::erase(unaware, stack.back());
        const bool isLastStep = stepsLeft == 1;
        if (stage == Stage::Stepping && (hasStepped || episode.IsOver())) {
            if (stepsLeft == options.repeat) InferActions();
            stage = Stage::Waiting;
            if (!episode.Read(isLastStep)) EndStep();
        } else if (stage == Stage::Waiting && (episode.IsOver() || episode.RunningClock() != nullptr)) {
            episode.Read(isLastStep);
            EndStep();
        }
        if (hasStepped) std::ranges::fill(pressed, KeySet{});
        if (stage == Stage::Between) Begin();
        const ClockRecord* const next = stage != Stage::Waiting ? episode.RunningClock() : nullptr;
        stack.clear();
        for (const auto& stacked : simulation.scenes.Scenes()) stack.push_back(stacked->id);
        awaited = next != nullptr ? std::pair{next->handle, next->ticks} : std::pair{Clock{}, std::uint64_t{0}};
    }

    void Track(const Event& event) {
        controls.Track(event);
        if (std::cmp_greater(event.player, held.size())) return;
        const auto seat = static_cast<std::size_t>(event.player - 1), key = static_cast<std::size_t>(event.key);
        if (event.kind == Event::Kind::Press) held[seat].set(key), pressed[seat].set(key);
        if (event.kind == Event::Kind::Release) held[seat].reset(key);
        if (LosesKeys(event)) held[seat].reset();
        if (event.kind == Event::Kind::Join) unaware = stack;
    }

    /// Several players begin once the scene has had a step in which to see all of them join.
    [[nodiscard]] bool AreAllHere() const {
        const auto isAgent = [&](const PlayerInfo& player) {
            return std::cmp_less_equal(player.number, fields.size());
        };
        return fields.size() == 1 || (std::ranges::count(unaware, simulation.scenes.Scenes().back()->id) == 0 &&
                                      !std::ranges::count(arrived, Event::Kind::Join, &Event::kind) &&
                                      std::cmp_equal(std::ranges::count_if(manager.Players(), isAgent), fields.size()));
    }

    void Begin() {
        const auto& scenes = simulation.scenes.Scenes();
        episode.Watch(manager, scenes.size(), true);
        if (episode.IsOver() || episode.RunningClock() == nullptr || !AreAllHere()) return;
        if (!options.scene.empty() && manager.GetCurrentSceneKey() != options.scene) return;
        const bool isSameScene = std::exchange(triedScene, scenes.back()->id) == scenes.back()->id;
        try {
            if (!agents) Resolve();
            if (episode.Begin(*agents, GetRows()) && isSameScene && hasTerminated) return;
        } catch (const InputError& error) {
            if (refusal.empty() || !options.scene.empty()) refusal = error.what();
            return;
        }
        steps = 0;
        BeginAction();
    }

    void Resolve() {
        agents.emplace(fields, manager, options.isExact);
        made.observationSize = agents->observationSize;
        observations.resize(fields.size() * agents->observationSize);
        infos.resize(fields.size() * agents->infoSize);
        rewards.resize(fields.size());
    }

    Rows GetRows() { return {observations.data(), infos.data(), rewards.data()}; }

    void BeginAction() {
        before = observations;
        stepsLeft = options.repeat;
        episode.BeginAction(*agents, GetRows());
        episode.BeginStep();
        stage = Stage::Stepping;
    }

    void InferActions() {
        action.resize(fields.size() * actions.Size());
        for (std::size_t seat = 0; seat < fields.size(); ++seat)
            actions.Infer(static_cast<int>(seat + 1), held[seat] | pressed[seat], controls,
                          &action[seat * actions.Size()]);
    }

    void EndStep() {
        hasTerminated = episode.EndStep(stepsLeft == 1);
        if (--stepsLeft > 0 && !hasTerminated) {
            stage = Stage::Stepping;
            return episode.BeginStep();
        }
        episode.EndAction();
        const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
        append(made.observations, before);
        append(made.nextObservations, observations);
        append(made.actions, action);
        append(made.rewards, rewards);
        made.terminated.push_back(hasTerminated);
        made.truncated.push_back(++steps == options.maxSteps);
        made.episodes.push_back(episodes);
        if (!hasTerminated && steps != options.maxSteps) return BeginAction();
        ++episodes;
        stage = Stage::Between;
    }

    SceneManager& manager;
    Simulation& simulation;
    const BatchOptions& options;
    const Actions actions;
    const std::vector<AgentFields> fields;
    std::optional<Agents> agents;
    /// Why the first scene that was tried does not suit.
    std::string refusal;
    Episode episode;
    Dataset made;

    /// The input as the next step will see it, and the events that have yet to be added to that.
    Controls controls;
    std::vector<KeySet> held, pressed;
    std::vector<Event> arrived;
    /// The scenes as they last were, and those of them that have not stepped since a player joined.
    std::vector<NodeId> stack, unaware;

    Stage stage = Stage::Between;
    std::chrono::nanoseconds lookedAt{};
    /// The clock whose next step is the scene's, and its ticks so far.
    std::pair<Clock, std::uint64_t> awaited;
    NodeId triedScene = 0;
    bool hasTerminated = false;
    std::uint64_t stepsLeft = 0, steps = 0, episodes = 0;
    std::vector<double> before, observations, infos, rewards, action;
};

}  // namespace
}  // namespace detail

Dataset MakeDataset(const Game& game, std::istream& recording, const BatchOptions& options) {
    if (options.repeat == 0) throw InputError("repeat must be at least 1");
    if (const auto keys = game.SceneKeys(); !options.scene.empty() && std::ranges::count(keys, options.scene) == 0)
        throw InputError(detail::UnknownName("scene", options.scene, keys));
    Player player{game, recording};
    detail::DatasetMaker maker{player.Manager(), options};
    while (player.Step()) {
        if (options.interrupted && options.interrupted()) throw Error("it was interrupted");
    }
    const Verdict& verdict = player.GetVerdict();
    if (verdict.kind == Verdict::Kind::Differs) throw Error(verdict.ToText());
    Dataset made = maker.Finish();
    if (verdict.kind != Verdict::Kind::Same) made.damage = verdict.ToText();
    return made;
}

}  // namespace tactus
