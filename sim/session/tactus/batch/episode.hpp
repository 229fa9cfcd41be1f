#pragma once

#include <boost/container/small_vector.hpp>

#include <tactus/batch/agent.hpp>
#include <tactus/engine/simulation.hpp>

namespace tactus::detail {

/// The paths of each player. Throws InputError if the game does not take so many.
std::vector<AgentFields> FieldsOfPlayers(const Game& game, const BatchOptions& options);

/// The readers of all players, and what they have read in the running step. It serves one episode at a time.
struct Agents {
    using Signals = ObservationReader::Signals;
    struct Seat {
        ObservationReader reader;
        /// As the paths give them now, and from the objects that the paths led to when the step began.
        Signals signals{}, ofSameObjects{};
    };

    /// Throws InputError.
    Agents(const std::vector<AgentFields>& fields, const SceneManager& example, bool isExact);

    std::vector<Seat> seats;
    /// Of the player who has the most.
    std::size_t observationSize = 0, infoSize = 0;
    bool readsObjects = false;
    /// The greatest size of a number in an observation.
    double largest;
};

/// Where the results of one simulation's players go: a row of each for each player.
struct Rows {
    double* observations = nullptr;
    double* infos = nullptr;
    double* rewards = nullptr;
};

/// Works out what agents see and earn in one simulation. It runs nothing: a batch and a replay each tell it of the
/// steps of the scene, and so get the same results. It must not be moved once it watches.
class Episode {
public:
    /// `sceneDepth` is the place on the stack, from 1, of the scene that the agents play.
    void Watch(SceneManager& watched, std::size_t sceneDepth, bool readsObjects);

    /// The scene's clock, if the scene is on top and that clock is running; otherwise null.
    [[nodiscard]] const ClockRecord* RunningClock() const {
        if (!IsOnTop() || simulation->scenes.Top() == nullptr) return nullptr;
        const ClockRecord* const clock = simulation->GetTimeline().Find(simulation->scenes.Top()->GetClock());
        return clock != nullptr && clock->RunningScale() > 0 ? clock : nullptr;
    }
    /// The scene has ended or quit in this action.
    [[nodiscard]] bool IsOver() const { return sceneHasEnded || simulation->scenes.HasQuit(); }

    /// Reads the first observation. Gives whether a `done` field is set already.
    bool Begin(Agents& readers, const Rows& given);
    /// For each action: BeginAction; for each of its steps, BeginStep, Read and EndStep; and then EndAction.
    void BeginAction(Agents& readers, const Rows& given) {
        agents = &readers;
        rows = given;
        sceneHasEnded = false;
        std::fill_n(rows.rewards, last.size(), 0);
    }
    void BeginStep() {
        fits = true;
        const Agents::Signals* before = last.data();
        for (Agents::Seat& seat : agents->seats) {
            seat.signals = {{{}, (*before)[ObservationReader::Score], {}}};
            if (agents->readsObjects) seat.ofSameObjects = *before;
            ++before;
        }
    }
    /// Call after the step. If it gives true, the scene cannot step again yet: call it again once that can.
    bool Read(bool isLastStep) {
        // A scene that is covered or has ended was read before that happened.
        if (!IsOver() && IsOnTop()) fits = ReadSeats(isLastStep);
        return !IsDone() && RunningClock() == nullptr;
    }
    /// Gives whether the episode has terminated. Throws for numbers that an agent cannot be given.
    bool EndStep(bool isLastStep) {
        const bool isDone = IsDone();
        // What is observed may be destroyed in an episode's last step.
        if (!fits && !isDone) misfit->RefuseMisfit();
        if (isDone && !isLastStep) Read(true);
        for (std::size_t seat = 0; seat < last.size(); ++seat) Earn(agents->seats[seat], seat);
        return isDone;
    }
    void EndAction() { agents = nullptr; }
    /// Forgets an episode, even in the middle of an action that has thrown.
    void Stop() { agents = nullptr, sceneHasEnded = false; }

private:
    [[nodiscard]] bool IsOnTop() const { return simulation->scenes.Scenes().size() <= depth; }
    [[nodiscard]] bool IsDone() const {
        bool isDone = IsOver();
        for (const Agents::Seat& seat : agents->seats) {
            isDone = isDone || seat.signals[ObservationReader::Done].value != 0 ||
                     seat.ofSameObjects[ObservationReader::Done].value != 0;
        }
        return isDone;
    }

    bool ReadSeats(bool observes) {
        if (agents->readsObjects || agents->infoSize > 0) [[unlikely]]
            ReadObjectsAndInfo(observes);
        bool allFit = true;
        double* observation = observes ? rows.observations : nullptr;
        for (Agents::Seat& seat : agents->seats) {
            if (!seat.reader.Read(*manager, *simulation->scenes.Top(), seat.signals, observation))
                allFit = false, misfit = &seat.reader;
            if (observes) observation += agents->observationSize;
        }
        return allFit;
    }
    void ReadObjectsAndInfo(bool observes);

    void Earn(Agents::Seat& seat, std::size_t row) {
        using enum ObservationReader::Signal;
        Agents::Signals earned = seat.signals;
        double scoreBefore = last[row][Score].value;
        if (agents->readsObjects) [[unlikely]] {
            for (const ObservationReader::Signal signal : {Reward, Score}) {
                if (last[row][signal].object != 0) earned[signal] = seat.ofSameObjects[signal];
            }
            // What a new object begins with was not earned.
            if (earned[Score].object != last[row][Score].object) scoreBefore = earned[Score].value;
        }
        seat.reader.ExpectFinite(earned, rows.observations + row * agents->observationSize, agents->largest);
        rows.rewards[row] += earned[Reward].value;
        rows.rewards[row] += earned[Score].value - scoreBefore;
        last[row] = seat.signals;
    }

    SceneManager* manager = nullptr;
    Simulation* simulation = nullptr;
    std::size_t depth = 1;
    /// Null except during an action.
    Agents* agents = nullptr;
    Rows rows;
    /// The scene has ended in this action, and was read before it did.
    bool sceneHasEnded = false;
    bool fits = true;
    const ObservationReader* misfit = nullptr;
    /// For each player, the signals as the last step left them.
    boost::container::small_vector<Agents::Signals, 1> last;
};

}  // namespace tactus::detail
