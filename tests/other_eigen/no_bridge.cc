// Hands a scene's vector straight to a library with another Eigen, which must not link.

#include <examples/other_eigen/kinematics.hpp>

int main() { return static_cast<int>(kinematics::Joints(Eigen::VectorXd{}).size()); }
