#include <thread>

#include <support/refusal.hpp>
#include <support/thing.hpp>

using namespace tactus;
using namespace tactus::test;

namespace {

struct Weather {
    virtual ~Weather() = default;
    [[nodiscard]] virtual int Wind() const = 0;
};

struct Gale : Weather {
    explicit Gale(int speed) : speed(speed) {}
    [[nodiscard]] int Wind() const override { return speed; }
    int speed;
};

struct Purse : Service {
    int coins = 0;
    TACTUS_STATE(Purse, Service, coins)
};

/// Draws a number at each step, and counts how often its class is constructed.
struct Reused : Scene {
    explicit Reused(int* constructions) { ++*constructions; }
    void Start() override { Spawn<Plain>(); }
    void FixedUpdate() override { drawn.push_back(Random().Int(0, 99) + undeclared++); }
    void Reset() override { undeclared = 0; }

    struct Plain : GameObject {
        TACTUS_STATE(Plain, GameObject)
    };
    std::vector<int> drawn{7};
    int undeclared = 0;
    TACTUS_STATE(Reused, Scene, drawn)
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(services, ThingRig)

BOOST_AUTO_TEST_CASE(a_service_is_resolved_by_its_interface_and_a_missing_one_is_named) {
    CHECK_REFUSED(manager.Services().Resolve<Weather>(), "Weather");
    game.AddService<Gale, Weather>("weather", 9);
    BOOST_TEST(Top().Services().Resolve<Weather>().Wind() == 9);
}

BOOST_AUTO_TEST_CASE(an_instance_outlives_scenes_and_is_not_shared_between_simulations) {
    Top().Services().Instance<Purse>().coins = 5;
    manager.LoadScene("b");
    BOOST_TEST(Top().Services().Instance<Purse>().coins == 5);
    BOOST_TEST(SceneManager{game}.Services().Instance<Purse>().coins == 0);
}

BOOST_AUTO_TEST_CASE(a_replaced_service_is_handed_back_and_is_no_longer_hashed) {
    Purse& old = manager.Services().Instance<Purse>();
    const std::uint64_t empty = manager.Hash();
    old.coins = 5;
    BOOST_TEST(manager.Hash() != empty);
    const std::unique_ptr<Purse> handedBack = manager.Services().Replace(std::make_unique<Purse>());
    BOOST_TEST(handedBack.get() == &old);
    BOOST_TEST(manager.Hash() == empty);
    manager.Services().Replace<Purse>(nullptr);
    BOOST_TEST(!manager.Services().Has<Purse>());
}

BOOST_AUTO_TEST_CASE(the_null_time_service_gives_plain_time_until_it_is_replaced) {
    BOOST_TEST(&manager.Services().Resolve<ITimeService>() == &Top().Time());
    time.SetTimeScale(Clock::Gameplay, 0.5);
    auto usual = manager.Services().Replace<ITimeService>(std::make_unique<NullTimeService>());
    Top().Time().Pause(Clock::Gameplay);
    Top().Time().SetTimeScale(Clock::Gameplay, 4);
    a.fixedUpdate = [](Probe& probe) { probe.value += probe.Dt(); };
    manager.Advance(1s);
    BOOST_TEST(Top().Tick() == 50U);
    BOOST_TEST(Top().value == 1, boost::test_tools::tolerance(1e-12));

    manager.Services().Replace(std::move(usual));
    manager.Advance(1s);
    BOOST_TEST(Top().Tick() == 75U);
}

BOOST_AUTO_TEST_CASE(a_call_from_a_second_thread_throws_while_the_simulation_runs_and_not_between_calls) {
    const auto fromOtherThread = [&] {
        std::thread{[&] {
            try {
                manager.Services().Instance<Purse>();
                Note("allowed");
            } catch (const Error&) {
                Note("refused");
            }
        }}.join();
    };
    a.fixedUpdate = [&](Probe&) { fromOtherThread(); };
    Steps(1);
    fromOtherThread();
    BOOST_TEST(log == "refused allowed");
}

BOOST_AUTO_TEST_CASE(a_kept_scene_is_constructed_once_and_gives_the_same_results) {
    const auto play = [](bool kept, int& constructions) {
        Game made{"reuse"};
        made.AddScene<Reused>("reused", &constructions);
        if (kept) made.KeepScene("reused");
        SceneManager simulation{made};
        std::vector<std::uint64_t> hashes;
        for (int round = 0; round < 3; ++round) {
            simulation.LoadScene("reused");
            simulation.Advance(100ms);
            hashes.push_back(simulation.Hash());
        }
        return hashes;
    };
    int fresh = 0;
    int kept = 0;
    BOOST_TEST(play(false, fresh) == play(true, kept));
    BOOST_TEST(fresh == 3);
    BOOST_TEST(kept == 1);
}

BOOST_AUTO_TEST_SUITE_END()
