#pragma once

#include <span>

// Numbers cross the bridge, and no type of Eigen's: the two sides align and allocate those in different ways.

/// Turns the angles that fraction of the way towards the goal, and writes each joint's x and y.
void MoveArm(std::span<double> angles, double goalX, double goalY, double fraction, std::span<double> joints);
