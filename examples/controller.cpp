// A cart on a 1 kHz clock, under a controller on a 50 Hz one. It is traced to CSV and checked against the exact answer.
// usage: controller FILE.csv

#include <fstream>
#include <iostream>

#include <tactus/tactus.hpp>
using namespace tactus;

constexpr double period = 0.02;
const Eigen::RowVector2d gains{40, 6};

struct Cart : Scene {
    void Start() override {
        SetClock(Time().AddClock("plant", Hz(1000)));
        // Added second, so that when both are due it sees the plant's new state.
        controller = Time().AddClock("controller", Hz(50));
        force = -gains * state;
    }
    void OnStep(Clock clock) override {
        if (clock == controller) force = -gains * state;
    }
    void FixedUpdate() override {
        StepRk4(state, Dt(), [this](const Vector2d& at) { return Vector2d{at[1], force}; });
    }

    /// The position and the speed of a mass of 1 kg.
    Vector2d state{1, 0};
    double force = 0;
    Clock controller;
    TACTUS_STATE(Cart, Scene, state, force, controller)
};

int main(int argc, char** argv) {
    Game game{"cart"};
    game.AddScene<Cart>("cart");
    SceneManager manager{game};
    manager.LoadScene("cart");
    const auto& cart = manager.GetScene<Cart>();

    // Under a force that is held for one period, the state is multiplied by this matrix.
    const Eigen::Matrix2d closedLoop =
        Eigen::Matrix2d{{1, period}, {0, 1}} - Vector2d{period * period / 2, period} * gains;
    Vector2d exact = cart.state;
    double worst = 0;
    std::ofstream trace{argc > 1 ? argv[1] : "controller.csv"};
    trace << "time_s,position,speed,exact_position\n";
    for (int sample = 0; sample <= 100; ++sample) {
        trace << sample * period << ',' << cart.state[0] << ',' << cart.state[1] << ',' << exact[0] << '\n';
        worst = std::max(worst, (cart.state - exact).norm());
        manager.Advance(period * 1s);
        exact = closedLoop * exact;
    }
    std::cout << "the worst error in 2 s is " << worst << '\n';
    return trace.flush() && worst < 1e-12 ? 0 : 1;
}
