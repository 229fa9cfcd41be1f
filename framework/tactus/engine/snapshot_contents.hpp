#pragma once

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

    /// The simulation that saved it, which need not check it and can keep its nodes. Empty for one read from bytes.
    std::weak_ptr<const void> origin;
    std::uint64_t objectsVersion = 0;
};

}  // namespace tactus::detail
