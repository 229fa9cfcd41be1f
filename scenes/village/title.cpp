// The two scenes before the game begins.

#include <boost/algorithm/string/trim.hpp>

#include <scenes/village/art.hpp>
#include <scenes/village/village_scene.hpp>

namespace village {
namespace {

using namespace tactus;
using namespace scenes;

class Title : public VillageScene {
    static Rect Panel(Rect screen) { return {screen.width / 2 - 13, screen.height / 2 - 2, 26, 5}; }

    void Start() override {
        menu.items = {"New game", "Back to the menu"};
        if (journal->latest.empty()) return;
        menu.items.insert(menu.items.begin(), "Continue");
        const std::vector<Hero> saved = HeroesIn(Asset(saveName));
        for (std::size_t index = 1; index < saved.size(); ++index)
            menu.items.insert(menu.items.end() - 1, "Be " + saved[index].name + " again");
    }

    void Update() override {
        if (PauseOnEscape()) return;
        const std::optional<int> picked = menu.Handle(Input(), Panel(Screen()).Inset(2, 1));
        if (!picked) return;
        const std::string& choice = menu.items.at(static_cast<std::size_t>(*picked));
        if (choice == "Continue") *hero = ReadSave(journal->latest, saveName);
        // The earlier heroes are listed after "New game".
        if (choice.starts_with("Be ")) *hero = HeroesIn(Asset(saveName)).at(static_cast<std::size_t>(*picked) - 1);
        LoadScene(choice == "New game" ? "login" : choice == "Back to the menu" ? MenuKey() : "lobby");
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(canvas, "The village", "", {{"↑↓", "choose"}, {"enter", "pick"}, {"esc", "pause"}});
        const int middle = body.Width() / 2;
        const int ground = body.Height() - 3;
        DrawCountryside(body, ground, Time().Time(Clock::Background));
        DrawHero(body, {middle - 26, ground});
        DrawMonster(body, 3, {middle + 26, ground});

        const Rect panel = Panel(canvas.Bounds());
        canvas.Fill({middle - 34, panel.y - 7, 68, 6}, " ");
        DrawBanner(canvas, middle, panel.y - 7, canvas.Width() < 66 ? "VILLAGE" : "THE VILLAGE", palette::green,
                   palette::gold);
        canvas.Text(middle, panel.y - 3, "A dragon has moved into the old keep.", palette::muted, Align::Center);
        DrawPanel(canvas, panel, {}, palette::faint);
        menu.Draw(canvas, panel.Inset(2, 1), widgetStyle);
        if (journal->damage.empty()) return;
        body.Paragraph(
            {1, ground, body.Width() - 2, 3},
            "Your save cannot be read, so it is left alone and nothing will be saved. Line " + journal->damage,
            palette::orange, Align::Center);
    }

    Menu menu;
    TACTUS_STATE(Title, VillageScene, menu)
};

class Login : public VillageScene {
    void Start() override { field.maxLength = Hero::longestName; }

    void Update() override {
        if (PauseOnEscape() || !field.Handle(Input())) return;
        const std::string name = boost::trim_copy_if(field.text, [](char letter) { return letter == ' '; });
        *hero = Hero{};
        if (!name.empty()) hero->name = name;
        LoadScene("lobby");
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(canvas, "The village", "", {{"type", "a name"}, {"enter", "begin"}, {"esc", "pause"}});
        const int ground = body.Height() - 3;
        DrawCountryside(body, ground, Time().Time(Clock::Background));
        DrawHero(body, {body.Width() / 2, ground});
        Canvas panel = DrawPanel(body, Rect{0, 0, body.Width(), ground - 5}.Centered(40, 6), "The gatekeeper");
        panel.Text(0, 0, "Who goes there?", palette::text);
        panel.Text(0, 2, "›", palette::gold);
        field.Draw(panel, {2, 2, 2 * Hero::longestName + 1, 1}, {Bold(palette::gold), palette::gold, palette::muted});
    }

    TextField field;
    TACTUS_STATE(Login, VillageScene, field)
};

}  // namespace

void AddTitleAndLogin(Game& game) {
    game.AddScene<Title>("title");
    game.DescribeScene("title", "Buy a sword, grow strong, and drive out the dragon", "The village");
    game.AddScene<Login>("login");
}

}  // namespace village
