#pragma once

#include <cstdint>
#include <string>

namespace tactus {

/// A value that a node has passed to Emit, as reported to a player. A guest that predicts gets each output once as
/// Predicted, and then once as Confirmed or Cancelled. Everyone else gets only Confirmed outputs.
struct SceneOutput {
    enum class Status : std::uint8_t { Predicted, Confirmed, Cancelled };

    /// True the first time that an output is heard of, which is when to play its sound.
    [[nodiscard]] bool IsNew() const { return !wasPredicted; }

    std::string name;
    std::string value;
    Status status = Status::Confirmed;
    /// It has come before, as Predicted.
    bool wasPredicted = false;
};

}  // namespace tactus
