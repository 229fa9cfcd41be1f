#pragma once

#include <memory>
#include <string>

#include <boost/test/unit_test.hpp>
#include <support/refusal.hpp>

#include <tactus/scene/alarm.hpp>
#include <tactus/scene/sequence.hpp>
#include <tactus/tactus.hpp>

namespace tactus::test {

/// A scene that keeps, as state, a log of what happened and in which step of Gameplay.
struct Logging : Scene {
    void Start() override {}
    void Note(const std::string& word) {
        log += (log.empty() ? "" : " ") + word + '@' + std::to_string(Time().Ticks(Clock::Gameplay));
    }
    std::function<void()> Noting(const std::string& word) {
        return [this, word] { Note(word); };
    }

    std::string log;
    TACTUS_STATE(Logging, Scene, log)
};

/// A simulation of one scene at the usual rates: Gameplay 60 Hz, UI 30 and Background 10.
template <class SceneClass>
struct Staged {
    template <class... Arguments>
    explicit Staged(const Arguments&... arguments) {
        game.AddScene<SceneClass>("main", arguments...);
        game.AddScene<Logging>("cover");
        manager->LoadScene("main");
    }

    SceneClass& Top() { return manager->GetScene<SceneClass>(); }
    /// Goes on in a new manager, by way of a snapshot's bytes.
    void Move() {
        const std::uint64_t hash = manager->Hash();
        const Snapshot snapshot = Snapshot::FromBytes(manager->Save().ToBytes());
        manager = std::make_unique<SceneManager>(game);
        BOOST_TEST_REQUIRE(manager->Restore(snapshot).empty());
        BOOST_TEST_REQUIRE(manager->Hash() == hash);
    }

    Game game{"saved"};
    std::unique_ptr<SceneManager> manager = std::make_unique<SceneManager>(game);
};

}  // namespace tactus::test
