#pragma once

#include <tactus/core/edition.hpp>
#include <tactus/scene/scene.hpp>

namespace scenes {

/// The key of the menu of games. Recordings from before the third edition go back to a shorter one.
inline const char* MenuKey() { return tactus::RunningEdition() >= 3 ? "games" : "menu"; }

/// A scene that has a pause menu.
class GameScene : public tactus::Scene {
protected:
    /// Opens the pause menu if Escape was pressed, and says whether it did. Call it once, from Update or from the steps
    /// of a clock that the scene never stops. The menu holds Gameplay, UI and Background, and the scene's own clocks
    /// wait. Going back to the menu puts the scale of those three back to 1.
    bool PauseOnEscape();

private:
    TACTUS_STATE(GameScene, tactus::Scene)
};

}  // namespace scenes
