// An agent's task outside training: read from a recording, or played in a server's game.

#include <fstream>
#include <optional>
#include <vector>

#include <nanobind/stl/string.h>

#include <tactus/batch/dataset.hpp>
#include <tactus/batch/episode.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/sockets/online.hpp>

#include "module.hpp"

namespace tactus::python {
namespace {

nb::dict ReadDataset(const nb::bytes& path, BatchOptions options) {
    std::ifstream file = detail::OpenToRead(ToString(path));
    Interrupts interrupts;
    options.interrupted = [&] { return interrupts.HaveCome(); };
    Dataset made;
    try {
        const nb::gil_scoped_release released;
        made = MakeDataset(TheGame(), file, options);
    } catch (const Error&) {
        interrupts.Pass();
        throw;
    }
    using enum detail::NumberType;
    const std::size_t steps = made.episodes.size();
    const auto rows = [&](const std::vector<double>& numbers, std::size_t width) {
        return CopyToArray<double>(Double, numbers, {steps, made.players, width});
    };
    nb::dict arrays;
    arrays["observations"] = rows(made.observations, made.observationSize);
    arrays["next_observations"] = rows(made.nextObservations, made.observationSize);
    arrays["actions"] = rows(made.actions, made.actionSize);
    arrays["rewards"] = CopyToArray<double>(Double, made.rewards, {steps, made.players});
    arrays["terminated"] = CopyToArray<std::uint8_t>(Bool, made.terminated, {steps});
    arrays["truncated"] = CopyToArray<std::uint8_t>(Bool, made.truncated, {steps});
    arrays["episodes"] = CopyToArray<std::uint64_t>(UInt64, made.episodes, {steps});
    arrays["damage"] = ToText(made.damage);
    return arrays;
}

/// Plays a seat by a policy, which gets what the player would see on their screen: the prediction.
class AgentSeat final : public FrontEnd {
public:
    /// `optionsFor` gives the BatchOptions of a player's number.
    AgentSeat(nb::callable optionsFor, nb::callable policy)
        : optionsFor(std::move(optionsFor)), policy(std::move(policy)) {}

    void Open(FrontEndHooks given) override { hooks = std::move(given); }

    void Poll() override {
        if (!hasLeft && interrupts.HaveCome()) hasLeft = true, hooks.leave();
    }

    [[nodiscard]] std::optional<std::chrono::nanoseconds> PollEvery() const override { return 50ms; }

    void Show(SessionView& view) override {
        const SceneManager& manager = view.Manager();
        const Scene* const scene = manager.GetCurrentScene();
        if (hasLeft || scene == nullptr || manager.Now() < nextAction) return;
        const nb::gil_scoped_acquire gil;
        if (!actions) {
            options = nb::cast<BatchOptions>(optionsFor(view.Viewer()));
            actions.emplace(TheGame(), options);
            inForce.assign(actions->AtRest().begin(), actions->AtRest().end());
        }
        if (!Suits(manager)) return;
        std::vector<double> observation(reader->ObservationSize()), action(actions->Size());
        detail::ObservationReader::Signals signals;
        if (!reader->Read(manager, *scene, signals, observation.data()) ||
            signals[detail::ObservationReader::Done].value != 0)
            return;
        ReadActions(policy(CopyToArray<double>(detail::NumberType::Double, observation, {observation.size()})),
                    std::nullopt, options.controls.size(), action);
        actions->Expect(action, 1);
        actions->Change(1, inForce.data(), action.data(), hooks.send);
        const double seconds = (static_cast<double>(options.repeat) - 0.5) * manager.Time().StepSize(scene->GetClock());
        nextAction = manager.Now() + Duration{std::chrono::duration<double>{seconds}}.Nanoseconds();
    }

    Interrupts interrupts;
    /// Why no scene has suited the task so far.
    std::string refusal;

private:
    bool Suits(const SceneManager& manager) {
        const std::string_view key = manager.GetCurrentSceneKey();
        try {
            if (!options.scene.empty() && key != options.scene)
                throw InputError("the server's game is in the scene " + detail::Excerpt(key));
            if (!reader) reader.emplace(detail::FieldsOfPlayers(TheGame(), options).front(), manager);
            refusal.clear();
            return true;
        } catch (const InputError& error) {
            if (!reader) refusal = error.what();
            return false;
        }
    }

    nb::callable optionsFor, policy;
    FrontEndHooks hooks;
    BatchOptions options;
    std::optional<detail::Actions> actions;
    std::optional<detail::ObservationReader> reader;
    std::vector<double> inForce;
    std::chrono::nanoseconds nextAction{};
    bool hasLeft = false;
};

void JoinAsAgent(const std::string& link, const std::string& name, const nb::callable& optionsFor,
                 const nb::callable& policy) {
    AgentSeat seat{optionsFor, policy};
    Verdict verdict;
    {
        const nb::gil_scoped_release released;
        verdict = JoinGame(TheGame(), link, {.guest = {.name = name}, .frontEnd = &seat});
    }
    seat.interrupts.Pass();
    if (!seat.refusal.empty()) throw InputError("the agent never acted: " + seat.refusal);
    if (verdict.kind != Verdict::Kind::Same) throw Error(verdict.ToText());
}

}  // namespace

void BindAgents(nb::module_& module) { module.def("dataset", ReadDataset).def("join", JoinAsAgent); }

}  // namespace tactus::python
