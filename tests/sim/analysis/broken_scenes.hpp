#pragma once

#include <cmath>
#include <csignal>
#include <ctime>
#include <thread>

#include <tactus/canvas/canvas.hpp>
#include <tactus/core/duration.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/state_machine.hpp>

// Scenes with one deliberate fault each, to show that the tools can find it.
namespace tactus::test::broken {

/// Has no fault. It counts its steps, and the presses of Space.
class Sound : public Scene {
protected:
    void Start() override { spots.resize(4); }
    void FixedUpdate() override {
        ++steps;
        if (Input().Pressed(Key::Space)) ++spots[3].x;
        level += Random().Real();
    }

    int steps = 0;
    double level = 0;
    std::vector<Point> spots;
    TACTUS_STATE(Sound, Scene, steps, level, spots)
};

/// Fails once J, 7 and F5 have been pressed with no other key between: by the signal in `signal`, or else by throwing.
/// With `decoy`, K throws too unless L has been pressed.
class Lock : public Scene {
    void Start() override { signal = Param("signal", 0); }
    void FixedUpdate() override {
        constexpr std::array code{Key::J, Key::Digit7, Key::F5};
        if (Param("decoy", false) && !armed && Input().Pressed(Key::K)) throw Error("a decoy");
        armed = armed || Input().Pressed(Key::L);
        const auto isPress = [](const Event& event) { return event.kind == Event::Kind::Press; };
        if (Input().Pressed(code.at(progress))) {
            ++progress;
        } else if (std::ranges::any_of(Input().Events(), isPress)) {
            progress = Input().Pressed(code[0]) ? 1 : 0;
        }
        if (progress < code.size()) return;
        if (signal != 0) std::raise(signal);
        throw std::out_of_range("opened at tick " + std::to_string(Time().Ticks(GetClock())));
    }

    std::size_t progress = 0;
    int signal = 0;
    bool armed = false;
    TACTUS_STATE(Lock, Scene, progress, signal, armed)
};

class BadDrawing : public Sound {
    void Render(Canvas& /*canvas*/) const override {
        if (spots[3].x == 2) throw std::runtime_error("cannot draw two");
    }
    TACTUS_STATE(BadDrawing, Sound)
};

class Forgetful : public Sound {
    void FixedUpdate() override {
        if (++cooldown < 70) return;
        cooldown = 0;
        ++shots;
    }
    int cooldown = 0, shots = 0;
    TACTUS_STATE(Forgetful, Sound, shots)
};

/// What it forgets lies behind a pointer, where only a restore can show it.
class Hiding : public Sound {
    void FixedUpdate() override {
        if (++*cooldown < 70) return;
        *cooldown = 0;
        ++shots;
    }

    std::unique_ptr<int> cooldown = std::make_unique<int>();
    int shots = 0;
    TACTUS_STATE(Hiding, Sound, shots)
};

/// Has the fault that its parameter names, from its seventh step on.
struct Careless : Sound {
    struct Waiting : State<Careless> {
        void FixedUpdate() override { ++waited; }
        int waited = 0;
    };

    [[nodiscard]] bool Has(const char* fault) const { return Param("fault", "") == fault && steps >= 7; }

    void Awake() override { tiles.assign(3, "#####"); }
    void Start() override {
        if (Param("blinks", false)) Every(500ms, [] {});
    }
    void FixedUpdate() override {
        ++steps;
        if (Has("member")) speed += 1;
        if (Has("brief")) isGrounded = steps != 7;
        if (Has("state") && !mode.Is<Waiting>()) mode.ChangeTo<Waiting>();
        mode.FixedUpdate();
        if (Has("door")) tiles[1][2] = '.';
        if (Has("libm")) level = std::sin(level + 1) + std::pow(level + 2, 0.3);
        if (Has("thread")) std::thread{[this] { level = std::exp(level - 1); }}.join();
        if (Has("assert")) Assert();
        if (Has("slow")) {
            Time().SetTimeScale(Clock::Gameplay, 0.5);
            LoadScene("sound");
        }
    }
    void Render(Canvas& canvas) const override { canvas.Text(int(9 * std::cos(level)) + 9, 0, tiles[1]); }
    void Assert() const;

    StateMachine<Waiting> mode{*this};
    bool isGrounded = true;
    double speed = 0;
    int last = 0;
    std::vector<std::string> tiles;
    TACTUS_STATE(Careless, Sound, mode, last)
};

class Counting : public Sound {
    void FixedUpdate() override {
        static int everMade = 0;
        if (++steps == 10) serial = ++everMade;
    }
    int serial = 0;
    TACTUS_STATE(Counting, Sound, serial)
};

/// Reads the wall clock in whole seconds, which two runs side by side agree on.
class Dated : public Sound {
    void Start() override { stamp = std::time(nullptr); }
    void FixedUpdate() override {}
    std::int64_t stamp = 0;
    TACTUS_STATE(Dated, Sound, stamp)
};

class Addressed : public Sound {
    void Start() override { key = reinterpret_cast<std::uintptr_t>(this); }
    void FixedUpdate() override {}
    std::uint64_t key = 0;
    TACTUS_STATE(Addressed, Sound, key)
};

class Stateless : public Sound {};

class Meddling : public Sound {
    void Render(Canvas& /*canvas*/) const override { ++drawn; }
    void FixedUpdate() override { level = drawn; }
    mutable int drawn = 0;
    TACTUS_STATE(Meddling, Sound)
};

/// Has only faults that do not fail a check.
class Untidy : public Sound {
    void Start() override {
        Sound::Start();
        After(1s, [this] {
            Time().Pause(Clock::Background);
            LoadScene("sound");
        });
    }
    void Update() override { level += 1; }
    TACTUS_STATE(Untidy, Sound)
};

/// Hangs in the callback that its parameter names.
struct Hanging : Sound {
    void HangIn(const char* callback) const {
        while (Param("in", "") == callback) std::this_thread::sleep_for(1h);
    }
    void Awake() override {
        if (Time().Ticks(GetClock()) > 0) HangIn("restore");
    }
    void Start() override {
        Sound::Start();
        HangIn("start");
    }
    void Render(Canvas& /*canvas*/) const override { HangIn("render"); }
    TACTUS_STATE(Hanging, Sound)
};

/// Its Awake appends to a vector, which its steps read if asked to.
struct Piling : Sound {
    void Awake() override { pile.push_back(1); }
    void FixedUpdate() override { level = static_cast<double>(Param("reads", false) ? pile.size() : 0); }
    std::vector<int> pile;
    TACTUS_STATE(Piling, Sound)
};

struct Healing : Sound {
    void Awake() override { health = 100; }
    void FixedUpdate() override { health -= 6; }
    int health = 0;
    TACTUS_STATE(Healing, Sound, health)
};

struct Brief : Sound {
    void FixedUpdate() override { Quit(); }
    TACTUS_STATE(Brief, Sound)
};

#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <cassert>
inline void Careless::Assert() const { assert(steps < 7); }
#pragma pop_macro("NDEBUG")
#include <cassert>

inline Game MakeBrokenGame() {
    Game game{"broken"};
    game.SetRate(Clock::Gameplay, Hz(50));
    game.AddScene<Sound>("sound");
    game.AddScene<Lock>("lock");
    game.AddScene<BadDrawing>("bad-drawing");
    game.AddScene<Forgetful>("forgetful");
    game.AddScene<Hiding>("hiding");
    game.AddScene<Careless>("careless");
    game.AddScene<Counting>("counting");
    game.AddScene<Dated>("dated");
    game.AddScene<Addressed>("addressed");
    game.AddScene<Stateless>("stateless");
    game.AddScene<Meddling>("meddling");
    game.AddScene<Untidy>("untidy");
    game.AddScene<Hanging>("hanging");
    game.AddScene<Piling>("piling");
    game.AddScene<Healing>("healing");
    game.AddScene<Brief>("brief");
    return game;
}

}  // namespace tactus::test::broken
