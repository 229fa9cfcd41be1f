#pragma once

// A scene for each rule that differs between editions. The recordings in format-1/rules were made from these by the
// first release, with format-1/rules/inputs.txt, so this file uses only that release's API and must stay as it is.

#include <string>
#include <vector>

#include <tactus/tactus.hpp>

namespace rules_game {

using namespace tactus;

struct Noting : Scene {
    void Start() override {}
    void Note(const std::string& word) { log += word + std::to_string(Time().Ticks(Clock::Gameplay)) + ' '; }
    void NoteEvents() {
        for (const Event& event : Input().Events()) Note(event.name + KeyName(event.key));
    }

    std::string log;
    TACTUS_STATE(Noting, Scene, log)
};

struct DelayFromTheCall : Noting {
    void FixedUpdate() override {
        if (Time().Ticks(GetClock()) == 5) After(100ms, [this] { Note("fired"); }, Clock::Background);
    }
    TACTUS_STATE(DelayFromTheCall, Noting)
};

struct LeftOverTime : Noting {
    void Start() override {
        StartCoroutine([this]() -> Task {
            for (int round = 0; round < 6; ++round) {
                Tween<double> tween{0, 1, 190ms};
                const auto keep = [this](double value) { latest = value; };
                co_await Play(tween, keep);
                co_await Wait(0s);
                co_await Wait(50ms);
                co_await Wait(7ms, Clock::UI);
                Note("round");
            }
        });
    }
    double latest = 0;
    TACTUS_STATE(LeftOverTime, Noting, latest)
};

struct WholeSteps : Noting {
    void Start() override {
        Every(Dt() * 1s, [this] { Note("each"); }, 5);
    }
    TACTUS_STATE(WholeSteps, Noting)
};

struct ClockChange : Noting {
    void FixedUpdate() override {
        NoteEvents();
        if (Input().Pressed(Key::Space)) SetClock(Clock::Background);
    }
    TACTUS_STATE(ClockChange, Noting)
};

struct Overlay : Scene {
    void Start() override {
        After(1s, [this] { PopScene(); });
    }
    TACTUS_STATE(Overlay, Scene)
};

struct Covered : Noting {
    void Start() override { PushScene("overlay"); }
    void FixedUpdate() override { NoteEvents(); }
    TACTUS_STATE(Covered, Noting)
};

struct Listener : GameObject {
    void FixedUpdate() override { heard += Input().Events().size(); }
    std::uint64_t heard = 0;
    TACTUS_STATE(Listener, GameObject, heard)
};

struct Inactive : Noting {
    void Start() override {
        Handle<Listener> listener = Spawn<Listener>();
        listener->SetActive(false);
        After(1s, [listener]() mutable { listener->SetActive(true); });
    }
    TACTUS_STATE(Inactive, Noting)
};

struct Blurred : Noting {
    void FixedUpdate() override { held += Input().Held(Key::D) ? 1 : 0; }
    int held = 0;
    TACTUS_STATE(Blurred, Noting, held)
};

struct Doomed : GameObject {
    struct Next : State<Doomed> {
        void Enter() override { Owner().GetScene<Noting>().Note("entered"); }
    };
    struct First : State<Doomed> {
        void FixedUpdate() override {
            ChangeTo<Next>();
            Owner().Destroy();
        }
    };
    void Start() override { mode.ChangeTo<First>(); }
    void FixedUpdate() override { mode.FixedUpdate(); }

    StateMachine<First, Next> mode{*this};
    TACTUS_STATE(Doomed, GameObject, mode)
};

struct DestroyedOwner : Noting {
    void Start() override { Spawn<Doomed>(); }
    TACTUS_STATE(DestroyedOwner, Noting)
};

struct LongSearch : Noting {
    void Start() override {
        for (int count = 0; count < 20; ++count) Spawn<Listener>();
        StartCoroutine([this]() -> Task {
            for (Listener& listener : FindAll<Listener>()) {
                listener.Destroy();
                co_await NextStep();
            }
        });
    }
    TACTUS_STATE(LongSearch, Noting)
};

/// The host of a simulation of its own.
struct InnerHold : Noting {
    void Start() override {
        Game game{"inner"};
        game.AddScene<Noting>("noting");
        SceneManager inner{game};
        inner.LoadScene("noting");
        PauseHold hold = inner.Time().Hold(Clock::Gameplay, "host");
        const Snapshot snapshot = inner.Save();
        hold.Release();
        inner.Restore(snapshot);
        steps = inner.Advance(1s).steps;
    }
    std::uint64_t steps = 0;
    TACTUS_STATE(InnerHold, Noting, steps)
};

struct Sliding : Noting {
    Sliding() {
        for (int press = 0; press < 3; ++press) slider.Handle(Event::Press(Key::Right));
    }
    Slider slider{.value = -0.3, .low = -0.3, .high = 1, .step = 0.1};
    TACTUS_STATE(Sliding, Noting, slider)
};

struct OneColumn : Noting {
    void Start() override { value = Table{"mass\n1,250\n", "table", {"mass"}}.Number(0, "mass"); }
    double value = 0;
    TACTUS_STATE(OneColumn, Noting, value)
};

struct Emoji : Noting {
    void Start() override {
        field.Handle(Event::Text("👩🏻\u200D❤\uFE0F\u200D💋\u200D👨🏿"));
        width = TextWidth("\U0001FAE9");
    }
    TextField field;
    int width = 0;
    TACTUS_STATE(Emoji, Noting, field, width)
};

inline Game MakeGame() {
    Game game{"rules"};
    game.AddScene<DelayFromTheCall>("delay-from-the-call");
    game.AddScene<LeftOverTime>("left-over-time");
    game.AddScene<WholeSteps>("whole-steps");
    game.AddScene<ClockChange>("clock-change");
    game.AddScene<Covered>("covered");
    game.AddScene<Inactive>("inactive");
    game.AddScene<Blurred>("blur");
    game.AddScene<DestroyedOwner>("destroyed-owner");
    game.AddScene<LongSearch>("long-search");
    game.AddScene<InnerHold>("inner-hold");
    game.AddScene<Sliding>("slider");
    game.AddScene<OneColumn>("one-column");
    game.AddScene<Emoji>("emoji");
    game.AddScene<Overlay>("overlay");
    game.AddObject<Listener>("listener");
    game.AddObject<Doomed>("doomed");
    return game;
}

}  // namespace rules_game
