#pragma once

#include <cstdint>
#include <string>

namespace tactus {

/// What a node has given to Emit, as a player's side hears of it. Only a guest that predicts has any but confirmed
/// ones: it hears of each once as Predicted, and then once as Confirmed or Cancelled.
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
