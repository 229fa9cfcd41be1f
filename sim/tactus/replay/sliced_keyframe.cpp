#include <tactus/core/limits.hpp>
#include <tactus/replay/sliced_keyframe.hpp>

namespace tactus::detail {

void KeyframeSlicer::Begin() {
    constexpr std::size_t mostSlices = 100;
    head.Clear();
    image.StoreHead(head);
    rests = {head.Bytes(), image.bytes.Bytes()};
    const std::size_t size = rests[0].size() + rests[1].size();
    compressor.Begin(size);
    sliceBytes = std::max(leastSliceBytes, size / mostSlices);
    underWay = true;
}

std::string_view KeyframeSlicer::NextSlice() {
    std::string_view& rest = rests[rests[0].empty() ? 1 : 0];
    const std::size_t size = std::min(sliceBytes, rest.size());
    slice.clear();
    underWay = size > 0;
    if (underWay) compressor.Add(rest.substr(0, size), slice);
    rest.remove_prefix(size);
    return slice;
}

bool KeyframeJoiner::Keep(const Block& block) {
    keptBytes += block.payload.size() + sizeof(std::string);
    if (keptBytes > 2 * limits::stateBytes) throw FormatError("a keyframe never ends");
    if (block.kind == BlockKind::Frames) {
        held.emplace_back(block.payload);
        return false;
    }
    if (block.kind != BlockKind::KeyframeSlice) throw FormatError("a block is out of place");
    keyframe.compressed += block.payload;
    return block.payload.empty();
}

std::optional<Block> KeyframeJoiner::Next(BlockSplitter& blocks) {
    while (isJoining || held.empty()) {
        if (!isJoining) std::tie(offset, index) = std::pair{blocks.Offset(), blocks.Count()};
        std::optional<Block> block;
        try {
            block = blocks.Next();
        } catch (const FormatError&) {
            // The splitter throws again once the frames before the damage have been given.
            if (!DropKeyframe()) throw;
            continue;
        }
        if (!block || (!isJoining && block->kind != BlockKind::KeyframeHead)) return block;
        if (!isJoining) {
            keyframe = FromBytes<Keyframe>(block->payload);
            keptBytes = 0;
            isJoining = true;
        } else if (Keep(*block)) {
            isJoining = false;
            given = ToBytes(std::exchange(keyframe, {}));
            return Block{BlockKind::Keyframe, given};
        }
    }
    given = std::move(held.front());
    held.pop_front();
    return Block{BlockKind::Frames, given};
}

}  // namespace tactus::detail
