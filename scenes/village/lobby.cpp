#include <scenes/village/art.hpp>
#include <scenes/village/map.hpp>
#include <scenes/village/village_scene.hpp>

namespace village {
namespace {

using namespace tactus;
using namespace scenes;

constexpr const char* firstMap =
#include "village/map.txt.inc"
    ;

constexpr std::array gossip{
    "The inn, under the II sign, heals you and saves the game. The monsters are back by morning.",
    "A stick will not do out there. The store is under the $$ sign.",
    "In my day we wore chain mail. Nothing less turns a dragon's claw.",
    "The road runs east to the keep. Begin with the slimes.",
    "The skeletons guard a blade that shines like the moon.",
};

class Lobby : public VillageScene {
    void Awake() override {
        VillageScene::Awake();
        map = Map{Asset("map"), AssetSource("map")};
    }

    void Start() override {
        if (!hero->place && RunningEdition() >= 3) NameNewHero();
        if (!hero->place) words = "Walk into people, doors and monsters. The keep is to the east.";
        if (!hero->place || !map.IsOpen(*hero->place)) hero->place = map.start;
        place = *hero->place;
    }

    /// A save knows its heroes by name, so a new one must not have an old one's.
    void NameNewHero() {
        const std::vector<Hero> saved = HeroesIn(Asset(saveName));
        const std::string given = hero->name;
        for (int number = 2; std::ranges::count(saved, hero->name, &Hero::name) > 0; ++number)
            hero->name = given + ' ' + std::to_string(number);
    }

    void Update() override {
        if (PauseOnEscape()) return;
        if (statusKey.Pressed(Input())) return LoadScene("status");

        // Each press is a step. A key that stays down walks on, after longer than one stroke holds it.
        rest.Advance(Elapsed());
        for (const Event& event : Input().Events()) {
            const Point way = WayOf(event);
            if (way == Point{}) continue;
            rest = Timer{180ms};
            if (!Step(way)) return;
        }
        const Point held = walking.Held(Input());
        if (!rest.IsDone() || held == Point{}) return;
        rest = Timer{80ms};
        const Point across{place.x + held.x, place.y};
        Step(held.x != 0 && (held.y == 0 || map.IsOpen(across)) ? Point{held.x, 0} : Point{0, held.y});
    }

    [[nodiscard]] Point WayOf(const Event& event) const {
        const auto goes = [&](const Action& way) {
            return event.kind == Event::Kind::Press && way.Matches(event) ? 1 : 0;
        };
        return {goes(walking.right) - goes(walking.left), goes(walking.down) - goes(walking.up)};
    }

    /// False if it leads to another scene.
    bool Step(Point way) {
        const Point next = place + way;
        if (map.MonsterAt(next) >= 0 && !hero->HasBeaten(next)) {
            LoadScene("battle", {{"monster", map.MonsterAt(next)}, {"monster_x", next.x}, {"monster_y", next.y}});
            return false;
        }
        if (map.At(next) == Map::store) {
            LoadScene("store");
            return false;
        }
        if (map.At(next) == Map::villager) words = gossip[map.VillagerNumber(next) % gossip.size()];
        if (map.At(next) == Map::inn) Sleep();
        if (map.IsOpen(next)) {
            hero->place = place = next;
            words.clear();
        }
        return true;
    }

    void Sleep() {
        hero->health = hero->MostHealth();
        hero->beaten.clear();
        words = "You sleep well. Nothing is saved, since your old save cannot be read.";
        if (!journal->damage.empty()) return;
        journal->latest = WriteSave(*hero);
        Emit(saveName, WithHero(Asset(saveName), *hero));
        words = "You sleep well, and the innkeeper writes down your deeds.";
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawHeroFrame(canvas, "The village", {{"←↑↓→", "walk"}, {"tab", "status"}, {"esc", "pause"}});
        const Size view{(body.Width() + 1) / 2, body.Height()};
        const auto firstShown = [](int center, int shown, int all) {
            return shown >= all ? (all - shown) / 2 : std::clamp(center - shown / 2, 0, all - shown);
        };
        const Point corner{firstShown(place.x, view.width, map.size.width),
                           firstShown(place.y, view.height, map.size.height)};
        for (int y = 0; y < view.height; ++y) {
            for (int x = 0; x < view.width; ++x) {
                const Point tile{corner.x + x, corner.y + y};
                if (Rect{0, 0, map.size.width, map.size.height}.Contains(tile)) DrawTile(body, {2 * x, y}, tile);
            }
        }
        body.Text(2 * (place.x - corner.x), place.y - corner.y, "@/", Bold({palette::night, palette::cyan}));

        if (words.empty()) return;
        const int y = place.y - corner.y < body.Height() - 5 ? body.Height() - 4 : 0;
        Canvas speech =
            DrawPanel(body, Rect{0, y, body.Width(), 4}.Centered(std::min(body.Width(), 72), 4), {}, palette::gold);
        speech.Paragraph(speech.Bounds(), words, palette::text);
    }

    void DrawTile(Canvas& canvas, Point cell, Point tile) const {
        constexpr Color meadow{0x1d3a2c}, road{0x4a4034}, stone{0x3a4158};
        const auto draw = [&](std::string_view text, Style style) { canvas.Text(cell.x, cell.y, text, style); };
        const unsigned luck = Scatter(tile.x, tile.y);
        const bool beat = (static_cast<unsigned>(Time().Time(Clock::Background) * 1.5) + luck) % 2 == 0;
        if (const int monster = map.MonsterAt(tile); monster >= 0 && !hero->HasBeaten(tile)) {
            constexpr std::array looks{"oo", "OO", "ww", "WW", "sk", "SK", "dr", "DR"};
            return draw(looks.at(2 * static_cast<std::size_t>(monster) + (beat ? 1 : 0)),
                        Bold({ColorOfMonster(monster), Color{0x5a1e30}}));
        }
        switch (map.At(tile)) {
            case Map::wall: return draw("▓▓", {palette::muted, stone});
            case '^': return draw("/\\", {Color{0xd9705f}, Color{0x8a3b36}});
            case 'T': return draw(luck % 2 == 0 ? "♣♣" : "♠♣", {Color{0x4f9d5c}, Color{0x142c22}});
            case '~': return draw(beat ? "~ " : " ~", {palette::blue, Color{0x1c3766}});
            case '=': return draw(luck % 3 == 0 ? "· " : " .", {Color{0x7d6c54}, road});
            case Map::door: return draw("[]", {palette::orange, road});
            case Map::store: return draw("$$", Bold({palette::night, palette::gold}));
            case Map::inn: return draw("II", Bold({palette::night, palette::orange}));
            case Map::villager: return draw(beat ? "&/" : "&_", Bold({palette::gold, meadow}));
            default: return draw(luck % 9 == 0 ? " ," : "  ", {Color{0x3f7a4c}, meadow});
        }
    }

    const Axis walking;
    const Action statusKey{"status", {Key::Tab, Key::I}};
    Map map;

    Point place;
    Timer rest{180ms};
    std::string words;
    TACTUS_STATE(Lobby, VillageScene, place, rest, words)
};

}  // namespace

void AddLobby(Game& game) {
    game.AddScene<Lobby>("lobby");
    game.AddAsset("map", firstMap);
}

}  // namespace village
