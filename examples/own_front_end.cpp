// A front end that draws with no canvas, and a command of the program's own. Try `play`, then `replay FILE`.
#include <iostream>

#include <tactus/program.hpp>
#include <tactus/tactus.hpp>
using namespace tactus;

struct Racer : GameObject {
    void FixedUpdate() override { metres += Random().Real() * 40 * Dt(); }

    double metres = 0;
    TACTUS_STATE(Racer, GameObject, metres)
};

class Race : public Scene {
    void Start() override {
        for (int lane = 0; lane < 3; ++lane) Spawn<Racer>();
    }
    void FixedUpdate() override {
        if (Time().Ticks(GetClock()) == 60) Quit();
    }

    TACTUS_STATE(Race, Scene)
};

/// Prints a line four times in a second of the timeline. A window would read its keys in Poll, and send them.
class Commentary : public FrontEnd {
    void Open(FrontEndHooks hooks) override { hooks.send(Event::Resize(80, 24)); }

    void Show(SessionView& view) override {
        const std::int64_t quarter = view.Manager().Now() / 250ms;
        if (std::exchange(lastQuarter, quarter) == quarter) return;
        std::cout << quarter * 250 << " ms:";
        view.Manager().VisitInDrawOrder([](const GameNode& node) {
            if (const auto* racer = dynamic_cast<const Racer*>(&node)) std::cout << ' ' << int(racer->metres) << " m";
        });
        std::cout << '\n';
    }

    std::int64_t lastQuarter = -1;
};

int main(int argc, char** argv) {
    Game game{"race"};
    game.AddScene<Race>("race");
    game.AddObject<Racer>("racer");

    const ProgramCommand rules{"rules", "Say how the race is won", [](const std::vector<std::string>& /*words*/) {
                                   std::cout << "Be furthest after one second.\n";
                                   return 0;
                               }};
    Commentary commentary;
    return Main(game, argc, argv, commentary, {rules});
}
