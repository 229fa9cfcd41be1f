#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <tactus/frames/frame_grid.hpp>
#include <tactus/net/own_events.hpp>
#include <tactus/net/replica.hpp>

namespace tactus::detail {

/// A guest's predicted simulation: a copy of the confirmed one that runs on ahead, on the server's frame grid, with the
/// guest's own events and no others. It keeps what each frame assumed, to hold against the stream.
class Forecast final : public FrameSource {
public:
    using Time = std::chrono::nanoseconds;

    enum class Match : std::uint8_t {
        Agrees,
        OtherInput,
        /// The events and frames were the same, and the hash is not.
        OtherResult,
    };

    Forecast(const Game& game, const RecordingHeader& header, Rate fps, const OwnEvents& own);

    /// Starts again from that simulation. Throws as Save and Restore do.
    void Restore(const SceneManager& confirmed);
    /// Runs the frames that end by then, unless one quits or throws.
    void RunTo(Time instant);
    /// Holds the oldest frame against the one that the stream has brought, which ended at `end`, and forgets it.
    Match Compare(const Replica::Frame& confirmed, Time end);

    [[nodiscard]] bool HasStopped() const { return manager.HasQuit() || manager.HasFailed(); }
    [[nodiscard]] SceneManager& Manager() override { return manager; }
    [[nodiscard]] const SceneManager& Manager() const { return manager; }

private:
    struct Assumed {
        Time end;
        std::vector<Event> events;
        std::optional<std::uint32_t> hash;
    };

    [[nodiscard]] std::optional<Time> NextEnd() const override;
    FrameResult RunNext(Time due) override;

    SceneManager manager;
    FrameGrid grid;
    const OwnEvents& own;
    Snapshot snapshot;
    std::deque<Assumed> frames;
    Time goal{};
    /// Past the manager's instant if the budget of steps has cut a frame.
    Time fedUpTo{};
    int runsSinceHash = 0;
};

}  // namespace tactus::detail
