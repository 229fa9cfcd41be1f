#include <fmt/format.h>

#include <scenes/village/art.hpp>
#include <scenes/village/village_scene.hpp>

namespace village {
namespace {

using namespace tactus;
using namespace scenes;

class Reward : public VillageScene {
    void Start() override {
        const Monster& monster = monsters.at(static_cast<std::size_t>(MonsterParam()));
        const int levelBefore = hero->Level();
        beaten = monster.name;
        gold = monster.gold + Random("dice").Int(1, 6);
        experience = monster.experience;
        loot = monster.loot;
        hero->Earn(gold, experience);
        hero->Gain(*FindItem(loot));
        hasLevelled = hero->Level() > levelBefore;
        won = &monster == &monsters.back();
        Sometimes(true, "a monster is beaten");
        Sometimes(hero->Level() >= 2, "the hero gains a level");
        Sometimes(hero->Level() >= 3, "the hero reaches level 3");
        Sometimes(won, "the village is saved");
    }

    void Update() override {
        if (PauseOnEscape()) return;
        counted.Advance(Elapsed());
        if (Input().Pressed(Key::Enter) || Input().Pressed(Key::Space)) LoadScene(won ? "title" : "lobby");
    }

    void Render(Canvas& canvas) const override {
        Canvas body =
            DrawHeroFrame(canvas, "Reward", {{"enter", won ? "back to the title" : "go on"}, {"esc", "pause"}});
        const int ground = body.Height() - 2;
        DrawCountryside(body, ground, Time().Time(Clock::Background));
        DrawHero(body, {body.Width() / 2, ground});
        const Rect area = Rect{0, 4, body.Width(), ground - 9}.Centered(44, 8);
        body.Fill({0, area.y - 4, body.Width(), 3}, " ");
        DrawBanner(body, body.Width() / 2, area.y - 4, won ? "YOU WIN" : "VICTORY", palette::gold, palette::orange);

        Canvas panel = DrawPanel(body, area, fmt::format("The {} is beaten", beaten), palette::gold);
        const auto row = [&](int y, std::string_view label, const std::string& value, Color color) {
            panel.Text(0, y, label, palette::muted);
            panel.Text(panel.Width() - 1, y, value, Bold(color), Align::Right);
        };
        row(1, "Experience", fmt::format("+{:.0f}", experience * counted.Value()), palette::violet);
        row(2, "Gold", fmt::format("+{:.0f}", gold * counted.Value()), palette::gold);
        row(3, "Loot", loot, palette::cyan);
        const std::string news = won           ? "The village is safe."
                                 : hasLevelled ? fmt::format("You reach level {}, and are healed.", hero->Level())
                                               : "";
        panel.Text(panel.Width() / 2, 5, news, palette::green, Align::Center);
    }

    std::string beaten, loot;
    int experience = 0, gold = 0;
    bool hasLevelled = false, won = false;
    Tween<double> counted{0, 1, 800ms, Ease::OutCubic};
    TACTUS_STATE(Reward, VillageScene, beaten, loot, experience, gold, hasLevelled, won, counted)
};

}  // namespace

void AddReward(Game& game) { game.AddScene<Reward>("reward"); }

}  // namespace village
