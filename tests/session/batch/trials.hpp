#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <stdexcept>
#include <vector>

#include <tactus/tactus.hpp>

// Scenes for the tests of the batch and of the Python module.
namespace tactus::test::trials {

/// Counts its steps, and at the goal ends in the way that a parameter says.
struct Counter : Scene {
    void Start() override {
        if (const std::uint32_t hertz = Param("hertz", 0U); hertz > 0) SetClock(Time().AddClock("own", Hz(hertz)));
        goal = Param("goal", 3);
        luck = Random().Real();
        if (goal == 0) goal = Random().Int(1, 9);
        if (luck < Param("bad_start", 0.0)) throw std::runtime_error("a bad start");
    }

    void FixedUpdate() override {
        ++count;
        points += count;
        push = Input().Control("push");
        lean = Input().Control("lean");
        left = Input().Held(Key::Left);
        up = Input().Held(Key::Up);
        presses += Input().Pressed(Key::Left) ? 1 : 0;
        luck += Random().Real() * (push + (left ? 1 : 0));
        if (Input().Pressed(Key::X)) throw std::runtime_error("x was pressed");
        if (Input().Pressed(Key::Y)) throw InputError("y is not allowed");
        if (count != goal) return;
        const std::string ending = Param("ending", "done");
        done = ending == "done";
        if (ending == "quit") Quit();
        if (ending == "load") LoadScene("zoo");
        if (ending == "again") LoadScene("counter");
        if (ending == "push") PushScene("zoo");
        if (ending == "pause") Time().Pause(GetClock());
    }

    void Update() override { ++frames; }

    void Render(Canvas& canvas) const override {
        canvas.Text(0, 0, "count " + std::to_string(count));
        canvas.Text(0, 1, "▀⠁", Style{Color{0xff0000}, Color{0x0000ff}});
    }

    int count = 0, goal = 0, presses = 0, frames = 0;
    double points = 100, push = 0, lean = 0, luck = 0;
    bool left = false, up = false, done = false;
    TACTUS_STATE(Counter, Scene, count, goal, presses, frames, points, push, lean, luck, left, up, done)
};

enum class Mood : std::uint8_t { Calm, Cross };
BOOST_DESCRIBE_ENUM(Mood, Calm, Cross)

struct Body {
    Vector2d position;
    float mass = 0;
    bool isFixed = false;
};
BOOST_DESCRIBE_STRUCT(Body, (), (position, mass, isFixed))

struct Region {
    std::string name;
    std::vector<std::int16_t> heights;
    int size = 0;
};
BOOST_DESCRIBE_STRUCT(Region, (), (name, heights, size))

struct Bee : GameObject {
    explicit Bee(int load = 0) : load(load) { transform.position = {load * 1.0, 2, 3}; }

    int load;
    Region home{"hive", {1}, 5};
    TACTUS_STATE(Bee, GameObject, load, home)
};

struct Purse : Service {
    int gold = 7;
    TACTUS_STATE(Purse, Service, gold)
};

/// Has a field of every kind. Each step lengthens `trail`, and the second destroys the bees.
struct Zoo : Scene {
    void Start() override {
        for (const int load : {10, 20}) Spawn<Bee>(load);
        Services().Resolve<Purse>().gold = 8;
        cloud.resize(Param("cloud", 0U), 0.5);
        flock.resize(Param("cloud", 0U) / 2);
        grid << 1, 2, 3, 4, 5, 6;
        row << 0.5, 1.5;
        if (Param("named", false)) region.name = Asset("name");
    }

    void FixedUpdate() override {
        trail.push_back(static_cast<std::uint8_t>(trail.size()));
        if (trail.size() != 3) return;
        for (Bee& bee : FindAll<Bee>()) bee.Destroy();
        noBees = true;
    }

    std::vector<Body> bodies{{{1, 2}, 3, false}, {{4, 5}, 6, true}}, flock;
    std::deque<Body> queue{{{1, 2}}, {{4, 5}}, {{7, 8}}};
    std::vector<double> cloud;
    std::vector<std::uint8_t> trail{0};
    std::vector<bool> flags{true, false};
    std::array<std::array<int, 3>, 2> board{{{1, 2, 3}, {4, 5, -6}}};
    std::vector<std::vector<int>> ragged{{1}, {2, 3}};
    Eigen::MatrixXd grid{2, 3};
    Eigen::VectorXf row{2};
    std::pair<int, double> pair{1, 2.5};
    std::map<std::string, int> stock{{"nails", 3}, {"a.b", 4}};
    std::optional<double> some = 1.5, none;
    Region region{"north", {-1, 2}, 9};
    Mood mood = Mood::Cross;
    std::uint64_t huge = ~std::uint64_t{0};
    bool noBees = false;
    TACTUS_STATE(Zoo, Scene, bodies, flock, queue, cloud, trail, flags, board, ragged, grid, row, pair, stock, some,
                 none, region, mood, huge, noBees)
};

/// Earns 1 in each step, and in its third loses 100 and is destroyed.
struct Ship : GameObject {
    void FixedUpdate() override {
        if (++age == 3) Destroy();
        reward = age == 3 ? -100 : 1;
        points += reward;
    }

    int age = 0, reward = 0, points = 10;
    TACTUS_STATE(Ship, GameObject, age, reward, points)
};

/// Replaces its ship. In its second step it does what its parameter says.
struct Harbour : Scene {
    void Start() override {
        Spawn<Ship>();
        if (Param("then", "") == "opens") PushScene("banner");
    }
    void FixedUpdate() override {
        if (!Find<Ship>()) Spawn<Ship>();
        if (++steps != 2) return;
        const std::string then = Param("then", "");
        if (then == "banner") PushScene("banner");
        if (then == "nan") level = std::numeric_limits<double>::quiet_NaN();
        if (then == "huge") level = 1e300;
        if (then == "hold") hold = Time().Hold(Clock::Gameplay, "hit"), release.After(100ms);
    }
    void Update() override { ++frames; }

    int steps = 0, frames = 0;
    double level = 0;
    PauseHold hold;
    Alarm<> release{*this, [this] { hold = {}; }, Clock::UI};
    TACTUS_STATE(Harbour, Scene, steps, frames, level, hold, release)
};

struct Banner : Scene {
    void Start() override {}
    void FixedUpdate() override {
        if (++shown == 3) PopScene();
    }

    int shown = 0;
    TACTUS_STATE(Banner, Scene, shown)
};

inline Game MakeGame() {
    Game game{"trials"};
    game.AddScene<Counter>("counter");
    game.AddScene<Zoo>("zoo");
    game.AddScene<Harbour>("harbour");
    game.AddScene<Banner>("banner");
    game.AddObject<Ship>("ship");
    game.AddObject<Bee>("bee");
    game.AddService<Purse>("purse");
    game.AddControl("push", -1, 1);
    game.AddControl("lean", 2, 5);
    return game;
}

}  // namespace tactus::test::trials
