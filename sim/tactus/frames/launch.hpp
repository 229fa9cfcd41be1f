#pragma once

#include <string>

#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// How a new run begins.
struct Launch {
    /// Throws InputError if the settings give a rate to a clock that the scene does not have.
    void LoadInto(SceneManager& manager) const;

    std::string scene;
    Settings settings;
    Rate fps = Hz(60);
};

}  // namespace tactus::detail
