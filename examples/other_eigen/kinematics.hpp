#pragma once

#include <Eigen/Core>

namespace kinematics {

/// The joints of a flat arm whose links are 1 long, as columns: from the base at 0 to the hand.
Eigen::MatrixXd Joints(const Eigen::VectorXd& angles);

/// The turn of each joint that brings the hand nearer to the goal.
Eigen::VectorXd TurnTowards(const Eigen::VectorXd& angles, const Eigen::Vector2d& goal);

}  // namespace kinematics
