#include <fmt/format.h>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>
#include <scenes/shooter/view.hpp>

namespace scenes::shooter {

using namespace tactus;

namespace {

constexpr const char* firstStage =
#include "shooter/stage.csv.inc"
    ;

enum class Outcome : std::uint8_t { Playing, Won, Lost };
BOOST_DESCRIBE_ENUM(Outcome, Playing, Won, Lost)

/// The ship is on Gameplay and the enemies on a child of it; the HUD is on UI and the stars on Background.
class Shooter : public GameScene {
public:
    explicit Shooter(std::shared_ptr<StageCache> stages) : stages(std::move(stages)) {}

private:
    static constexpr double slowedScale = 0.35, entranceScale = 0.3;
    static constexpr int hudWidth = 20;

    void Awake() override {
        const auto read = stages->Read(Asset("stage"), AssetSource("stage"));
        stage = read->stage;
        warnings = read->warnings;
    }

    void Start() override {
        for (const std::string& warning : warnings) Emit("warning", warning);
        enemyClock = Time().AddClock("enemies", Hz(60), Clock::Gameplay);
        ship.lives = Param("lives", ship.lives);
        if (ship.lives < 1) throw InputError("the parameter \"lives\" must be at least 1");
    }

    void Stop() override { Time().SetTimeScale(Clock::Gameplay, 1); }

    void OnStep(Clock clock) override {
        if (clock == Clock::UI) StepHud();
        if (clock == enemyClock && fleet.Step(stage, Time().DeltaTime(clock), ship.position)) {
            Time().SetTimeScale(Clock::Gameplay, entranceScale);
            bossEntrance = Timer{3s};
        }
    }

    void FixedUpdate() override {
        const bool wasSlowed = IsSlowed();
        ship.Fly(outcome == Outcome::Lost ? Vector2d::Zero() : Steering(), Dt(), Elapsed());
        if (outcome == Outcome::Playing) {
            if (Input().Pressed(Key::Space)) ship.firing = !ship.firing;
            ship.Meet(stage, fleet);
            if (ship.lives == 0 || fleet.IsOver(stage)) End(ship.lives > 0 ? Outcome::Won : Outcome::Lost);
        }
        if (IsSlowed() != wasSlowed) Time().SetTimeScale(enemyClock, IsSlowed() ? slowedScale : 1);
    }

    void End(Outcome result) {
        outcome = result;
        ship.firing = false;
        ship.shots.clear();
        ship.shield = {};
        fleet.bullets.clear();
    }

    void StepHud() {
        if (bossEntrance.Advance(Time().DeltaTime(Clock::UI) * 1s) > 0) Time().SetTimeScale(Clock::Gameplay, 1);
        shownScore += (ship.score - shownScore + 3) / 4;
        if (Input().Pressed(Key::P)) showPaths = !showPaths;
        if (outcome != Outcome::Playing && Input().Pressed(Key::Enter)) LoadScene<Shooter>();
        PauseOnEscape();
    }

    [[nodiscard]] bool IsSlowed() const { return !ship.slow.IsDone(); }

    [[nodiscard]] Vector2d Steering() const {
        const Point way = steering.Held(Input());
        return Vector2i{way.x, way.y}.cast<double>();
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(canvas, "Shooter", "",
                                {{"←↑↓→", "fly"},
                                 {"space", ship.firing ? "hold fire" : "open fire"},
                                 {"p", showPaths ? "hide paths" : "show paths"},
                                 {"esc", "pause"}});
        const Size size = FieldView::Fit(body.Width() - hudWidth, body.Height());
        const Rect area = body.Bounds().Centered(size.width + hudWidth, size.height);
        body.Clear({palette::text, Mix(palette::night, palette::panel, 0.5)});

        Canvas field = body.Sub({area.x, area.y, size.width, size.height});
        field.Clear({palette::text, palette::night});
        FieldView view{field};
        view.DrawSky(Time().Time(Clock::Background));
        if (showPaths) view.DrawPaths(stage, fleet);
        view.DrawFleet(stage, fleet, IsSlowed());
        view.DrawShip(ship);
        DrawNotice(field);

        Canvas hud = DrawPanel(body, {area.x + size.width, area.y, hudWidth, size.height}, {}, palette::faint);
        DrawProgress(hud);
        DrawClocks(hud);
    }

    void DrawNotice(Canvas& field) const {
        const int x = field.Width() / 2;
        const int y = field.Height() / 2 - 2;
        if (outcome != Outcome::Playing) {
            const bool won = outcome == Outcome::Won;
            field.Fade(field.Bounds(), palette::night, 0.5);
            field.Fill({0, y - 2, field.Width(), 8}, " ", {palette::text, palette::panel});
            DrawBanner(field, x, y - 1, won ? "VICTORY" : "GAME OVER", won ? palette::green : palette::orange,
                       won ? palette::cyan : palette::red);
            field.Text(x, y + 3, fmt::format("{} points", ship.score), Bold(palette::gold), Align::Center);
            field.Text(x, y + 4, "enter to play again", palette::muted, Align::Center);
        } else if (!bossEntrance.IsDone()) {
            const Color color = bossEntrance.Remaining() / 250ms % 2 == 0 ? palette::red : palette::gold;
            DrawBanner(field, x, y + 1, "WARNING", color, color);
        }
    }

    void DrawProgress(Canvas& hud) const {
        const int right = hud.Width() - 1;
        const auto gauge = [&](int y, std::string_view label, double fraction, Color color) {
            hud.Text(0, y, label, palette::muted);
            DrawBar(hud, {0, y + 1, hud.Width(), 1}, fraction, color, palette::faint);
        };
        hud.Text(0, 0, "Score", palette::muted);
        hud.Text(right, 0, std::to_string(shownScore), Bold(palette::gold), Align::Right);
        hud.Text(0, 1, "Lives", palette::muted);
        std::string hearts;
        for (int life = 0; life < std::min(ship.lives, 5); ++life) hearts += " ♥";
        hud.Text(right, 1, ship.lives > 5 ? fmt::format("♥ {}", ship.lives) : hearts, palette::red, Align::Right);

        gauge(3, "Stage", fleet.time * scrollSpeed / std::max(stage.back().at, 1.0), palette::green);
        gauge(6, "Slow", 1 - ship.slow.Progress(), palette::blue);
        for (const Enemy& enemy : fleet.enemies) {
            if (stage.at(enemy.row).kind != Kind::Boss) continue;
            gauge(9, "Boss", 1.0 * enemy.health / TraitsOf(Kind::Boss).health, palette::red);
        }
    }

    /// Each with a wheel that turns at its pace.
    void DrawClocks(Canvas& hud) const {
        constexpr std::array wheel{"⠋", "⠙", "⠸", "⢰", "⣠", "⣄", "⡆", "⠇"};
        int y = std::max(hud.Height() - 5, 12);
        hud.Text(0, y, "Clocks", palette::muted);
        for (const auto& [name, clock] : {std::pair{"ship", Clock::Gameplay},
                                          {"enemies", enemyClock},
                                          {"HUD", Clock::UI},
                                          {"stars", Clock::Background}}) {
            const double parent = clock == enemyClock ? Time().GetTimeScale(Clock::Gameplay) : 1;
            const double scale = Time().GetTimeScale(clock) * parent;
            const Color color = scale == 1 ? palette::text : palette::orange;
            hud.Text(0, ++y, wheel.at(static_cast<std::size_t>(Time().Time(clock) * 10) % wheel.size()), palette::cyan);
            hud.Text(2, y, name, color);
            hud.Text(hud.Width() - 1, y, fmt::format("{:.2f}×", scale), color, Align::Right);
        }
    }

    const Axis steering;
    std::shared_ptr<StageCache> stages;
    // Derived from the asset, so that a long stage adds nothing to a hash or a snapshot.
    Stage stage;
    std::vector<std::string> warnings;

    Outcome outcome = Outcome::Playing;
    Ship ship;
    Fleet fleet;
    Clock enemyClock;
    Timer bossEntrance;
    int shownScore = 0;
    bool showPaths = false;
    TACTUS_STATE(Shooter, GameScene, outcome, ship, fleet, enemyClock, bossEntrance, shownScore, showPaths)
};

}  // namespace
}  // namespace scenes::shooter

void scenes::AddShooter(tactus::Game& game) {
    game.AddScene<shooter::Shooter>("shooter", std::make_shared<shooter::StageCache>());
    game.DescribeScene("shooter", "Fly up a stage read from a file, slow the enemies' clock, and beat the boss",
                       "Shooter");
    game.AddAsset("stage", shooter::firstStage);
}
