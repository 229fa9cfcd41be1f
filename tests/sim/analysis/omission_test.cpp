// Leaves each field out of a scene's TACTUS_STATE in turn.

#include <sstream>

#include <boost/mp11/list.hpp>
#include <boost/test/unit_test.hpp>
#include <session/net/network_model.hpp>
#include <support/command_rig.hpp>

#include <tactus/analysis/check.hpp>
#include <tactus/analysis/scenario.hpp>
#include <tactus/net/guest.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>
#include <tactus/tactus.hpp>

namespace tactus::test::omission {

struct Stride {
    int length = 0;
    int taken = 0;
};
BOOST_DESCRIBE_STRUCT(Stride, (), (length, taken))

/// The same, but its description leaves one out.
struct HalfStride : Stride {
    int stumbles = 0;
};
BOOST_DESCRIBE_STRUCT(HalfStride, (Stride), ())

/// Every member changes, at moments that the seed decides, and shows only in the picture.
template <class Gait = Stride>
struct Runner : Scene {
    void Start() override { pace = Random().Int(1, 9); }
    void FixedUpdate() override {
        x += pace * Dt();
        if (Random().Chance(0.05)) hasKey = !hasKey;
        if (Random().Chance(0.1)) coins.push_back(pace);
        if (Random().Chance(0.02)) grace = Timer{100ms};
        grace.Advance(Elapsed());
        if (Random().Chance(0.01) && name.size() < 12) name += '!';
        if constexpr (requires { gait.stumbles; }) ++gait.stumbles;
        ++gait.taken;
    }
    void Render(Canvas& canvas) const override {
        std::ostringstream text;
        text << x << hasKey << pace << coins.size() << grace.IsDone() << name << gait.taken;
        if constexpr (requires { gait.stumbles; }) text << gait.stumbles;
        canvas.Text(0, 0, text.str());
    }

    double x = 0;
    bool hasKey = false;
    int pace = 0;
    std::vector<int> coins;
    Timer grace{100ms};
    std::string name;
    Gait gait;
    TACTUS_STATE(Runner, Scene)
};

#define DECLARING(Class, Base, ...)            \
    struct Class : Base {                      \
        TACTUS_STATE(Class, Base, __VA_ARGS__) \
    };
// NOLINTBEGIN(bugprone-macro-parentheses)
DECLARING(Whole, Runner<>, x, hasKey, pace, coins, grace, name, gait)
DECLARING(NoX, Runner<>, hasKey, pace, coins, grace, name, gait)
DECLARING(NoKey, Runner<>, x, pace, coins, grace, name, gait)
DECLARING(NoPace, Runner<>, x, hasKey, coins, grace, name, gait)
DECLARING(NoCoins, Runner<>, x, hasKey, pace, grace, name, gait)
DECLARING(NoGrace, Runner<>, x, hasKey, pace, coins, name, gait)
DECLARING(NoName, Runner<>, x, hasKey, pace, coins, grace, gait)
DECLARING(NoGait, Runner<>, x, hasKey, pace, coins, grace, name)
DECLARING(NoStumbles, Runner<HalfStride>, x, hasKey, pace, coins, grace, name, gait)
// NOLINTEND(bugprone-macro-parentheses)
#undef DECLARING

using Variants = boost::mp11::mp_list<Whole, NoX, NoKey, NoPace, NoCoins, NoGrace, NoName, NoGait, NoStumbles>;

template <class SceneClass>
Game GameOf() {
    Game game{"omission"};
    game.AddScene<SceneClass>("run");
    return game;
}

std::string Look(const SceneManager& manager) {
    return detail::RenderOffScreen(manager).ToText() + std::to_string(manager.Hash());
}

BOOST_AUTO_TEST_SUITE(omission)

BOOST_AUTO_TEST_CASE_TEMPLATE(check_fails_and_names_the_class, SceneClass, Variants) {
    const CommandRig rig{GameOf<SceneClass>()};
    const Answer answer = rig.Do("check run --runs 1 --for 10s");
    const bool isWhole = std::is_same_v<SceneClass, Whole>;
    BOOST_TEST((isWhole ? answer.Is(0, "passed") : answer.Is(1, boost::core::demangle(typeid(SceneClass).name()))));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_seek_or_a_late_join_shows_what_a_replay_from_the_start_does, SceneClass, Variants) {
    const Game game = GameOf<SceneClass>();
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
        SceneManager manager{game, {.seed = seed}};
        manager.LoadScene("run");
        std::stringstream file;
        Recorder recorder{manager, file, {.keyframeEvery = 200ms}};
        std::map<std::chrono::nanoseconds, std::string> looks;
        const auto onFrame = [&](const FrameResult& /*frame*/) { looks[manager.Now()] = Look(manager); };
        NetworkModel network{manager, {.keyframeEvery = 200ms, .onFrame = onFrame}, seed};
        Rng random{seed};
        for (int guest = 0; guest < 3; ++guest) {
            network.Run(1ms * random.Int(300, 1500));
            network.Join({50ms});
        }
        network.Run(500ms);
        network.Finish();
        recorder.Finish();
        for (const NetworkModel::Peer& peer : network.peers)
            BOOST_TEST(Look(*peer.guest->Confirmed()) == Look(manager));

        Player player{game, file};
        for (int seek = 0; seek < 8; ++seek) {
            const auto& [instant, look] = *std::next(looks.begin(), random.Int(0, std::ssize(looks) - 1));
            player.Seek(instant);
            BOOST_TEST(Look(player.Manager()) == look);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::omission
