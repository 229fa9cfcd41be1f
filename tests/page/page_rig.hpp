#pragma once

#include <optional>
#include <sstream>

#include <boost/test/unit_test.hpp>

#include <tactus/page/page.hpp>
#include <tactus/tactus.hpp>

namespace tactus::test {

struct Till : Service {
    int gold = 7;
    TACTUS_STATE(Till, Service, gold)
};

struct Moth : GameObject {
    void FixedUpdate() override { ++age; }

    int age = 0;
    TACTUS_STATE(Moth, GameObject, age)
};

/// Its own field hides the id that tactus gave it.
struct Ticket : GameObject {
    int id = 2;
    TACTUS_STATE(Ticket, GameObject, id)
};

/// Steps at 50 Hz. Its first moth ends in step 50.
struct Meadow : Scene {
    void Start() override {
        first = Spawn<Moth>();
        Spawn<Moth>();
        Spawn<Ticket>();
        static_cast<void>(Services().Resolve<Till>());
        if (Param("busy", false)) After(1h, [] {});
        Emit("music", "on");
    }
    void FixedUpdate() override {
        if (++steps == 50) first->Destroy();
        spike = steps == 300'001 ? 9 : 0;
    }

    Handle<Moth> first;
    int steps = 0, spike = 0;
    std::vector<int> row = std::vector<int>(250, 1);
    TACTUS_STATE(Meadow, Scene, first, steps, spike, row)
};

/// A Page, by a wall clock that moves on `tick` at each reading.
struct PageRig {
    PageRig() {
        game.SetRate(Clock::Gameplay, Hz(50));
        game.AddScene<Meadow>("meadow");
        game.AddObject<Moth>("moth");
        game.AddObject<Ticket>("ticket");
        game.AddService<Till>("till");
    }

    /// A step in each frame, and a keyframe every second.
    [[nodiscard]] std::string Record(int frames, Settings settings = {}, const std::vector<Event>& events = {}) const {
        SceneManager manager{game, std::move(settings)};
        manager.LoadScene("meadow");
        std::ostringstream file;
        Recorder recorder{manager, file, {.keyframeEvery = 1s}};
        for (const Event& event : events) manager.FeedAt(event.at, event);
        for (; frames > 0; --frames) manager.RunFrame(20ms);
        recorder.Finish();
        return file.str();
    }

    /// The request must succeed.
    detail::PageReply Ask(std::string_view verb, std::string argument = {}) {
        if (!page)
            page.emplace(game, [this] { return wall += tick; }, [this](std::string_view bytes) { recorded += bytes; });
        detail::PageReply reply = page->Answer(verb, std::move(argument));
        BOOST_TEST_REQUIRE(reply.facts.Find("error") == nullptr, ToText(reply.facts));
        return reply;
    }
    std::string Fact(std::string_view name, std::string_view verb, std::string argument = {}) {
        const detail::PageReply reply = Ask(verb, std::move(argument));
        return reply.facts.Find(name) != nullptr ? ToText(*reply.facts.Find(name)) : "absent";
    }

    Game game{"meadow"};
    std::chrono::nanoseconds wall = 1h, tick{};
    std::string recorded;
    std::optional<detail::Page> page;
};

}  // namespace tactus::test
