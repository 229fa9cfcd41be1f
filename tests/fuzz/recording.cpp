#include <sstream>

#include <fuzz/edits.hpp>
#include <support/toy.hpp>

#include <tactus/replay/format.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>

using namespace toy;
using detail::BlockKind;

namespace {

std::string Record() {
    SceneManager manager = Start();
    std::ostringstream bytes;
    Recorder recorder{manager, bytes, {.keyframeEvery = 100ms}};
    manager.Feed(Event::Message("mail", "hello"));
    for (int frame = 0; frame < 4; ++frame) manager.RunFrame(30ms);
    recorder.Finish();
    return bytes.str();
}

/// Changes one block beneath its checksum and, if `deep`, beneath its compression.
std::string EditBlock(const std::string& good, std::size_t which, bool deep, std::string_view edits) {
    detail::BlockSplitter splitter;
    splitter.Push(good);
    std::string bytes = detail::MakePrelude(detail::recordingVersion);
    for (std::uint64_t index = 0; const auto block = splitter.Next(); ++index) {
        const auto within = [&](std::string_view packed) {
            return detail::Compress(Edited(detail::Decompress(packed), edits));
        };
        std::string payload{block->payload};
        if (index == which && deep && block->kind == BlockKind::Header) {
            payload = within(payload);
        } else if (index == which && deep && block->kind == BlockKind::Keyframe) {
            auto keyframe = detail::FromBytes<detail::Keyframe>(payload);
            keyframe.compressed = within(keyframe.compressed);
            payload = detail::ToBytes(keyframe);
        } else if (index == which) {
            payload = Edited(payload, edits);
        }
        bytes += detail::MakeBlock({block->kind, payload}, index);
    }
    return bytes;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::string good = Record();
    if (size == 0) return 0;
    const std::string_view edits = AsText(data + 1, size - 1);
    std::istringstream stream{data[0] >= 240 ? Edited(good, edits)
                                             : EditBlock(good, data[0] % 8, data[0] < 128, edits)};
    try {
        // An Advance may honestly be years long.
        Player player{TheGame(), stream, {.until = 300ms}};
        static_cast<void>(player.Run().ToText());
        player.Seek(140ms);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): anything else is a fault.
    }
    return 0;
}
