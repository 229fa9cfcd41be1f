#include <array>

#include <framework/saved_tasks/rig.hpp>

#include <tactus/engine/simulation.hpp>
#include <tactus/state/image.hpp>

// One random plan, written once as coroutines and callbacks and once as sequences and alarms.

namespace tactus::test::plans {

constexpr std::array clocks{Clock::Gameplay, Clock::UI, Clock::Background};

struct Plan {
    enum class Kind : std::uint8_t { Wait, WaitOnOther, Until, Play, Ring, Then, Repeat, With };

    static Plan Draw(Rng& rng, int depth) {
        // Multiples of 10 ms and of a step make ties, and the rest make left-over time.
        const std::array lengths{rng.Int(0, 8) * 10'000'000, rng.Int(0, 4) * 16'666'667, rng.Int(0, 90'000'000)};
        Plan plan{static_cast<Kind>(depth == 0 ? rng.Int(0, 4) : rng.Int(3, 7)), rng.Int(0, 999),
                  lengths[rng.Int(0U, 2U)] * 1ns};
        const int count = plan.kind == Kind::Repeat ? 1 : 2;
        for (int made = 0; made < count && plan.kind >= Kind::Then; ++made) plan.parts.push_back(Draw(rng, depth - 1));
        return plan;
    }
    [[nodiscard]] Clock OtherClock() const { return clocks[static_cast<std::size_t>(id) % 3]; }

    Kind kind{};
    int id = 0;
    std::chrono::nanoseconds length{};
    std::vector<Plan> parts{};
};

using Plans = std::array<Plan, 3>;

struct Performer : Logging {
    [[nodiscard]] bool IsTurnOf(const Plan& plan) const { return (Time().Ticks(Clock::Gameplay) + plan.id) % 4 < 2; }
    void Set(double value) { sum = sum / 2 + value; }

    double sum = 0;
    TACTUS_STATE(Performer, Logging, sum)
};

struct ByCoroutines : Performer {
    explicit ByCoroutines(const Plans* plans) : plans(plans) {}
    void Start() override {
        for (std::size_t index = 0; index < plans->size(); ++index) Launch((*plans)[index], clocks[index % 2]);
    }
    TaskHandle Launch(const Plan& plan, Clock clock) {
        return StartCoroutine([&, clock] { return Perform(plan, clock); }, clock);
    }

    Task Perform(const Plan& plan, Clock clock) {
        using enum Plan::Kind;
        if (plan.kind == Wait) co_await tactus::Wait(plan.length);
        if (plan.kind == WaitOnOther) co_await tactus::Wait(plan.length, plan.OtherClock());
        if (plan.kind == Until) co_await WaitUntil([&] { return IsTurnOf(plan); });
        if (plan.kind == Play)
            co_await tactus::Play(Tween<double>{0, 1, plan.length}, [this](double value) { Set(value); });
        if (plan.kind == Ring) Every(plan.length + 1ms, Noting("ring" + std::to_string(plan.id)), plan.id % 3);
        for (int round = 0; round < (plan.kind == Repeat ? plan.id % 4 : 1) && plan.kind != With; ++round) {
            for (const Plan& part : plan.parts) co_await Perform(part, clock);
        }
        if (plan.kind == With) {
            const TaskHandle first = Launch(plan.parts[0], clock);
            const TaskHandle second = Launch(plan.parts[1], clock);
            co_await first;
            co_await second;
        }
        Note(std::to_string(plan.id));
    }

    const Plans* plans;
    TACTUS_STATE(ByCoroutines, Performer)
};

struct BySequences : Performer {
    explicit BySequences(const Plans* plans) {
        for (std::size_t index = 0; index < plans->size(); ++index) sequences[index].Then(Build((*plans)[index]));
    }
    void Start() override {
        for (Sequence& sequence : sequences) sequence.Start();
    }

    Sequence Build(const Plan& plan) {
        using enum Plan::Kind;
        const auto set = [this](double value) { Set(value); };
        const Tween<double> tween{0, 1, plan.length};
        Sequence built{*this};
        switch (plan.kind) {
            case Wait: built.Wait(plan.length); break;
            case WaitOnOther: built.Wait([&] { return plan.length; }, plan.OtherClock()); break;
            case Until: built.Until([&] { return IsTurnOf(plan); }); break;
            case Play:
                plan.id % 2 == 0 ? built.Play(tween, set)
                                 : built.Play([&] { return Tween<double>{0, 1, plan.length}; }, set);
                break;
            case Ring: built.Do([&] { ring.Every(plan.length + 1ms, plan.id, plan.id % 3); }); break;
            case Then: built.Then(Build(plan.parts[0])).Then(Build(plan.parts[1])); break;
            case Repeat: built.Then(Build(plan.parts[0])).Repeat(plan.id % 4); break;
            case With: built.Then(Build(plan.parts[0])).With(Build(plan.parts[1])); break;
        }
        return built.Do(Noting(std::to_string(plan.id)));
    }

    Alarm<int> ring{*this, [this](int id) { Note("ring" + std::to_string(id)); }};
    std::array<Sequence, 3> sequences{Sequence{*this}, Sequence{*this, Clock::UI}, Sequence{*this}};
    TACTUS_STATE(BySequences, Performer, ring, sequences)
};

/// A little less than a step passes, and now and then the scene is covered, uncovered or slowed.
void Disturb(Rng rng, SceneManager& manager) {
    if (rng.Chance(0.1)) manager.GetCurrentSceneKey() == "main" ? manager.PushScene("cover") : manager.PopScene();
    if (rng.Chance(0.05)) manager.Time().SetTimeScale(clocks[rng.Int(0U, 2U)], rng.Int(2, 6) / 4.0);
    manager.Advance(rng.Int(1, 16'000'000) * 1ns);
}

/// The first field that differs; empty if none does.
std::string Difference(const SceneManager& left, const SceneManager& right) {
    for (const auto& field :
         Compare(detail::SimulationOf(left).snapshots.Capture(), detail::SimulationOf(right).snapshots.Capture()))
        return field.path + ": " + field.left + ", " + field.right;
    return {};
}

void TryPlans(std::uint64_t firstSeed, std::uint64_t count) {
    std::size_t notes = 0;
    for (std::uint64_t seed = firstSeed; seed < firstSeed + count; ++seed) {
        Rng rng{seed};
        const Plans plans{Plan::Draw(rng, 4), Plan::Draw(rng, 3), Plan::Draw(rng, 3)};
        Staged<ByCoroutines> model{&plans};
        Staged<BySequences> straight{&plans}, moved{&plans}, rolledBack{&plans};
        const Performer& expected = model.Top();
        const Performer& got = straight.Top();
        for (std::uint64_t round = 0; round < 80; ++round) {
            const Rng chance{1000 * seed + round};
            moved.Move();
            const Snapshot before = rolledBack.manager->Save();
            rolledBack.manager->Advance(40ms);
            rolledBack.manager->Restore(before);
            for (auto* rig : {&model.manager, &straight.manager, &moved.manager, &rolledBack.manager})
                Disturb(chance, **rig);
            BOOST_TEST_REQUIRE(got.log == expected.log, "seed " << seed << ":\n" << got.log << '\n' << expected.log);
            BOOST_TEST_REQUIRE(got.sum == expected.sum, "seed " << seed);
            BOOST_TEST_REQUIRE(moved.manager->Hash() == straight.manager->Hash(),
                               "seed " << seed << ' ' << Difference(*moved.manager, *straight.manager));
            BOOST_TEST_REQUIRE(rolledBack.manager->Hash() == straight.manager->Hash(),
                               "seed " << seed << ' ' << Difference(*rolledBack.manager, *straight.manager));
        }
        notes += static_cast<std::size_t>(std::ranges::count(got.log, '@'));
    }
    BOOST_TEST(notes > 10 * count);
}

BOOST_AUTO_TEST_CASE(a_random_plan_acts_as_a_coroutine_does_and_survives_a_restore_in_every_step) { TryPlans(0, 6); }
BOOST_AUTO_TEST_CASE(and_so_do_many_more, *boost::unit_test::label("long")) { TryPlans(6, 100); }

}  // namespace tactus::test::plans
