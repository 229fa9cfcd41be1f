#include <fmt/format.h>

#include <scenes/village/art.hpp>
#include <scenes/village/village_scene.hpp>
#include <scenes/village/wares.hpp>

namespace village {
namespace {

using namespace tactus;
using namespace scenes;

class Status : public VillageScene {
    /// On a phone the bag goes under the sheet. Clicks in earlier editions went by the wide layout.
    static bool IsStacked(Rect screen) { return RunningEdition() >= 3 && screen.width < 76 && screen.height >= 29; }
    static Rect SheetPanel(Rect screen) {
        return IsStacked(screen) ? Rect{screen.width / 2 - 20, 1, 39, 19}
                                 : Rect{screen.width / 2 - 38, screen.height / 2 - 10, 36, 19};
    }
    static Rect BagPanel(Rect screen) {
        return IsStacked(screen) ? Rect{screen.width / 2 - 20, 20, 39, screen.height - 21}
                                 : Rect{screen.width / 2 - 1, screen.height / 2 - 10, 39, 19};
    }

    void Start() override { ListBag(); }

    void Update() override {
        if (PauseOnEscape()) return;
        if (Input().Pressed(Key::Tab) || Input().Pressed(Key::I)) return LoadScene("lobby");
        const std::optional<int> picked = menu.Handle(Input(), BagPanel(Screen()).Inset(2, 2));
        if (!picked) return;
        const std::vector<const Item*> carried = ItemsInBag(*hero);
        if (*picked == std::ssize(carried)) return LoadScene("lobby");
        words = hero->Apply(*carried.at(static_cast<std::size_t>(*picked)));
        ListBag();
    }

    void ListBag() {
        std::vector<std::string> lines;
        for (const Item* item : ItemsInBag(*hero)) {
            lines.push_back(
                fmt::format("{} ×{}\t{}", item->name, hero->bag.at(std::string{item->name}), DescribeUse(*item)));
        }
        FillMenu(menu, std::move(lines));
    }

    void Render(Canvas& canvas) const override {
        DrawHeroFrame(canvas, "Status",
                      {{"↑↓", "choose"}, {"enter", "equip or use"}, {"tab", "back"}, {"esc", "pause"}});
        Canvas sheet = DrawPanel(canvas, SheetPanel(canvas.Bounds()), hero->name);
        DrawHero(sheet, {sheet.Width() / 2, 6});
        const auto row = [&](int y, std::string_view label, const std::string& value) {
            sheet.Text(0, y, label, palette::muted);
            sheet.Text(sheet.Width() - 1, y, value, palette::text, Align::Right);
        };
        const int level = hero->Level();
        const int begins = Hero::ExperienceFor(level);
        const int ends = Hero::ExperienceFor(level + 1);
        row(7, fmt::format("Level {}", level), fmt::format("{} of {} experience", hero->experience, ends));
        DrawBar(sheet, {0, 8, sheet.Width(), 1}, 1.0 * (hero->experience - begins) / (ends - begins), palette::violet,
                palette::faint);
        row(10, "Health", fmt::format("{} of {}", hero->health, hero->MostHealth()));
        DrawBar(sheet, {0, 11, sheet.Width(), 1}, 1.0 * hero->health / hero->MostHealth(), palette::red,
                palette::faint);
        row(13, "Weapon", hero->weapon);
        row(14, "Attack", fmt::format("a die + {}", hero->Attack()));
        row(15, "Armour", hero->armour);
        row(16, "Defence", std::to_string(hero->Defence()));

        Canvas bag = DrawPanel(canvas, BagPanel(canvas.Bounds()), "Bag");
        menu.Draw(canvas, BagPanel(canvas.Bounds()).Inset(2, 2), widgetStyle);
        bag.Text(0, bag.Height() - 1, words, palette::green);
    }

    Menu menu;
    std::string words;
    TACTUS_STATE(Status, VillageScene, menu, words)
};

}  // namespace

void AddStatus(Game& game) { game.AddScene<Status>("status"); }

}  // namespace village
