#include <array>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>

namespace scenes {
namespace {

using namespace tactus;

/// It steps on a clock of its own, so that it works however the game beneath has scaled or paused the others.
class Pause : public Scene {
    static constexpr std::array sharedClocks{Clock::Gameplay, Clock::UI, Clock::Background};

    static Rect Panel(Size screen) { return Rect{0, 0, screen.width, screen.height}.Centered(28, 7); }

    void Start() override {
        SetClock(Time().AddClock("", Hz(60)));
        for (const Clock clock : sharedClocks) holds.push_back(Time().Hold(clock, "pause menu"));
    }

    void FixedUpdate() override {
        const std::optional<int> picked = menu.Handle(Input(), Panel(Input().ScreenSize()).Inset(2, 2));
        if (picked == 0 || Input().Pressed(Key::Escape)) Param("over_game", false) ? PopScene() : LoadScene(MenuKey());
        if (picked == 1 || Input().Pressed(Key::M)) {
            for (const Clock clock : sharedClocks) Time().SetTimeScale(clock, 1);
            LoadScene(MenuKey());
        }
        if (picked == 2 || Input().Pressed(Key::Q)) Quit();
    }

    void Render(Canvas& canvas) const override {
        const Rect panel = Panel({canvas.Width(), canvas.Height()});
        canvas.Fade(canvas.Bounds(), palette::night, 0.65);
        DrawPanel(canvas, panel, "Paused", palette::gold);
        menu.Draw(canvas, panel.Inset(2, 2), widgetStyle);
        DrawHints(canvas, {{"↑↓", "choose"}, {"enter", "pick"}, {"esc", "resume"}});
    }

    Menu menu{{"Resume\tesc", "Back to the menu\tm", "Quit\tq"}};
    std::vector<PauseHold> holds;
    TACTUS_STATE(Pause, Scene, menu, holds)
};

}  // namespace

bool GameScene::PauseOnEscape() {
    if (!Input().Pressed(Key::Escape)) return false;
    PushScene<Pause>({{"over_game", true}});
    return true;
}

void AddPause(Game& game) { game.AddScene<Pause>("pause"); }

}  // namespace scenes
