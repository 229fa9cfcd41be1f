#include <fmt/format.h>

#include <scenes/village/art.hpp>
#include <scenes/village/village_scene.hpp>

namespace village {
namespace {

using namespace tactus;
using namespace scenes;

enum class Turn : std::uint8_t { Choosing, HeroStrikes, MonsterStrikes, Lost };
BOOST_DESCRIBE_ENUM(Turn, Choosing, HeroStrikes, MonsterStrikes, Lost)

class Battle : public VillageScene {
    static Rect Choices(Rect screen) { return {0, screen.height - 6, 22, 5}; }

    void Start() override {
        monster = MonsterParam();
        monsterHealth = Foe().health;
        Say(fmt::format("A {} bars the way!", Foe().name));
    }

    void Update() override {
        if (PauseOnEscape()) return;
        if (turn == Turn::Choosing) return Choose();
        if (turn == Turn::Lost) {
            if (!Input().Pressed(Key::Enter)) return;
            *hero = Hero{};
            return LoadScene("title");
        }

        // The blow lands at the far end of the lunge.
        blow.Advance(Elapsed());
        if (damage < 0 && blow.Progress() >= 0.5) Land();
        if (!blow.IsDone()) return;
        if (monsterHealth == 0) {
            hero->beaten.push_back({Param("monster_x", 0), Param("monster_y", 0)});
            LoadScene("reward", {{"monster", monster}});
        } else if (turn == Turn::HeroStrikes) {
            Strike(Turn::MonsterStrikes);
        } else {
            turn = hero->health == 0 ? Turn::Lost : Turn::Choosing;
        }
    }

    void Choose() {
        const std::optional<int> picked = menu.Handle(Input(), Choices(Screen()).Inset(2, 1));
        if (picked == 0 || Input().Pressed(Key::F)) {
            Strike(Turn::HeroStrikes);
        } else if (picked == 1 || Input().Pressed(Key::P)) {
            if (!hero->bag.contains("Potion")) return Say("You have no potion.");
            const bool isHurt = hero->health < hero->MostHealth();
            Say(hero->Apply(*FindItem("Potion")));
            if (isHurt) Strike(Turn::MonsterStrikes);
        } else if (picked == 2 || Input().Pressed(Key::R)) {
            if (RollDie() > 2) return LoadScene("lobby");
            Say("You stumble.");
            Strike(Turn::MonsterStrikes);
        }
    }

    int RollDie() { return Random("dice").Int(1, 6); }

    void Strike(Turn whose) {
        turn = whose;
        blow = Timer{600ms};
        damage = -1;
    }

    void Land() {
        const int die = RollDie();
        if (turn == Turn::HeroStrikes) {
            damage = die + hero->Attack();
            monsterHealth = std::max(monsterHealth - damage, 0);
            Say(fmt::format("You roll {} and deal {}.", die, damage));
        } else {
            damage = std::max(die + Foe().attack - hero->Defence(), 0);
            hero->health = std::max(hero->health - damage, 0);
            Say(fmt::format("The {} rolls {} and deals {}.", Foe().name, die, damage));
        }
    }

    void Say(std::string line) {
        if (log.size() == 3) log.erase(log.begin());
        log.push_back(std::move(line));
    }

    [[nodiscard]] const Monster& Foe() const { return monsters.at(static_cast<std::size_t>(monster)); }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawHeroFrame(canvas, "Battle", {{"↑↓", "choose"}, {"enter", "do it"}, {"esc", "pause"}});
        const int ground = body.Height() - 6;
        DrawCountryside(body, ground, Time().Time(Clock::Background));
        DrawFighters(body, ground);
        const int left = std::max(body.Width() / 2 - 36, 0);
        DrawHealth(body, left, hero->name, hero->health, hero->MostHealth());
        DrawHealth(body, body.Width() - 28 - left, Foe().name, monsterHealth, Foe().health);

        const Rect choices = Choices(canvas.Bounds());
        DrawPanel(canvas, choices, {}, turn == Turn::Choosing ? palette::gold : palette::faint);
        menu.Draw(canvas, choices.Inset(2, 1),
                  turn == Turn::Choosing ? widgetStyle : WidgetStyle{palette::muted, palette::muted});
        Canvas page = DrawPanel(canvas, {choices.width, choices.y, canvas.Width() - choices.width, choices.height}, {},
                                palette::faint);
        for (int y = 0; const std::string& line : log)
            page.Text(0, y++, line, &line == &log.back() ? palette::text : palette::muted);

        if (turn != Turn::Lost) return;
        body.Fade(body.Bounds(), palette::night, 0.7);
        DrawBanner(body, body.Width() / 2, body.Height() / 2 - 5, "GAME OVER", palette::red, palette::violet);
        body.Text(body.Width() / 2, body.Height() / 2 - 1, "enter to go back to the title", palette::text,
                  Align::Center);
    }

    void DrawFighters(Canvas& body, int ground) const {
        const double progress = blow.Progress();
        const int lunge = static_cast<int>(22 * Eased(Ease::InCubic, 1 - std::fabs(2 * progress - 1)));
        const double flash = progress >= 0.5 ? 2 - 2 * progress : 0;
        const bool heroStrikes = turn == Turn::HeroStrikes;
        const int heroX = body.Width() / 2 - 18;
        const int monsterX = body.Width() / 2 + 18;
        DrawMonster(body, monster, {monsterX - (heroStrikes ? 0 : lunge), ground}, heroStrikes ? flash : 0);
        DrawHero(body, {heroX + (heroStrikes ? lunge : 0), ground}, heroStrikes ? 0 : flash);
        if (flash == 0) return;
        body.Text(heroStrikes ? monsterX : heroX, ground - 10 + static_cast<int>(3 * flash), fmt::format("-{}", damage),
                  Bold(heroStrikes ? palette::gold : palette::red), Align::Center);
    }

    static void DrawHealth(Canvas& body, int x, std::string_view name, int health, int most) {
        Canvas panel = DrawPanel(body, {x, 1, 28, 3}, name, palette::muted);
        DrawBar(panel, {0, 0, 16, 1}, 1.0 * health / most, 4 * health > most ? palette::green : palette::red,
                palette::faint);
        panel.Text(panel.Width() - 1, 0, fmt::format("{}/{}", health, most), palette::text, Align::Right);
    }

    int monster = 0;
    int monsterHealth = 0;
    Turn turn = Turn::Choosing;
    Timer blow;
    /// Of the running blow; -1 until it lands.
    int damage = 0;
    Menu menu{{"Fight\tf", "Potion\tp", "Run\tr"}};
    std::vector<std::string> log;
    TACTUS_STATE(Battle, VillageScene, monster, monsterHealth, turn, blow, damage, menu, log)
};

}  // namespace

void AddBattle(Game& game) { game.AddScene<Battle>("battle"); }

}  // namespace village
