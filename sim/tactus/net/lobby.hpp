#pragma once

#include <cstdint>

#include <boost/describe/class.hpp>

namespace tactus {

/// The players of a game that has not started. It starts once `present` is `needed`.
struct Lobby {
    std::uint8_t present = 0;
    std::uint8_t needed = 0;

    bool operator==(const Lobby&) const = default;
};
BOOST_DESCRIBE_STRUCT(Lobby, (), (present, needed))

}  // namespace tactus
