// A game for the page's tests, which shows every kind of cell, and goes wrong when it is told to.
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include <tactus/main.hpp>
#include <tactus/tactus.hpp>
using namespace tactus;

namespace {

class Faults : public Scene {
    void Start() override {
        loads = Asset("loads") + "\xff";
        Emit("loads", loads);
    }

    void FixedUpdate() override {
        if (Input().Pressed(Key::D)) stamp = std::chrono::system_clock::now().time_since_epoch().count();
        if (Input().Pressed(Key::T)) throw Error("<b>thrown</b>");
        if (Input().Pressed(Key::A)) std::abort();
        if (Input().Pressed(Key::Q)) Quit();
        if (Input().Pressed(Key::S)) std::puts("stuck");
        for (const volatile bool isStuck = Input().Pressed(Key::S); isStuck;) {
        }
        if (!Input().Text().empty()) typed[Input().Text()] = 1;
        if (Input().Pressed(Key::MouseLeft)) clicked = Input().Mouse();
    }

    void Render(Canvas& canvas) const override {
        const Color white{0xffffff}, black{0x000000}, red{0xff0000};
        canvas.Clear({white, black});
        canvas.Text(0, 0, "█⣿한x▄─", {white, black});
        canvas.Text(0, 1, "█", {red, black});
        canvas.Text(0, 2, "loaded " + std::to_string(loads.size()));
        canvas.Text(0, 3, "clicked " + std::to_string(clicked.x) + ' ' + std::to_string(clicked.y));
        int x = 0;
        for (const Border border : {Border::Rounded, Border::Square, Border::Heavy, Border::Double, Border::Ascii})
            canvas.Box({std::exchange(x, x + 12), 5, 11, 4}, {}, "하나", border);
        canvas.Text(0, 10, "日本語 e\u0301 ▖▗▘▙▚▛▜▝▞▟ ░▒▓ ▁▂▃▄▅▆▇ ▏▎▍▌▋▊▉ ├┼┤");
        x = 0;
        for (const auto style : {Attributes::Bold, Attributes::Dim, Attributes::Italic, Attributes::Underline,
                                 Attributes::Reverse, Attributes::Strike})
            x = canvas.Text(x, 12, "Style", Style{white, black}.With(style)) + 1;
    }

    std::string loads;
    std::int64_t stamp = 0;
    std::map<std::string, int> typed;
    Point clicked;
    TACTUS_STATE(Faults, Scene, loads, stamp, typed, clicked)
};

}  // namespace

int main(int argc, char** argv) {
    Game game{"subject"};
    game.AddScene<Faults>("faults");
    game.AddSaveFile("loads");
    return Main(game, argc, argv);
}
