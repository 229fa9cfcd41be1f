#include <tactus/net/broadcast.hpp>

namespace tactus::detail {
namespace {

/// The block as it is in this reader's recording. Only the head and the checksum, and a keyframe's first field, differ
/// between readers.
std::string MakeReadersBlock(const Block& block, const Broadcast::Cursor& cursor) {
    if (block.kind != BlockKind::Keyframe) return MakeBlock(block, cursor.written);
    auto keyframe = FromBytes<Keyframe>(block.payload);
    keyframe.frame -= cursor.firstFrame;
    return MakeBlock({block.kind, ToBytes(keyframe)}, cursor.written);
}

}  // namespace

Broadcast::Broadcast(SceneManager& manager, std::chrono::nanoseconds keyframeEvery)
    : recorder(manager, Recorder::TypedSink{[this](const TypedBlock& block) {
                   std::visit([this](const auto& typed) { Keep(typed); }, block);
               }},
               {.keyframeEvery = keyframeEvery, .flushEvery = 0ns}) {}

void Broadcast::Keep(RecordingHeader fields) {
    header = Compress(ToBytes(fields));
    fields.startsFromKeyframe = true;
    headerForKeyframe = Compress(ToBytes(fields));
}

void Broadcast::Keep(const Keyframe& keyframe) {
    blocker = keyframe.blocker;
    if (blocker.empty() || weight == 0)
        opening = Cursor{.block = firstBlock + blocks.size(), .firstFrame = keyframe.frame};
    Keep(Block{BlockKind::Keyframe, ToBytes(keyframe)});
}

void Broadcast::Keep(const Block& block) {
    const std::size_t size =
        block.kind == BlockKind::Keyframe ? std::min(block.payload.size(), heaviestBurst) : block.payload.size();
    blocks.push_back({block.kind, std::string{block.payload}, weight});
    weight += size + sizeof(Kept);
    if (opening && Backlog(*opening) > limits::catchUpBytes) opening.reset();
}

std::optional<Block> Broadcast::NextBlock(const Cursor& cursor) const {
    if (cursor.written == 0) return Block{BlockKind::Header, cursor.block == 0 ? header : headerForKeyframe};
    if (cursor.block == firstBlock + blocks.size()) return std::nullopt;
    const Kept& kept = blocks[cursor.block - firstBlock];
    if (kept.kind == BlockKind::End && !givesEnd) return std::nullopt;
    return Block{kept.kind, kept.payload};
}

// In pieces, so that the server does not hold a copy of a large state for each reader that is slow to take it.
std::string Broadcast::Read(Cursor& cursor) const {
    constexpr std::size_t pieceBytes = 2 * limits::serverMessageBytes;
    const std::optional<Block> block = NextBlock(cursor);
    if (!block) return {};
    const std::size_t size = std::min(pieceBytes, block->payload.size() - cursor.offset);
    std::string piece;
    if (cursor.offset == 0) {
        piece = MakeReadersBlock(*block, cursor);
        cursor.checksum = piece.substr(piece.size() - checksumBytes);
        piece.resize(blockHeadBytes + size);
        if (cursor.written == 0) piece.insert(0, MakePrelude(recordingVersion));
    } else {
        piece = block->payload.substr(cursor.offset, size);
    }
    cursor.offset += size;
    if (cursor.offset < block->payload.size()) return piece;
    cursor.offset = 0;
    if (cursor.written++ > 0) ++cursor.block;
    piece += cursor.checksum;
    return piece;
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
