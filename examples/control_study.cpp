// A first-order plant at 1 kHz, a noisy sensor at 200 Hz whose readings come late, and a proportional controller at
// 50 Hz. docs/experiments.md sweeps it.

#include <tactus/main.hpp>
#include <tactus/scene/alarm.hpp>
#include <tactus/tactus.hpp>
using namespace tactus;

class Loop : public Scene {
    static constexpr double timeConstant = 0.2;

    void Start() override {
        gain = Param("gain", 3.0);
        noise = Param("noise", 0.01);
        delay = Param("delay", 0.01);
        const std::string first = Param("first", "plant");
        if (first != "plant" && first != "controller") throw InputError("first must be plant or controller");

        // At an instant when all three are due, the sensor goes just before the controller.
        SetClock(Time().AddClock("plant", Hz(1000), {.order = first == "plant" ? -1 : 2}));
        sensor = Time().AddClock("sensor", Hz(200), {.order = 0});
        control = Time().AddClock("control", Hz(50), {.order = 1});
    }

    void OnStep(Clock clock) override {
        if (clock == sensor) {
            const double sensed = output + noise * Random().Normal();
            if (delay > 0) {
                wire.After(delay * 1s, sensed);
            } else {
                reading = sensed;
            }
        }
        if (clock == control) force = gain * (Input().Control("target") - reading);
    }

    void FixedUpdate() override {
        StepRk4(output, Dt(), [this](double at) { return (force - at) / timeConstant; });
        const double error = Input().Control("target") - output;
        cost += error * error * Dt();
    }

    double gain = 0, noise = 0, delay = 0;
    double output = 0, reading = 0, force = 0;
    /// The integral of the squared error.
    double cost = 0;
    Clock sensor, control;
    Alarm<double> wire{*this, [this](double sensed) { reading = sensed; }};
    TACTUS_STATE(Loop, Scene, gain, noise, delay, output, reading, force, cost, sensor, control, wire)
};

int main(int argc, char** argv) {
    Game game{"study"};
    game.AddScene<Loop>("loop");
    game.AddControl("target", -2, 2);
    return Main(game, argc, argv);
}
