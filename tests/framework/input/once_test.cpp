#include <array>
#include <numeric>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <support/thing.hpp>

namespace tactus::test::once {

/// What one node has seen, by the number that each event carries, in its steps and in Update.
struct Seen {
    void Read(const InputReader& input, bool isUpdate) {
        for (const Event& event : input.Events()) {
            const bool isMessage = event.kind == Event::Kind::Message;
            (isMessage ? messages : keys).at(isUpdate ? 1 : 0).push_back(std::stoi(event.text));
        }
    }

    std::array<std::vector<int>, 2> messages, keys;
};
BOOST_DESCRIBE_STRUCT(Seen, (), (messages, keys))

Clock AnyClock(Rng& rng) {
    return std::array{Clock::Gameplay, Clock::UI, Clock::Background}.at(static_cast<std::size_t>(rng.Int(0, 2)));
}

void Meddle(GameNode& node);

struct Reader : GameObject {
    void FixedUpdate() override {
        seen.Read(Input(), false);
        Meddle(*this);
    }
    void Update() override { seen.Read(Input(), true); }

    Seen seen;
    TACTUS_STATE(Reader, GameObject, seen)
};

struct Cover : Scene {
    void Start() override { SetClock(Time().AddClock("", Hz(47))); }
    void FixedUpdate() override {
        if (Random().Chance(0.15)) PopScene();
    }
    TACTUS_STATE(Cover, Scene)
};

struct Stage : Scene {
    void Start() override {
        for (Handle<Reader>& reader : readers) reader = Spawn<Reader>();
    }
    void FixedUpdate() override {
        seen.Read(Input(), false);
        Meddle(*this);
    }
    void Update() override {
        seen.Read(Input(), true);
        Meddle(*this);
    }

    std::array<Handle<Reader>, 4> readers;
    Seen seen;
    TACTUS_STATE(Stage, Scene, readers, seen)
};

/// For the first 3 s changes any node's clock or activity, or covers the scene; then lets all of them run.
void Meddle(GameNode& node) {
    auto& stage = node.GetScene<Stage>();
    Rng& rng = node.Random("meddling");
    Reader& reader = *stage.readers.at(static_cast<std::size_t>(rng.Int(0, 3)));
    if (node.Time().UnscaledTime(Clock::UI) > 3) return reader.SetActive(true);
    if (rng.Chance(0.2)) reader.SetClock(AnyClock(rng));
    if (rng.Chance(0.05)) stage.SetClock(AnyClock(rng));
    if (node.Param("interrupts", false) && rng.Chance(0.15)) reader.SetActive(!reader.IsActive());
    if (node.Param("interrupts", false) && rng.Chance(0.01)) node.PushScene("cover");
}

BOOST_AUTO_TEST_SUITE(each_event_once)

BOOST_AUTO_TEST_CASE(through_any_changes_of_clock_activity_and_overlay_and_across_restores) {
    Game game{"once"};
    game.AddScene<Stage>("stage");
    game.AddScene<Cover>("cover");
    game.AddObject<Reader>("reader");
    constexpr int count = 150;
    std::vector<int> all(count);
    std::iota(all.begin(), all.end(), 0);
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        const bool interrupts = seed % 4 != 0;
        SceneManager manager{game, {.seed = seed, .params = {{"interrupts", interrupts}}}};
        manager.LoadScene("stage");
        Rng rng{seed};
        std::chrono::nanoseconds at{};
        for (const int number : all) {
            manager.FeedAt(at += rng.Int(0, 40) * 1ms, Event::Message("m", std::to_string(number)));
            manager.FeedAt(at += rng.Int(0, 1) * 1ms, Event::Text(std::to_string(number)));
        }
        SceneManager copy{game};
        for (int frame = 0; manager.Now() < 6s; ++frame) {
            if (frame % 10 == 0) copy.Restore(manager.Save());
            if (frame % 10 == 5) copy.Restore(copy.Save());
            const auto length = rng.Int(1, 60) * 1ms;
            manager.RunFrame(length);
            copy.RunFrame(length);
            BOOST_TEST_REQUIRE(copy.Hash() == manager.Hash());
        }

        const auto expectOnce = [&](const Seen& seen) {
            for (const std::vector<int>& messages : seen.messages) BOOST_TEST(messages == all);
            // Keys that come while a node is inactive or covered are not for it.
            for (const std::vector<int>& keys : seen.keys) {
                BOOST_TEST(
                    (interrupts ? std::ranges::adjacent_find(keys, std::greater_equal{}) == keys.end() : keys == all));
            }
        };
        const auto& stage = manager.GetScene<Stage>();
        expectOnce(stage.seen);
        for (const Handle<Reader>& reader : stage.readers) expectOnce(reader->seen);
    }
}

BOOST_FIXTURE_TEST_CASE(a_press_that_makes_a_node_change_clock_is_not_seen_again, ThingRig) {
    a.fixedUpdate = [&](Probe& probe) {
        if (!probe.Input().Pressed(Key::Space)) return;
        Stamp();
        probe.SetClock(Clock::Background);
    };
    manager.Feed(Event::Press(Key::Space));
    Steps(20);
    BOOST_TEST(log == "1");
}

BOOST_FIXTURE_TEST_CASE(a_node_that_moves_to_a_paused_clock_sees_no_key_from_meanwhile, ThingRig) {
    a.fixedUpdate = [&](Probe& probe) {
        for (const Event& event : probe.Input().Events()) Note(event.text);
    };
    time.Pause(Clock::UI);
    manager.Feed(Event::Message("m", "first"));
    Steps(1);
    Top().SetClock(Clock::UI);
    manager.Feed(Event::Text("key"));
    manager.Feed(Event::Message("m", "second"));
    Steps(3);
    time.Resume(Clock::UI);
    Steps(3);
    BOOST_TEST(log == "first second");
}

BOOST_FIXTURE_TEST_CASE(a_waiting_scene_gets_the_newest_messages_in_every_callback, ThingRig) {
    const auto count = [&](const char* who, const GameNode& node) {
        const EventRange events = node.Input().Events();
        if (!events.empty()) Note(who + std::to_string(events.size()) + '/' + events[0].text);
    };
    a.onStep = [&](Probe& probe, Clock clock) { count(clock == Clock::Gameplay ? "g" : "other", probe); };
    a.update = [&](Probe& probe) { count("update", probe); };
    things.fixedUpdate = [&](Thing& thing) { count("thing", thing); };
    Add();
    Top().After(20ms, [&] { count("task", Top()); });
    manager.PushScene("b");
    for (int number = 0; number < 1030; ++number)
        manager.FeedAt(number * 100us, Event::Message("m", std::to_string(number)));
    manager.Feed(Event::Press(Key::Enter));
    manager.RunFrame(200ms);
    manager.PopScene();
    manager.RunFrame(200ms);
    BOOST_TEST(log == "g1024/6 thing1024/6 task1024/6 other1024/6 other1024/6 update1024/6");
}

BOOST_FIXTURE_TEST_CASE(blur_lets_go_of_that_players_keys_alone, ThingRig) {
    for (const Event& event : {Event::Press(Key::D), Event::Press(Key::D).From(2)}) manager.Feed(event);
    manager.FeedAt(30ms, Event::Blur());
    Steps(2);
    BOOST_TEST(!Top().Input().Held(Key::D));
    BOOST_TEST(Top().Input(2).Held(Key::D));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::once
