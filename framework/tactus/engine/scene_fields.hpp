#pragma once

#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

/// Reads the declared fields of the current scene as values. Keep one to read often.
class SceneFields {
public:
    /// An object, which is empty before the first load.
    Value Read(const SceneManager& manager);

private:
    StatePacker packer;
    StateImage image;
};

}  // namespace tactus::detail
