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

/// Throws what Python should see of the SimulationError that is being handled, which came from a scene with this seed.
[[noreturn]] void RethrowFromScene(std::uint64_t seed, const std::string& recording = {});
/// The same for a first load, in which a scene that refuses a parameter or an asset has had a wrong argument.
[[noreturn]] void RethrowFromLoad(std::uint64_t seed);

}  // namespace tactus::python
