#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <tactus/replay/decoder.hpp>
#include <tactus/replay/replayer.hpp>

namespace tactus::detail {

/// A guest's confirmed simulation: it replays the server's stream, and checks it. Between calls it holds no event that
/// waits for its instant, so a snapshot of it has none either.
class Replica {
public:
    /// What a frame of the stream held.
    struct Frame {
        std::vector<Event> events;
        std::uint32_t hash = 0;
    };
    enum class Progress : std::uint8_t { None, Begun, Frame, Other };

    explicit Replica(const Game& game) : game(game) {}

    void Push(std::string_view bytes) { decoder.Push(bytes); }
    /// Acts on one record, if a whole one has come. Throws Error for a stream that cannot be followed.
    Progress Step();
    /// No more will come; `damage` says why, unless all is well.
    void End(const std::string& damage);

    /// False until the first keyframe has come; only then may the functions below be called.
    [[nodiscard]] bool HasBegun() const { return hasBegun; }
    [[nodiscard]] const RecordingHeader& Header() const { return header; }
    [[nodiscard]] Replayer& GetReplayer() { return *replayer; }
    [[nodiscard]] const Replayer& GetReplayer() const { return *replayer; }
    [[nodiscard]] const Frame& LastFrame() const { return last; }

private:
    void Run(RecordedFrame frame);

    const Game& game;
    RecordingDecoder decoder;
    RecordingHeader header;
    std::optional<Replayer> replayer;
    std::vector<Event> coming;
    std::size_t comingBytes = 0;
    Frame last;
    bool hasBegun = false;
};

}  // namespace tactus::detail
