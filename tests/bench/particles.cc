#include <bench/particles.hpp>

namespace bench {

void MoveAllAtO3(std::vector<Particle>& particles, double dt) {
    for (Particle& particle : particles) Move(particle, dt);
}

}  // namespace bench
