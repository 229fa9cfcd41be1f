#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>

namespace scenes {
namespace {

using namespace tactus;

/// One of the four corners, and whoever plays from it.
struct Painter {
    /// 0 while nobody does.
    int player = 0;
    std::string name{};
    Point place{};
    Point heading{};
    /// Moves until the next splash.
    int refill = 0;
    int wins = 0;
};
BOOST_DESCRIBE_STRUCT(Painter, (), (player, name, place, heading, refill, wins))

/// Up to four players paint a floor. A key sets a heading, so that the game plays well over a slow connection.
class Arena : public GameScene {
    static constexpr int columns = 28, rows = 18, movesPerSecond = 10, refillMoves = 40, restMoves = 40;
    static constexpr std::array colors{palette::gold, palette::cyan, palette::red, palette::green};
    static constexpr std::array<const char*, 4> marks{"..", "//", "++", "~~"};
    static constexpr char bare = ' ', pillar = '#';

    static bool IsInside(Point place) { return Rect{0, 0, columns, rows}.Contains(place); }
    static std::size_t IndexOf(Point place) { return static_cast<unsigned>(place.y * columns + place.x); }
    static Point Corner(std::size_t seat) { return {seat % 2 == 0 ? 0 : columns - 1, seat % 3 == 0 ? 0 : rows - 1}; }
    static char PaintOf(std::size_t seat) { return static_cast<char>('1' + seat); }

    void Start() override {
        SetClock(Time().AddClock("arena", Hz(movesPerSecond)));
        roundMoves = std::max<int>(1, Param<std::uint16_t>("seconds", 45)) * movesPerSecond;
        BeginRound();
    }

    // Mirrored both ways, so that no corner is better.
    void BeginRound() {
        floor.assign(IndexOf({0, rows}), bare);
        for (int count = 0; count < 8; ++count) {
            const int x = Random().Int(2, columns / 2 - 1);
            const int y = Random().Int(2, rows / 2 - 1);
            for (const int column : {x, columns - 1 - x}) {
                for (const int row : {y, rows - 1 - y}) floor[IndexOf({column, row})] = pillar;
            }
        }
        for (std::size_t seat = 0; seat < painters.size(); ++seat) {
            painters[seat] = {painters[seat].player, painters[seat].name, Corner(seat), {}, 0, painters[seat].wins};
        }
        movesLeft = roundMoves;
    }

    void FixedUpdate() override {
        Input().UsesKeys({Key::Left, Key::Right, Key::Up, Key::Down, Key::Space});
        for (const Event& event : Input(anyPlayer).Events()) Handle(event);
        // On a server, no one player may stop the game for all.
        if (!online && PauseOnEscape()) return;
        if (std::ranges::none_of(painters, &Painter::player)) return;
        if (movesLeft > 0) MovePainters();
        if (--movesLeft == 0) EndRound();
        if (movesLeft == -restMoves) BeginRound();
    }

    void Handle(const Event& event) {
        online = online || event.kind == Event::Kind::Join;
        auto painter = std::ranges::find(painters, event.player, &Painter::player);
        if (painter == painters.end()) {
            painter = std::ranges::find(painters, 0, &Painter::player);
            const bool wantsIn = event.kind == Event::Kind::Join || event.kind == Event::Kind::Press;
            if (painter == painters.end() || !wantsIn) return;
            painter->player = event.player;
            painter->name = event.name.empty() ? fmt::format("player {}", event.player) : event.name;
        }
        const auto seat = static_cast<std::size_t>(painter - painters.begin());
        if (event.kind == Event::Kind::Leave) *painter = {.place = painter->place};
        if (event.kind != Event::Kind::Press) return;
        if (event.key == Key::Left || event.key == Key::A) painter->heading = {-1, 0};
        if (event.key == Key::Right || event.key == Key::D) painter->heading = {1, 0};
        if (event.key == Key::Up || event.key == Key::W) painter->heading = {0, -1};
        if (event.key == Key::Down || event.key == Key::S) painter->heading = {0, 1};
        if (event.key == Key::Space && painter->refill == 0 && movesLeft > 0) Splash(seat);
    }

    [[nodiscard]] bool IsFloor(Point place) const { return IsInside(place) && floor[IndexOf(place)] != pillar; }

    void Splash(std::size_t seat) {
        painters[seat].refill = refillMoves;
        for (int down = -2; down <= 2; ++down) {
            for (int across = -2; across <= 2; ++across) {
                const Point place{painters[seat].place.x + across, painters[seat].place.y + down};
                if (IsFloor(place) && std::abs(down * across) < 4) floor[IndexOf(place)] = PaintOf(seat);
            }
        }
    }

    // They take turns to move first.
    void MovePainters() {
        for (std::size_t turn = 0; turn < painters.size(); ++turn) {
            const std::size_t seat = (turn + static_cast<std::size_t>(movesLeft)) % painters.size();
            Painter& painter = painters[seat];
            if (painter.player == 0) continue;
            const Point next = painter.place + painter.heading;
            const auto blocks = [&](const Painter& other) { return other.player != 0 && other.place == next; };
            if (IsFloor(next) && std::ranges::none_of(painters, blocks)) painter.place = next;
            floor[IndexOf(painter.place)] = PaintOf(seat);
            painter.refill = std::max(0, painter.refill - 1);
        }
    }

    [[nodiscard]] std::ptrdiff_t Tiles(std::size_t seat) const { return std::ranges::count(floor, PaintOf(seat)); }

    void EndRound() {
        std::ptrdiff_t most = 0;
        Painter* winner = nullptr;
        for (std::size_t seat = 0; seat < painters.size(); ++seat) {
            if (painters[seat].player == 0 || Tiles(seat) < most) continue;
            winner = Tiles(seat) > most ? &painters[seat] : nullptr;
            most = Tiles(seat);
        }
        if (winner != nullptr) ++winner->wins;
        outcome = winner != nullptr ? winner->name + " wins the round" : "a draw";
        Emit("outcome", outcome);
    }

    void Render(Canvas& canvas) const override {
        const std::string status =
            fmt::format("{} s left", (std::max(movesLeft, 0) + movesPerSecond - 1) / movesPerSecond);
        Canvas body = DrawFrame(
            canvas, "Arena", status,
            {{"←↑↓→", "steer"}, {"space", "splash"}, online ? KeyHint{"ctrl-c", "leave"} : KeyHint{"esc", "pause"}});
        // On a narrow screen the scores go under the field.
        const bool isNarrow = body.Width() < 2 * columns + 14 && body.Height() >= rows + 6;
        const Rect whole = body.Bounds().Centered(2 * columns + (isNarrow ? 2 : 22), rows + (isNarrow ? 10 : 2));
        const Rect field{std::max(whole.x, 0), std::max(whole.y, 0), 2 * columns + 2, rows + 2};
        DrawPanel(body, field, {}, palette::faint);
        DrawFloor(body.Sub(field.Inset(1, 1)));
        DrawScores(body.Sub(isNarrow ? Rect{field.x + 1, field.y + field.height, 2 * columns, 8}
                                     : Rect{field.x + field.width + 1, field.y + 1, 19, rows}));
        const bool isEmpty = std::ranges::none_of(painters, &Painter::player);
        if (!isEmpty && movesLeft > 0) return;
        Canvas note = DrawPanel(body, field.Centered(44, 4), {}, palette::gold);
        note.Paragraph(note.Bounds(), isEmpty ? "Paint more of the floor than the others. Steer to join in." : outcome,
                       palette::text, Align::Center);
    }

    void DrawFloor(Canvas canvas) const {
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < columns; ++x) {
                const char tile = floor[IndexOf({x, y})];
                if (tile == pillar) canvas.Text(2 * x, y, "██", palette::muted);
                if (tile == pillar || tile == bare) continue;
                const auto seat = static_cast<std::size_t>(tile - PaintOf(0));
                canvas.Text(2 * x, y, marks[seat],
                            {Mix(palette::panel, colors[seat], 0.6), Mix(palette::panel, colors[seat], 0.35)});
            }
        }
        for (std::size_t seat = 0; seat < painters.size(); ++seat) {
            const Painter& painter = painters[seat];
            if (painter.player == 0) continue;
            canvas.Text(2 * painter.place.x, painter.place.y, fmt::format("{:P>2}", painter.player % 100),
                        Bold({palette::night, IsViewer(canvas, painter) ? palette::text : colors[seat]}));
        }
    }

    /// With nobody else here, there is no need to say which painter is the viewer's.
    [[nodiscard]] bool IsViewer(const Canvas& canvas, const Painter& painter) const {
        return painter.player != 0 && painter.player == canvas.Viewer() && Players().size() > 1;
    }

    void DrawScores(Canvas area) const {
        const int across = area.Width() < 2 * columns ? 1 : 2;
        for (std::size_t seat = 0; seat < painters.size(); ++seat) {
            const Painter& painter = painters[seat];
            const int place = static_cast<int>(seat), row = 4 * (place / across);
            Canvas canvas = area.Sub({place % across * columns, 0, area.Width() / across, area.Height()});
            canvas.Text(0, row,
                        fmt::format("{} {}{}", marks[seat], IsViewer(canvas, painter) ? "you: " : "",
                                    painter.player != 0 ? painter.name : "free"),
                        painter.player != 0 ? Bold(colors[seat]) : palette::faint);
            if (painter.player == 0) continue;
            canvas.Text(0, row + 1, fmt::format("{} tiles, {} won", Tiles(seat), painter.wins), palette::text);
            DrawBar(canvas, {canvas.Text(0, row + 2, "splash ", palette::muted), row + 2, 10, 1},
                    1 - static_cast<double>(painter.refill) / refillMoves, colors[seat], palette::faint);
        }
    }

    /// A character for each tile, row by row.
    std::string floor;
    std::array<Painter, 4> painters;
    int roundMoves = 0;
    /// Below 0 in the rest between rounds.
    int movesLeft = 0;
    std::string outcome;
    bool online = false;
    TACTUS_STATE(Arena, GameScene, floor, painters, roundMoves, movesLeft, outcome, online)
};

}  // namespace

void AddArena(Game& game) {
    game.AddScene<Arena>("arena");
    // It needs nobody to start, since a round waits for its first painter.
    game.SetPlayers(0, 4, {"arena"});
    game.DescribeScene("arena", "Paint more of the floor than the others, with two to four players", "Arena");
}

}  // namespace scenes
