#include <algorithm>

#include <fmt/format.h>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>
#include <scenes/orbits/chart.hpp>

namespace scenes {
namespace {

using namespace tactus;

/// The outer planets of the Computer Language Benchmarks Game's n-body problem.
constexpr const char* outerPlanets =
#include "orbits/bodies.csv.inc"
    ;

/// Holds the chart apart from the scene, whose fields are then few enough to print.
struct History : GameObject {
    Chart chart;
    TACTUS_STATE(History, GameObject, chart)
};

/// A year passes in each second of its clock.
class Orbits : public GameScene {
    void Start() override {
        SetClock(Time().AddClock("orbits", Hz(100)));
        const Table table{Asset("bodies"), AssetSource("bodies"), {"name", "x", "y", "z", "vx", "vy", "vz", "mass"}};
        for (const std::string& warning : table.Warnings()) Emit("warning", warning);
        bodies = ReadBodies(table, AssetSource("bodies"));
        if (const std::string warning = FindWrongUnit(table); !warning.empty()) Emit("warning", warning);
        if (const auto heaviest = std::ranges::max_element(bodies, {}, &Body::mass); heaviest != bodies.begin()) {
            Emit("warning",
                 fmt::format("{}: the velocity of \"{}\" is replaced, because the first body is given the one that "
                             "leaves the whole with no momentum; put the heaviest, \"{}\", first",
                             AssetSource("bodies"), bodies.front().name, heaviest->name));
        }
        energy = TotalEnergy(bodies);
        history = Spawn<History>();
        history->SetActive(false);
        history->chart.Add(bodies, energy);
    }

    void FixedUpdate() override {
        MoveBodies(bodies, Dt());
        energy = TotalEnergy(bodies);
        yearsUncharted += Dt();
        if (yearsUncharted < 0.4) return;
        yearsUncharted = 0;
        history->chart.Add(bodies, energy);
    }

    // On the UI clock, which runs while the planets are paused.
    void OnStep(Clock clock) override {
        if (clock == Clock::Background)
            Input().UsesKeys({Key::Up, Key::Down, Key::Equal, Key::Minus, Key::Space, Key::Q, Key::Escape});
        if (clock != Clock::UI) return;
        const InputReader input = Input();
        if (input.Events().empty()) return;

        const double scale = Time().GetTimeScale(GetClock());
        if (input.Pressed(Key::Up)) Time().SetTimeScale(GetClock(), std::min(scale * 2, 512.0));
        if (input.Pressed(Key::Down)) Time().SetTimeScale(GetClock(), std::max(scale / 2, 1 / 64.0));
        const int closer = (input.Pressed(Key::Equal) ? 1 : 0) - (input.Pressed(Key::Minus) ? 1 : 0) - input.Wheel();
        zoom = std::clamp(zoom + closer, -12, 20);
        if (input.Pressed(Key::Space)) pause = pause ? PauseHold{} : Time().Hold(GetClock(), "the space key");
        if (input.Pressed(Key::Q)) Quit();
        PauseOnEscape();
    }

    void Render(Canvas& canvas) const override {
        const std::string status = fmt::format("year {:.2f}   energy {:.9f}   speed {}×{}", Time().Time(GetClock()),
                                               energy, Time().GetTimeScale(GetClock()), pause ? "   paused" : "");
        Canvas body = DrawFrame(canvas, "Orbits", status,
                                {{"↑↓", "speed"}, {"+ -", "zoom"}, {"space", "hold"}, {"q", "quit"}, {"esc", "pause"}});
        const int side = std::clamp(body.Width() / 3, 0, 44);
        const double reach = 32 * Pow(2, -zoom / 2.0);
        Canvas sky = body.Sub({0, 0, body.Width() - side, body.Height()});
        history->chart.DrawSky(sky, bodies, reach);
        sky.Text(1, sky.Height() - 1, fmt::format("{:.3g} AU from top to bottom", 2 * reach), palette::muted);

        const int upper = body.Height() / 2;
        Canvas list = DrawPanel(body, {sky.Width(), 0, side, upper}, "Distance");
        for (int y = 0; const Body& one : bodies) {
            list.Text(0, y, one.name, palette::text);
            list.Text(list.Width() - 1, y++, fmt::format(" {:.4g} AU", (one.position - bodies[0].position).norm()),
                      palette::muted, Align::Right);
        }
        history->chart.DrawErrors(body, {sky.Width(), upper, side, body.Height() - upper});
    }

    std::vector<Body> bodies;
    double energy = 0;
    PauseHold pause;
    /// In half octaves.
    int zoom = 0;
    double yearsUncharted = 0;
    Handle<History> history;
    TACTUS_STATE(Orbits, GameScene, bodies, energy, pause, zoom, yearsUncharted, history)
};

}  // namespace

void AddOrbits(Game& game) {
    game.AddScene<Orbits>("orbits");
    game.AddObject<History>("orbits-history");
    game.DescribeScene("orbits", "The Sun and the outer planets, on a 100 Hz clock of their own", "Orbits");
    game.AddAsset("bodies", outerPlanets);
}

}  // namespace scenes
