#include <array>
#include <numbers>

#include <fmt/format.h>

#include <scenes/orbits/bodies.hpp>

namespace scenes {

using tactus::Vector3d;

std::vector<Body> ReadBodies(const tactus::Table& table, const std::string& source) {
    constexpr std::size_t mostBodies = 1000;
    constexpr double daysInYear = 365.24;
    constexpr double solarMass = 4 * std::numbers::pi * std::numbers::pi;
    if (table.Rows() == 0) throw tactus::InputError(source, 1, "there are no bodies");
    if (table.Rows() > mostBodies)
        throw table.Fault(mostBodies, fmt::format("there can be at most {} bodies", mostBodies));

    std::vector<Body> bodies;
    Vector3d momentum = Vector3d::Zero();
    for (std::size_t row = 0; row < table.Rows(); ++row) {
        const auto vector = [&](const std::string& prefix) {
            return Vector3d{table.Number(row, prefix + 'x'), table.Number(row, prefix + 'y'),
                            table.Number(row, prefix + 'z')};
        };
        Body body{table.Text(row, "name"), vector(""), vector("v") * daysInYear, table.Number(row, "mass") * solarMass};
        if (body.mass < 0 || (row == 0 && body.mass == 0)) {
            throw table.Fault(row, "a mass cannot be negative, and the first body must have some");
        }
        if (std::ranges::find(bodies, body.position, &Body::position) != bodies.end()) {
            throw table.Fault(row, "this body is at the same place as an earlier one");
        }
        if (row > 0) momentum += body.velocity * body.mass;
        bodies.push_back(std::move(body));
    }
    bodies.front().velocity = -momentum / bodies.front().mass;
    return bodies;
}

std::string FindWrongUnit(const tactus::Table& table) {
    struct Unit {
        const char* column;
        double most;
        const char* name;
    };
    // More than the heaviest black hole, than the way to the nearest star, and than a twentieth of the speed of light.
    constexpr const char *length = "astronomical units", *speed = "astronomical units a day";
    constexpr std::array<Unit, 7> units{{{"mass", 1e11, "masses of the Sun"},
                                         {"x", 3e5, length},
                                         {"y", 3e5, length},
                                         {"z", 3e5, length},
                                         {"vx", 9, speed},
                                         {"vy", 9, speed},
                                         {"vz", 9, speed}}};
    for (const auto& [column, most, name] : units) {
        for (std::size_t row = 0; row < table.Rows(); ++row) {
            if (std::fabs(table.Number(row, column)) <= most) continue;
            return table
                .Fault(row, fmt::format("{} is read in {}, and {} is so large that it may be in kilograms, metres or "
                                        "seconds",
                                        column, name, table.Text(row, column)))
                .what();
        }
    }
    return {};
}

void MoveBodies(std::vector<Body>& bodies, double years) {
    for (auto first = bodies.begin(); first != bodies.end(); ++first) {
        for (auto second = first + 1; second != bodies.end(); ++second) {
            const Vector3d apart = first->position - second->position;
            const double squared = apart.squaredNorm();
            const double pull = years / (squared * std::sqrt(squared));
            first->velocity -= apart * (second->mass * pull);
            second->velocity += apart * (first->mass * pull);
        }
    }
    for (Body& body : bodies) body.position += body.velocity * years;
}

double TotalEnergy(const std::vector<Body>& bodies) {
    double energy = 0;
    for (auto first = bodies.begin(); first != bodies.end(); ++first) {
        energy += 0.5 * first->mass * first->velocity.squaredNorm();
        for (auto second = first + 1; second != bodies.end(); ++second) {
            energy -= first->mass * second->mass / (first->position - second->position).norm();
        }
    }
    return energy;
}

}  // namespace scenes
