#pragma once

#include <optional>
#include <sstream>
#include <vector>

#include <support/probe.hpp>

#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>

namespace tactus::test {

/// Records the probe "a" into memory, and replays it with the same hooks.
struct RecordingRig : ProbeRig {
    using ProbeRig::ProbeRig;

    void Record(const RecorderOptions& options = {}) {
        manager.LoadScene("a");
        const auto keep = [this](std::string_view block) { blockEnds.push_back(bytes.append(block).size()); };
        recorder.emplace(manager, keep, options);
    }
    void RunFrames(int count) {
        for (; count > 0; --count) manager.RunFrame(20ms);
    }
    [[nodiscard]] Verdict Replay(const std::string& recording, const PlayerOptions& options = {}) const {
        std::istringstream stream{recording};
        return Player{game, stream, options}.Run();
    }
    Verdict FinishAndReplay() {
        recorder->Finish();
        return Replay(bytes);
    }

    std::string bytes;
    std::vector<std::size_t> blockEnds;
    std::optional<Recorder> recorder;
};

}  // namespace tactus::test
