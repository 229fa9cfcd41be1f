// Prints a digest of a large product, of the kind that the library in examples/other_eigen also has.

#include <bit>
#include <cstdint>
#include <iostream>

#include <tactus/math/eigen.hpp>

int main() {
    Eigen::MatrixXd factor(400, 400);
    for (int count = 0; double& element : factor.reshaped()) element = 1.0 / (++count % 1009 + 1);
    const Eigen::MatrixXd square = factor * factor.transpose();
    std::uint64_t digest = 0;
    for (const double element : square.reshaped()) digest = 31 * digest + std::bit_cast<std::uint64_t>(element);
    std::cout << digest << '\n';
}
