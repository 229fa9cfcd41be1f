#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>
#include <tactus/tactus.hpp>

namespace scenes {
namespace {

using namespace tactus;

struct Pickup : GameObject {
    Pickup() = default;
    explicit Pickup(const Vector2d& at) : at(at) {}

    Vector2d at;
    TACTUS_STATE(Pickup, GameObject, at)
};

struct TagRunner {
    Vector2d at{};
    int points = 0;
    /// Whoever is it picks nothing up.
    bool it = false;
    /// The seconds since the last dash began.
    double sinceDash = 100;
};
BOOST_DESCRIBE_STRUCT(TagRunner, (), (at, points, it, sinceDash))

/// Two players gather coins on a square field, but not the one who is it, until they have tagged the other. A runner
/// whose player is not here is steered by the game.
class Tag : public GameScene {
    static constexpr double speed = 6, chaserSpeed = 7, dashSpeed = 14, dashSeconds = 0.25, dashEvery = 2;
    static constexpr double reach = 0.9, graceSeconds = 1;
    static constexpr std::size_t mostPickups = 5;
    static constexpr std::array runnerColors{palette::cyan, palette::green};

    void Start() override {
        size = Param("size", 16.0);
        secondsLeft = Param("seconds", 30.0);
        if (!(size >= 4 && size <= 1000)) throw InputError("the parameter size must be from 4 to 1000");
        runners[0].at = {size / 4, size / 2};
        runners[1].at = {3 * size / 4, size / 2};
        runners[Random().Int(0, 1) == 0 ? 0 : 1].it = true;
        for (std::size_t count = 0; count < 3; ++count) DropPickup();
    }

    void DropPickup() {
        const double x = Random().Real(0, size);
        Spawn<Pickup>(Vector2d{x, Random().Real(0, size)});
    }

    void FixedUpdate() override {
        if (Players().size() < 2 && PauseOnEscape()) return;
        if (over) {
            if (Input(anyPlayer).Pressed(Key::Enter)) LoadScene<Tag>({{"size", size}});
            return;
        }
        // Both steer by the same state, so that neither seat is the better.
        const std::array headings{HeadingOf(1), HeadingOf(2)};
        for (std::size_t seat = 0; seat < runners.size(); ++seat)
            Move(runners[seat], headings[seat], static_cast<int>(seat) + 1);
        grace = std::max(grace - Dt(), 0.0);
        if (grace == 0 && (runners[0].at - runners[1].at).norm() < reach) {
            std::swap(runners[0].it, runners[1].it);
            grace = graceSeconds;
        }
        Gather(runners[runners[0].it ? 1 : 0]);
        secondsLeft -= Dt();
        over = secondsLeft < Dt() / 2;
        Always(runners[0].it != runners[1].it, "one runner is it");
    }

    [[nodiscard]] bool IsHere(int player) const {
        return std::ranges::count(Players(), player, &PlayerInfo::number) > 0;
    }

    /// Of length 1 at most.
    Vector2d HeadingOf(int player) {
        Vector2d heading = Vector2d::Zero();
        if (IsHere(player)) {
            const InputReader input = Input(player);
            heading = {input.Control("x") + input.Held(Key::Right) - input.Held(Key::Left),
                       input.Control("y") + input.Held(Key::Down) - input.Held(Key::Up)};
        } else {
            const TagRunner& own = runners[player == 1 ? 0 : 1];
            const auto oldest = FindAll<Pickup>();
            if (own.it || oldest.begin() != oldest.end())
                heading = (own.it ? runners[player == 1 ? 1 : 0].at : (*oldest.begin()).at) - own.at;
            return 0.7 * heading / std::max(heading.norm(), 1.0);
        }
        return heading / std::max(heading.norm(), 1.0);
    }

    void Move(TagRunner& runner, const Vector2d& heading, int player) {
        runner.sinceDash += Dt();
        if (Input(player).Held(Key::Space) && runner.sinceDash >= dashEvery) runner.sinceDash = 0;
        // Whoever has just been tagged waits, so that the other can get away.
        if (runner.it && grace > 0) return;
        const double pace = runner.sinceDash < dashSeconds ? dashSpeed : runner.it ? chaserSpeed : speed;
        runner.at = (runner.at + heading * pace * Dt()).cwiseMax(0.0).cwiseMin(size);
    }

    void Gather(TagRunner& runner) {
        std::size_t left = 0;
        for (Pickup& pickup : FindAll<Pickup>()) {
            const bool isTaken = (pickup.at - runner.at).norm() < reach;
            isTaken ? pickup.Destroy() : void(++left);
            runner.points += isTaken ? 1 : 0;
        }
        if (left < mostPickups && Random().Real(0, 1) < 1.5 * Dt()) DropPickup();
    }

    void Render(Canvas& canvas) const override {
        const std::string status = fmt::format("{} : {}   {:.0f} s left", runners[0].points, runners[1].points,
                                               std::ceil(std::max(secondsLeft - 0.01, 0.0)));
        Canvas body = DrawFrame(canvas, "Tag", status,
                                {{"←↑↓→", "run"},
                                 {"space", "dash"},
                                 Players().size() > 1 ? KeyHint{"ctrl-c", "leave"} : KeyHint{"esc", "pause"}});
        const int rows = std::max(std::min(body.Height() - 2, body.Width() / 2 - 1), 1);
        const Rect field = body.Bounds().Centered(2 * rows + 2, rows + 2);
        DrawPanel(body, field, {}, palette::faint);
        const auto draw = [&](const Vector2d& at, std::string_view text, Style style) {
            body.Text(field.x + 1 + static_cast<int>(std::lround(at.x() / size * (2 * rows - 2))),
                      field.y + 1 + static_cast<int>(std::lround(at.y() / size * (rows - 1))), text, style);
        };
        for (const Pickup& pickup : FindAll<Pickup>()) draw(pickup.at, "()", {palette::gold, palette::panel});
        for (std::size_t seat = 0; seat < runners.size(); ++seat) {
            const bool isViewer = std::cmp_equal(seat + 1, canvas.Viewer());
            draw(runners[seat].at, isViewer ? "me" : fmt::format("P{}", seat + 1),
                 Bold({palette::night, runners[seat].it ? palette::red : runnerColors[seat]}));
        }
        body.Text(body.Width() / 2, field.y, ' ' + Advice(canvas.Viewer()) + ' ', palette::text, Align::Center);
    }

    [[nodiscard]] std::string Advice(int viewer) const {
        const int lead = runners[0].points - runners[1].points, chaser = runners[0].it ? 1 : 2;
        if (over)
            return (lead == 0 ? "A draw" : fmt::format("Player {} wins", lead > 0 ? 1 : 2)) + ". Enter plays again";
        if (viewer != 1 && viewer != 2) return fmt::format("Player {} is it", chaser);
        return viewer == chaser ? "You are it: tag the other" : "Gather coins, and keep away";
    }

    std::array<TagRunner, 2> runners;
    double size = 0, secondsLeft = 0;
    /// The seconds until there can be another tag.
    double grace = 0;
    bool over = false;
    TACTUS_STATE(Tag, GameScene, runners, size, secondsLeft, grace, over)
};

}  // namespace

void AddTag(Game& game) {
    game.AddScene<Tag>("tag");
    game.AddObject<Pickup>("pickup");
    game.AddControl("x", -1, 1);
    game.AddControl("y", -1, 1);
    game.SetPlayers(2, 2, {"tag"});
    game.DescribeScene("tag", "Gather coins unless you are it, against a friend or a trained agent", "Tag");
}

}  // namespace scenes
