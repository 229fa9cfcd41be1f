#pragma once

#include <tactus/tactus.hpp>

namespace scenes {

/// In astronomical units and years, with masses such that G is 1.
struct Body {
    std::string name;
    tactus::Vector3d position;
    tactus::Vector3d velocity;
    double mass = 0;
};
BOOST_DESCRIBE_STRUCT(Body, (), (name, position, velocity, mass))

/// From a table in AU, AU a day and suns. The first body gets the velocity that makes the total momentum zero.
/// Throws InputError.
std::vector<Body> ReadBodies(const tactus::Table& table, const std::string& source);

/// Names a number that is far too large for the table's units, as one in kilograms or metres is; empty if none is.
std::string FindWrongUnit(const tactus::Table& table);

/// Every pair pulls, then every body moves with its new velocity.
void MoveBodies(std::vector<Body>& bodies, double years);

double TotalEnergy(const std::vector<Body>& bodies);

}  // namespace scenes
