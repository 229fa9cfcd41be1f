#pragma once

#include <array>
#include <vector>

#include <boost/describe/class.hpp>

namespace bench {

struct Particle {
    std::array<double, 3> position{};
    std::array<double, 3> velocity{};
};
BOOST_DESCRIBE_STRUCT(Particle, (), (position, velocity))

/// Always inlined, so that each caller has it under its own flags.
[[gnu::always_inline]] inline void Move(Particle& particle, double dt) {
    particle.position[0] += particle.velocity[0] * dt;
    particle.position[1] += particle.velocity[1] * dt;
    particle.position[2] += particle.velocity[2] * dt;
}

/// Compiled at -O3, with none of tactus's flags.
void MoveAllAtO3(std::vector<Particle>& particles, double dt);

}  // namespace bench
