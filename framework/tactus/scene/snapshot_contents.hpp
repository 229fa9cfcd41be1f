#pragma once

#include <tactus/core/edition.hpp>
#include <tactus/input/event.hpp>
#include <tactus/scene/settings.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

struct SnapshotContents {
    std::string game;
    std::chrono::nanoseconds now{};
    std::uint64_t seed = 0;
    std::shared_ptr<const Settings> settings;
    /// In the order they will arrive.
    std::vector<Event> pending;
    StateImage image;

    /// Game::classes of the simulation that saved it. One with the same, and the same edition, need not check it and
    /// can keep its nodes. Empty for one read from bytes.
    std::shared_ptr<const void> classes;
    Edition edition{};
};

}  // namespace tactus::detail
