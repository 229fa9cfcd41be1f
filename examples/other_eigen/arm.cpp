// An arm that reaches for the mouse, moved by a library with an Eigen of its own. The library calls the system's
// sine, so a recording of this scene may differ on another system or CPU.

#include <tactus/main.hpp>
#include <tactus/tactus.hpp>

#include "bridge.hpp"
using namespace tactus;

class Arm : public Scene {
    void Start() override {}

    void FixedUpdate() override {
        for (const Event& event : Input().Events()) {
            if (event.kind == Event::Kind::MouseMove)
                goal = {(event.position.x - 40) / 8.0, (20 - event.position.y) / 4.0};
        }
        MoveArm({angles.data(), links}, goal.x(), goal.y(), 0.1, {joints.data(), joints.data() + joints.size()});
        if (Input().Pressed(Key::Escape)) Quit();
    }

    void Render(Canvas& canvas) const override {
        const auto cellOf = [](const Vector2d& at) {
            return Point{40 + static_cast<int>(std::round(8 * at.x())), 20 - static_cast<int>(std::round(4 * at.y()))};
        };
        for (int link = 0; link < links; ++link)
            canvas.Line(cellOf(joints.col(link)), cellOf(joints.col(link + 1)), "#");
        canvas.Text(0, 0, (joints.col(links) - goal).norm() < 1e-6 ? "the hand is there" : "reaching");
    }

    static constexpr int links = 4;
    Eigen::VectorXd angles = Eigen::VectorXd::Constant(links, 0.5);
    Eigen::MatrixXd joints = Eigen::MatrixXd::Zero(2, links + 1);
    Vector2d goal{2, 2};
    TACTUS_STATE(Arm, Scene, angles, joints, goal)
};

int main(int argc, char** argv) {
    Game game{"arm"};
    game.AllowLibm();  // the other library calls std::sin
    game.AddScene<Arm>("arm");
    return Main(game, argc, argv);
}
