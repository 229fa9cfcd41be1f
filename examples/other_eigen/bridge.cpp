#include "bridge.hpp"

#include "kinematics.hpp"

void MoveArm(std::span<double> angles, double goalX, double goalY, double fraction, std::span<double> joints) {
    Eigen::Map<Eigen::VectorXd> turns{angles.data(), std::ssize(angles)};
    turns += fraction * kinematics::TurnTowards(turns, {goalX, goalY});
    Eigen::Map<Eigen::MatrixXd>{joints.data(), 2, std::ssize(joints) / 2} = kinematics::Joints(turns);
}
