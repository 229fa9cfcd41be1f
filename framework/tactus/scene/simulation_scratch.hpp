#pragma once

#include <tactus/scene/simulation.hpp>
#include <tactus/state/image_reader.hpp>

namespace tactus::detail {

/// Made on first use, and kept so that hashing, saving and restoring every frame allocate nothing.
struct Simulation::PackingScratch {
    StatePacker packer;
    ImageReader reader;

    TimelineState timeline;
    LastFrameState lastFrame;
    InputState input;
    UnreadState unread;
    std::vector<StoredPlace> places;
    StackState stack;
    /// The state once every Awake has run, to compare with what was restored.
    StateImage awoken;
    std::vector<std::string> services;
    ObjectsState objects;
    /// That of `objects`, if they are the store's.
    std::optional<std::uint64_t> objectsVersion;
};

}  // namespace tactus::detail
