#include <map>

#include <boost/test/unit_test.hpp>
#include <session/net/network_model.hpp>

#include <tactus/scene/alarm.hpp>
#include <tactus/tactus.hpp>

namespace tactus::test {
namespace {

struct Shell : GameObject {
    void Start() override { fuse.After(300ms); }
    void FixedUpdate() override { transform.position.x() += Random().Real(); }

    Alarm<> fuse{*this, [this] {
                     Emit("burst", "");
                     Destroy();
                 }};
    TACTUS_STATE(Shell, GameObject, fuse)
};

/// Any player can fire, slow the game, pause it, or start it again.
struct Brawl : Scene {
    void Start() override { Emit("round", Random().Int(0, 2)); }
    void FixedUpdate() override {
        const InputReader input = Input(anyPlayer);
        for (int player = 1; player <= 8; ++player) sum += player * Input(player).Control("steer");
        for (const Event& event : input.Events()) {
            if (event.kind != Event::Kind::Press || event.key != Key::Space) continue;
            Spawn<Shell>();
            Emit("shot", event.player);
        }
        if (input.Pressed(Key::S)) Time().SetTimeScale(Clock::Gameplay, Random().Chance(0.5) ? 0.25 : 1);
        if (input.Pressed(Key::P)) PushScene("rest");
        if (input.Pressed(Key::N)) LoadScene("brawl");
    }
    void Update() override { sum += Input(anyPlayer).Held(Key::Space) ? Random().Real() : 0; }

    double sum = 0;
    TACTUS_STATE(Brawl, Scene, sum)
};

struct Rest : Scene {
    void Start() override {
        SetClock(Clock::UI);
        hold = Time().Hold(Clock::Gameplay, "rest");
        end.After(400ms);
    }

    PauseHold hold;
    Alarm<> end{*this, [this] { PopScene(); }};
    TACTUS_STATE(Rest, Scene, hold, end)
};

Game MakeBrawl() {
    Game game{"brawl"};
    game.AddScene<Brawl>("brawl");
    game.AddScene<Rest>("rest");
    game.AddObject<Shell>("shell");
    game.AddControl("steer", -1, 1);
    return game;
}

struct Totals {
    std::uint64_t events = 0, lateEvents = 0, rollbacks = 0, foreseen = 0, cancelled = 0, lateJoins = 0;
};

/// Three seconds of play by 2 to 8 players, all of it drawn from the seed.
class Match : Observer {
public:
    Match(const Game& game, std::uint64_t seed) : rng(seed), manager(game, {.seed = seed}) {
        manager.OnOutput([this](const std::string& name, const std::string& value) {
            emitted.emplace_back(manager.Now(), name + '=' + value);
        });
        manager.LoadScene("brawl");
        manager.Attach(*this);
        const Rate fps = rng.Chance(0.7) ? Hz(60) : Hz(rng.Int(20, 90));
        model.emplace(manager, RoomOptions{.playersToStart = 2, .keyframeEvery = 700ms, .pacing = {.fps = fps}}, seed);
    }

    void Play() {
        const auto players = rng.Int<std::size_t, std::size_t>(2, 8);
        Join();
        Join();
        while (manager.Now() < 3s) {
            model->Run(1ms * rng.Int(1, 60));
            if (model->peers.size() < players && rng.Chance(0.1)) Join();
            if (rng.Chance(0.01)) model->serverFrozenUntil = model->now + 1ms * rng.Int(20, 400);
            for (Peer& peer : model->peers) Act(peer);
        }
        // The last events may be held up by a stall, and then be stamped up to a second ahead.
        model->Run(1500ms);
        while (!AreAllApplied() && model->now < 15s) model->Run(100ms);
        model->Finish();
    }

    void Check(Totals& totals) {
        for (const Peer& peer : model->peers) {
            const Guest& guest = *peer.guest;
            BOOST_TEST_REQUIRE((guest.IsOver() && guest.GetVerdict().kind == Verdict::Kind::Same),
                               guest.GetVerdict().ToText());
            BOOST_TEST_REQUIRE(guest.Shown()->Hash() == manager.Hash());
            BOOST_TEST_REQUIRE(peer.log == "");
            BOOST_TEST_REQUIRE((applied[guest.Seat()->player] == sent[guest.Seat()->player]));
            CheckOutputs(peer, totals);
            totals.events += guest.Stats().sentEvents;
            totals.lateEvents += guest.Stats().lateEvents;
            totals.rollbacks += guest.Stats().rollbacks;
            totals.lateJoins += guest.Seat()->joinedAt > 0ns ? 1U : 0U;
        }
    }

private:
    using Peer = NetworkModel::Peer;

    void OnEvent(const Event& event) override {
        if (event.kind == Event::Kind::Join) return;
        applied[event.player].push_back(event.From(1));
        applied[event.player].back().at = {};
    }

    [[nodiscard]] bool AreAllApplied() const { return applied == sent; }

    void Join() {
        const NetworkModel::Route route{1ms * rng.Int(0, 400), 1ms * rng.Int(0, 40)};
        const GuestOptions options{.predicts = rng.Chance(0.9),
                                   .delay = rng.Chance(0.3) ? 1ms * rng.Int(0, 150) : 0ms,
                                   .window = rng.Chance(0.3) ? 1ms * rng.Int(0, 300) : 500ms};
        model->Join(route, options, rng.Real(0.98, 1.02));
    }

    void Act(Peer& peer) {
        if (rng.Chance(0.01)) peer.route.stalledUntil = model->now + 1ms * rng.Int(50, 900);
        if (rng.Chance(0.005)) peer.frozenUntil = model->now + 1ms * rng.Int(50, 900);
        if (peer.guest->GetVerdict().frame == 0 || model->now < peer.frozenUntil || !rng.Chance(0.15)) return;
        const std::array keys{Key::Space, Key::Space, Key::Space, Key::Space, Key::Space, Key::S, Key::P, Key::N};
        const Key key = keys[rng.Int<std::size_t, std::size_t>(0, keys.size() - 1)];
        const int kind = rng.Int(0, 3);
        const Event event = kind == 0   ? Event::Control("steer", rng.Real(-2, 2))
                            : kind == 1 ? Event::Release(key)
                                        : Event::Press(key);
        model->Send(peer, event);
        sent[peer.guest->Seat()->player].push_back(event);
    }

    /// The confirmed ones are the server's, and each predicted one is settled once, afterwards.
    void CheckOutputs(const Peer& peer, Totals& totals) const {
        std::vector<std::string> wanted;
        const auto joinedAt = peer.guest->Seat()->joinedAt;
        for (const auto& [at, text] : emitted) {
            if (at > joinedAt || joinedAt == 0ns) wanted.push_back(text);
        }
        std::vector<std::string> confirmed;
        std::map<std::string, int> open;
        for (const SceneOutput& output : peer.outputs) {
            const std::string text = output.name + '=' + output.value;
            if (output.status == SceneOutput::Status::Predicted) ++open[text];
            if (output.wasPredicted) BOOST_TEST_REQUIRE(--open[text] >= 0);
            if (output.status == SceneOutput::Status::Confirmed) confirmed.push_back(text);
            if (output.wasPredicted)
                ++(output.status == SceneOutput::Status::Cancelled ? totals.cancelled : totals.foreseen);
        }
        BOOST_TEST_REQUIRE(confirmed == wanted);
        for (const auto& [text, count] : open) BOOST_TEST_REQUIRE(count == 0, text);
    }

    Rng rng;
    SceneManager manager;
    std::optional<NetworkModel> model;
    std::map<int, std::vector<Event>> sent, applied;
    std::vector<std::pair<std::chrono::nanoseconds, std::string>> emitted;
};

void PlayMatches(std::uint64_t count) {
    const Game game = MakeBrawl();
    Totals totals;
    for (std::uint64_t seed = 1; seed <= count; ++seed) {
        BOOST_TEST_CONTEXT("seed " << seed) {
            Match match{game, seed};
            match.Play();
            match.Check(totals);
        }
    }
    BOOST_TEST_MESSAGE(totals.events << " events, " << totals.lateEvents << " late; " << totals.rollbacks
                                     << " rollbacks; outputs: " << totals.foreseen << " foreseen, " << totals.cancelled
                                     << " cancelled; " << totals.lateJoins << " late joins");
    // The matches have had all that could go wrong.
    for (const std::uint64_t total :
         {totals.lateEvents, totals.rollbacks, totals.foreseen, totals.cancelled, totals.lateJoins})
        BOOST_TEST(total >= count);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(matches)

BOOST_AUTO_TEST_CASE(all_end_on_the_servers_hash_with_each_input_and_output_once) { PlayMatches(8); }

BOOST_AUTO_TEST_CASE(so_do_a_thousand, *boost::unit_test::label("long")) { PlayMatches(1000); }

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
