#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <tactus/core/error.hpp>

namespace tactus::python {

/// Becomes the package's SimulationError. An InputError becomes a ValueError, and any other Error a RuntimeError.
struct SceneFailure : Error {
    /// `recording` is empty if there is none.
    SceneFailure(const std::string& message, std::optional<std::size_t> environment, std::uint64_t seed,
                 const std::string& recording);

    std::optional<std::size_t> environment;
    std::uint64_t seed;
    std::string recording;
};

/// Throws what Python should see of the exception that is being handled, which came from a scene with this seed.
[[noreturn]] void RethrowFromScene(std::uint64_t seed, const std::string& recording = {});

}  // namespace tactus::python
