#pragma once

#include <tactus/scene/game_node.hpp>

namespace tactus {

/// Derive from this, override Start and whichever other callbacks you need, and add the class to a Game.
class Scene : public GameNode {
protected:
    void Start() override = 0;
    /// First in every step of every clock.
    virtual void OnStep(Clock /*clock*/) {}
    /// In place of the constructor, when a scene of Game::KeepScene is used again. Its declared fields are already as
    /// the constructor left them: reset whatever else the next run could see.
    virtual void Reset() {}

private:
    friend struct detail::NodeAccess;

    TACTUS_STATE(Scene, GameNode)
};

}  // namespace tactus
