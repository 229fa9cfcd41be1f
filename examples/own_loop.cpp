// tactus inside another program's loop. The scene steps 10 times a second, and Alpha lets a 144 Hz display draw between
// the steps. It needs only tactus::framework.

#include <iostream>

#include <tactus/tactus.hpp>
using namespace tactus;

struct Glide : Scene {
    void Start() override {}
    void FixedUpdate() override {
        previous = position;
        position += 50 * Dt();
    }

    double previous = 0, position = 0;
    TACTUS_STATE(Glide, Scene, previous, position)
};

int main() {
    Game game{"glide"};
    game.SetRate(Clock::Gameplay, Hz(10));
    game.AddScene<Glide>("glide");
    SceneManager manager{game};
    manager.LoadScene("glide");
    const auto& glide = manager.GetScene<Glide>();

    double drawn = 0, longestJump = 0;
    for (int frame = 0; frame < 144; ++frame) {
        manager.RunFrame(1.0s / 144);  // a real loop passes the time since its last frame, and feeds its input first
        const double next = Lerp(glide.previous, glide.position, manager.Time().Alpha(Clock::Gameplay));
        longestJump = std::max(longestJump, next - std::exchange(drawn, next));
    }
    std::cout << "a step moves 5, and no frame moved more than " << longestJump << '\n';
    return std::fabs(longestJump - 50.0 / 144) < 1e-6 ? 0 : 1;
}
