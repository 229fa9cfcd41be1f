#include <tactus/engine/scene_fields.hpp>

namespace tactus::detail {

Value SceneFields::Read(const SceneManager& manager) {
    if (manager.GetCurrentScene() == nullptr) return Value::Object();
    packer.BeginImage(image);
    packer.AddFields("scene", "", 0, *manager.GetCurrentScene());
    packer.EndImage();
    return image.Decode(image.Parts().front());
}

}  // namespace tactus::detail
