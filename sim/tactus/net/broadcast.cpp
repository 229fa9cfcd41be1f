#include <tactus/core/limits.hpp>
#include <tactus/net/broadcast.hpp>
#include <tactus/replay/compression.hpp>
#include <tactus/replay/records.hpp>

namespace tactus::detail {

Broadcast::Broadcast(SceneManager& manager, std::chrono::nanoseconds keyframeEvery)
    : recorder(manager,
               [this](std::string_view bytes) {
                   splitter.Push(bytes);
                   while (const std::optional<Block> block = splitter.Next()) Keep(*block);
               },
               {.keyframeEvery = keyframeEvery, .flushEvery = 0ns}) {}

void Broadcast::Keep(const Block& block) {
    if (block.kind == BlockKind::Header) {
        header = block.payload;
        auto fields = FromBytes<RecordingHeader>(Decompress(header));
        fields.startsFromKeyframe = true;
        headerForKeyframe = Compress(ToBytes(fields));
        return;
    }
    std::size_t size = block.payload.size();
    if (block.kind == BlockKind::Keyframe) {
        size = std::min(size, limits::clientBacklogBytes / 16);
        const auto keyframe = FromBytes<Keyframe>(block.payload);
        if (keyframe.blocker.empty() || weight == 0) {
            opening = Cursor{.block = firstBlock + blocks.size(), .firstFrame = keyframe.frame};
        }
    }
    blocks.push_back({block.kind, std::string{block.payload}, weight});
    weight += size + sizeof(Kept);
    if (opening && Backlog(*opening) > limits::catchUpBytes) opening.reset();
}

std::string Broadcast::Read(Cursor& cursor) const {
    if (cursor.written == 0) {
        return MakePrelude(recordingVersion) +
               MakeBlock({BlockKind::Header, cursor.block == 0 ? header : headerForKeyframe}, cursor.written++);
    }
    if (cursor.block == firstBlock + blocks.size()) return {};
    const Kept& kept = blocks[cursor.block - firstBlock];
    if (kept.kind == BlockKind::End && !givesEnd) return {};
    ++cursor.block;
    if (kept.kind != BlockKind::Keyframe) return MakeBlock({kept.kind, kept.payload}, cursor.written++);
    auto keyframe = FromBytes<Keyframe>(kept.payload);
    keyframe.frame -= cursor.firstFrame;
    return MakeBlock({kept.kind, ToBytes(keyframe)}, cursor.written++);
}

std::uint64_t Broadcast::Backlog(const Cursor& cursor) const {
    const std::uint64_t index = cursor.block - firstBlock;
    return index == blocks.size() ? 0 : weight - blocks[index].weightBefore;
}

void Broadcast::Forget(std::uint64_t block) {
    if (opening) block = std::min(block, opening->block);
    for (; firstBlock < block && !blocks.empty(); ++firstBlock) blocks.pop_front();
}

}  // namespace tactus::detail
