#include <algorithm>
#include <array>

#include <scenes/common/look.hpp>
#include <scenes/game.hpp>

namespace scenes {
namespace {

using namespace tactus;

struct MenuEntry {
    std::string_view scene;
    std::string_view name;
    std::string_view shows;
};

constexpr std::array menuEntries{
    MenuEntry{"lander", "Lander", "fixed-step physics"},
    MenuEntry{"title", "The village", "a whole small RPG"},
    MenuEntry{"shooter", "Shooter", "a clock for the enemy"},
    MenuEntry{"lab", "Time lab", "scales and pauses"},
    MenuEntry{"camera", "Camera", "quaternions and states"},
    MenuEntry{"orbits", "Orbits", "the same bits everywhere"},
    MenuEntry{"arena", "Arena", "best with serve and join"},
    MenuEntry{"vault", "Vault", "a game that tests itself"},
    MenuEntry{"flock", "Flock", "a large world"},
    MenuEntry{"balance-title", "Balance", "a task for an agent"},
    MenuEntry{"tag", "Tag", "two players or agents"},
};

/// A recording of the menu verifies only with the list that it was made with. The scene "menu" keeps the first one.
constexpr std::size_t entriesOfFirstMenu = 7;

class MainMenu : public Scene {
public:
    explicit MainMenu(const std::vector<std::pair<MenuEntry, std::string>>& games) : games(games) {
        for (const auto& [entry, description] : games)
            menu.items.push_back(std::string{entry.name} + '\t' + std::string{entry.shows});
        menu.items.emplace_back("Quit");
    }

private:
    /// The banner, the list and a description, in the middle of the screen.
    [[nodiscard]] Rect ListPanel(Size screen) const {
        const int height = static_cast<int>(menu.items.size()) + 2;
        Rect panel = FrameBody(screen).Centered(std::min(52, screen.width), height);
        if (screen.height >= height + 10) panel.y += 2;
        return panel;
    }

    void Start() override { SetClock(Clock::UI); }

    void FixedUpdate() override {
        if (const auto picked = menu.Handle(Input(), ListPanel(Input().ScreenSize()).Inset(2, 1))) {
            const auto index = static_cast<std::size_t>(*picked);
            index < games.size() ? LoadScene(games[index].first.scene) : Quit();
        }
        if (Input().Pressed(Key::Q)) Quit();
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(canvas, "tactus", "", {{"↑↓", "choose"}, {"enter", "play"}, {"q", "quit"}});
        DrawStars(body, Time().Time(Clock::Background));

        const Rect panel = ListPanel({canvas.Width(), canvas.Height()});
        if (panel.y >= 7) {
            canvas.Fill({panel.x, panel.y - 6, panel.width, 6}, " ");
            DrawBanner(canvas, canvas.Width() / 2, panel.y - 6, "TACTUS", palette::gold, palette::red);
            canvas.Text(canvas.Width() / 2, panel.y - 2, "Play it once. Replay it bit for bit.", palette::muted,
                        Align::Center);
        }
        DrawPanel(canvas, panel, {}, palette::faint);
        menu.Draw(canvas, panel.Inset(2, 1), widgetStyle);
        if (const auto index = static_cast<std::size_t>(menu.selected); index < games.size()) {
            body.Paragraph({panel.x, panel.y + panel.height, panel.width, 2}, games[index].second, palette::text,
                           Align::Center);
        }
    }

    std::vector<std::pair<MenuEntry, std::string>> games;
    Menu menu;
    TACTUS_STATE(MainMenu, Scene, menu)
};

}  // namespace

void AddMenu(Game& game) {
    std::vector<std::pair<MenuEntry, std::string>> games;
    games.reserve(menuEntries.size());
    for (const MenuEntry& entry : menuEntries) games.emplace_back(entry, game.SceneDescription(entry.scene));
    game.AddScene<MainMenu>("games", games);
    game.DescribeScene("games", "Choose among the games", "All the games");
    game.SetDefaultScene("games");
    games.resize(entriesOfFirstMenu);
    game.AddScene<MainMenu>("menu", games);
}

}  // namespace scenes
