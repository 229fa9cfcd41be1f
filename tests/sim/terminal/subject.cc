#include <cstdlib>
#include <fstream>
#include <iostream>
#include <thread>

#include <unistd.h>
#ifndef _WIN32
#include <sys/mman.h>
#endif

#include <tactus/canvas/canvas.hpp>
#include <tactus/main.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/scene/scene_manager.hpp>

using namespace tactus;

namespace {

int Descend(int depth) { return depth < 0 ? 0 : Descend(depth + 1) + depth; }

/// An address that cannot be written, and that no sanitizer objects to first.
int* Forbidden() {
#ifdef _WIN32
    return nullptr;
#else
    return static_cast<int*>(mmap({}, 1, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0));
#endif
}

/// Leaves a file, so that a test knows when it has happened.
[[noreturn]] void Hang() {
    std::ofstream{"stuck"} << getpid() << '\n';
    for (;;) std::this_thread::sleep_for(1h);
}

/// Lists its events, and ends in the way that a digit chooses.
class Subject : public Scene {
    void Start() override { name = Param("name", "nobody"); }

    void FixedUpdate() override {
        for (const Event& event : Input().Events()) seen.push_back(detail::DescribeEvent(event));
        if (Input().Pressed(Key::Digit1)) throw std::runtime_error("thrown on purpose");
        if (Input().Pressed(Key::Digit2)) *Forbidden() = 1;
        if (Input().Pressed(Key::Digit3)) Descend(0);
        if (Input().Pressed(Key::Digit4)) std::terminate();
        if (Input().Pressed(Key::Digit5)) std::exit(7);
        if (Input().Pressed(Key::Digit6) || Param("stuck", 0) == 1) Hang();
        if (Input().Pressed(Key::W)) Emit("warning", "mind " + name);
        if (Input().Pressed(Key::P)) std::cout << "printed meanwhile\n";
        if (Input().Pressed(Key::H)) hold = Time().Hold(Clock::Background, "the shop");
        if (Input().Pressed(Key::Q)) Quit();
    }

    void Render(Canvas& canvas) const override {
        canvas.Text(0, 0, "hello " + name, Color{0xff0000});
        canvas.Text(canvas.Width() - 1, canvas.Height() - 1, "corner", {}, Align::Right);
        for (int y = static_cast<int>(seen.size()); const std::string& line : seen) canvas.Text(0, y--, line);
    }

    std::string name;
    std::vector<std::string> seen;
    PauseHold hold;
    TACTUS_STATE(Subject, Scene, name, seen, hold)
};

}  // namespace

int main(int argc, char** argv) {
    Game game{"subject"};
    game.AddScene<Subject>("subject");
    return Main(game, argc, argv);
}
