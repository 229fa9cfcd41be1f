// Stands for a robotics library, which knows nothing of tactus.

#include "kinematics.hpp"

#include <cmath>

namespace kinematics {

Eigen::MatrixXd Joints(const Eigen::VectorXd& angles) {
    Eigen::MatrixXd joints = Eigen::MatrixXd::Zero(2, angles.size() + 1);
    double heading = 0;
    for (Eigen::Index link = 0; link < angles.size(); ++link) {
        heading += angles[link];
        joints.col(link + 1) = joints.col(link) + Eigen::Vector2d{std::cos(heading), std::sin(heading)};
    }
    return joints;
}

// By the transpose of the Jacobian, scaled to the step that would leave the least error if the arm were linear.
Eigen::VectorXd TurnTowards(const Eigen::VectorXd& angles, const Eigen::Vector2d& goal) {
    const Eigen::MatrixXd joints = Joints(angles);
    const Eigen::Vector2d hand = joints.col(angles.size());
    Eigen::MatrixXd jacobian(2, angles.size());
    for (Eigen::Index link = 0; link < angles.size(); ++link)
        jacobian.col(link) << joints(1, link) - hand.y(), hand.x() - joints(0, link);

    const Eigen::VectorXd error = goal - hand;
    const Eigen::MatrixXd square = jacobian * jacobian.transpose();
    const Eigen::VectorXd moved = square * error;
    return jacobian.transpose() * error * (error.dot(moved) / (moved.squaredNorm() + 1e-12));
}

}  // namespace kinematics
