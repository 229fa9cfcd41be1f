#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include <tactus/core/edition.hpp>
#include <tactus/input/event.hpp>
#include <tactus/scene/settings.hpp>
#include <tactus/state/image.hpp>

// What a recording holds, in the order it happened. docs/formats.md gives the bytes.
namespace tactus::detail {

inline constexpr std::uint32_t recordingVersion = 3;

/// A recording that is cut short or damaged, and good up to there. `Main` exits with status 3.
class DamagedRecording : public Error {
public:
    using Error::Error;
};

struct RecordingHeader {
    std::string game;
    std::string gameVersion;
    std::string scene;
    Params sceneParams;
    Settings settings;
    /// The recorder started in mid-run, so the first keyframe is restored in place of loading the scene.
    bool startsFromKeyframe = false;
    /// Facts about the program that made it.
    std::map<std::string, std::string> build;
    /// Format 1 ends before this field, and is of the first edition.
    Edition edition = newestEdition;
};
BOOST_DESCRIBE_STRUCT(RecordingHeader, (),
                      (game, gameVersion, scene, sceneParams, settings, startsFromKeyframe, build, edition))

struct RecordedFrame {
    std::chrono::nanoseconds length{};
    /// False for an Advance.
    bool isFrame = true;
    /// The low half of the hash after it.
    std::uint32_t hash = 0;
    /// What the frame threw, `length` into it. It then has no hash.
    std::optional<std::string> failure{};
};

struct Keyframe {
    /// How many frames came before it.
    std::uint64_t frame = 0;
    std::chrono::nanoseconds now{};
    /// Why it is for comparison only; empty if it can be restored.
    std::string blocker;
    std::string compressed;

    /// Throws DamagedRecording.
    [[nodiscard]] StateImage Unpack() const;
};
BOOST_DESCRIBE_STRUCT(Keyframe, (), (frame, now, blocker, compressed))

struct RecordingEnd {};

/// A header, a keyframe, then each frame after the events that arrived in it, with keyframes between; then the end.
using Record = std::variant<RecordingHeader, Event, RecordedFrame, Keyframe, RecordingEnd>;

}  // namespace tactus::detail
