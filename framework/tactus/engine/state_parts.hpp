#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tactus/state/image.hpp>

namespace tactus::detail {

class Simulation;

/// How an image is to be loaded.
struct Loading {
    /// The nodes that exist may be kept.
    bool reuse = false;
    /// The simulation had neither failed nor quit, so each of its objects has started and stands in its lists.
    bool isSettled = false;
    /// If given, the image is checked and converted to this program's types, and each change is noted here.
    std::vector<std::string>* notes = nullptr;
};

/// Turns the parts of a simulation into bytes, and back. state_parts.cpp lists the parts. It keeps its memory, so that
/// hashing, saving and loading in every frame allocate nothing.
class StateParts {
public:
    explicit StateParts(Simulation& simulation);
    ~StateParts();

    [[nodiscard]] std::uint64_t Hash();
    void Capture(StateImage& image);
    /// Calls no Awake. Throws FormatError, after which only destroying the simulation is safe.
    void Load(const StateImage& image, const Loading& loading);

private:
    struct Parts;

    void Pack();

    Simulation& simulation;
    StatePacker packer;
    ImageReader reader;
    std::unique_ptr<Parts> parts;
};

}  // namespace tactus::detail
