#include <bench/stage.hpp>

#include <scenes/game.hpp>
#include <tactus/batch/batch.hpp>
#include <tactus/replay/tracer.hpp>

namespace bench {
namespace {

/// Has one number that is worth tracing, beside many that it works on in each step.
struct Swarm : tactus::Scene {
    void Start() override {}
    void FixedUpdate() override {
        for (double& height : heights) height += Dt();
        mean += Dt();
    }

    std::vector<double> heights = std::vector<double>(100'000);
    double mean = 0;
    TACTUS_STATE(Swarm, Scene, heights, mean)
};

struct Steered : Empty {
    void FixedUpdate() override { heading += Input().Control("steer"); }

    double heading = 0;
    TACTUS_STATE(Steered, Empty, heading)
};

void CompareControls(Table& table) {
    Stage<Steered> steered{[](tactus::Game& game) { game.AddControl("steer", -1, 1); }};
    Stage<Empty> empty;
    // The two slower clocks are paused, so that a frame is one step.
    for (tactus::SceneManager* manager : {&steered.manager, &empty.manager}) {
        manager->Time().Pause(tactus::Clock::UI);
        manager->Time().Pause(tactus::Clock::Background);
    }
    const auto secondsEach = [](const auto& step) {
        constexpr int steps = 100'000;
        const double start = ProcessorSeconds();
        for (int index = 0; index < steps; ++index) step(index);
        return (ProcessorSeconds() - start) / steps;
    };
    const auto changing = [&](int index) {
        steered.manager.Feed(tactus::Event::Control("steer", index % 2));
        steered.manager.Advance(frame);
    };
    table.CompareTrials(
        "what a changed control adds, against an empty step", AtMost(7), 31,
        [&] { return secondsEach(changing) - secondsEach([&](int /*index*/) { steered.manager.Advance(frame); }); },
        [&] { return secondsEach([&](int /*index*/) { empty.manager.Advance(frame); }); });
}

void Tracing(Table& table) {
    Stage<Swarm> traced, plain;
    const tactus::detail::Tracer tracer{traced.manager, [](std::string_view /*text*/) {}, {"mean"}, 0ns};
    table.Compare("tracing one field beside 100,000, against no trace", AtMost(1.2), traced.Frames(), plain.Frames());
}

void CompareResets(Table& table) {
    Stage<Empty> stage;
    table.Compare(
        "Reset of an empty scene, against a new one (speed)", AtLeast(4),
        [&](std::int64_t times) {
            for (; times > 0; --times) stage.manager.Reset(static_cast<std::uint64_t>(times));
        },
        [&](std::int64_t times) {
            for (; times > 0; --times)
                tactus::SceneManager{stage.game, {.seed = static_cast<std::uint64_t>(times)}}.LoadScene("scene");
        });
}

/// Steps 1,024 cart-poles with random keys.
Work Training(const tactus::Game& game, bool keepsActions) {
    const auto batch =
        std::make_shared<tactus::Batch>(game, 1024,
                                        tactus::BatchOptions{.scene = "balance",
                                                             .observe = {"x", "speed", "angle", "spin"},
                                                             .keys = {{tactus::Key::Left}, {tactus::Key::Right}},
                                                             .reward = "reward",
                                                             .done = "fell",
                                                             .maxSteps = 500,
                                                             .keepsActions = keepsActions});
    batch->Reset(0);
    tactus::Rng rng{1};
    std::vector<double> choices(1024 + 997);
    for (double& choice : choices) choice = rng.Int(0, 1);
    return [batch, choices, first = std::size_t{0}](std::int64_t times) mutable {
        for (; times > 0; --times) batch->Step(std::span{choices}.subspan(first = (first + 389) % 997, 1024));
    };
}

void Batches(Table& table) {
    const tactus::Game game = scenes::MakeGame();
    table.Compare("a batch that can record any episode, against not", AtMost(1.05), Training(game, true),
                  Training(game, false));
}

const Group batchesGroup("batches", Batches);
const Group tracingGroup("tracing", Tracing);
const Group controlsGroup("controls", CompareControls);
const Group resetsGroup("resets", CompareResets);

}  // namespace
}  // namespace bench
