#include <array>

#include <fmt/format.h>

#include <tactus/core/duration.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/decoder.hpp>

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

StateImage Keyframe::Unpack() const {
    try {
        const std::string bytes = Decompress(compressed);
        ByteReader reader{bytes};
        StateImage image = StateImage::Load(reader);
        reader.ExpectEnd();
        return image;
    } catch (const FormatError& error) {
        throw DamagedRecording(fmt::format("the keyframe at {} is damaged: {}", FormatDuration(now), error.what()));
    }
}

DamagedRecording RecordingDecoder::Damage(const std::string& what) const {
    if (stage == Stage::Header)
        return DamagedRecording{fmt::format("the recording is {}; nothing of it can be replayed", what)};
    return DamagedRecording{
        fmt::format("the recording is {}; it is good up to frame {}, at {}", what, frames, FormatDuration(now))};
}

std::optional<Record> RecordingDecoder::Next() {
    try {
        return ReadRecord();
    } catch (const Error& error) {
        if (blocks.Version() == 0 && dynamic_cast<const FormatError*>(&error) == nullptr) throw;
        throw Damage(fmt::format("damaged after byte {} ({})", blocks.Offset(), error.what()));
    }
}

void RecordingDecoder::ExpectEnd() const {
    if (blocks.Offset() == 0 && !blocks.HasSpareBytes()) throw Damage("cut short (the file is empty)");
    if (stage != Stage::Ended) throw Damage(fmt::format("cut short after byte {}", blocks.Offset()));
}

std::optional<Record> RecordingDecoder::ReadRecord() {
    if (!entries.AtEnd()) return ReadEntry();
    if (stage == Stage::Ended && blocks.HasSpareBytes()) throw FormatError("more bytes follow its end");
    const std::optional<Block> block = joiner.Next(blocks);
    if (!block) return std::nullopt;
    if (stage == Stage::Header && block->kind == BlockKind::Header) {
        RecordingHeader header = ReadHeader(block->payload);
        stage = Stage::FirstKeyframe;
        return header;
    }
    if (stage != Stage::Header && block->kind == BlockKind::Keyframe) return ReadKeyframe(block->payload);
    if (stage == Stage::Frames && block->kind == BlockKind::Frames) {
        entryBytes = block->payload;
        entries = EntryReader{entryBytes};
        return ReadEntry();
    }
    if (stage >= Stage::Frames && block->kind == BlockKind::End) {
        stage = Stage::Ended;
        return RecordingEnd{};
    }
    throw FormatError("a block is out of place");
}

RecordingHeader RecordingDecoder::ReadHeader(std::string_view payload) const {
    std::string bytes = Decompress(payload);
    if (blocks.Version() == 1) bytes += ToBytes(Edition::First);
    auto header = FromBytes<RecordingHeader>(bytes);
    if (header.edition < Edition::First) throw FormatError("it names no edition");
    return header;
}

void RecordingDecoder::Resume(const Bookmark& place) {
    blocks.Resume(place.offset, place.block);
    joiner = {};
    entries = EntryReader{};
    stage = Stage::Frames;
    frames = place.frames;
    now = lastEvent = place.now;
}

Record RecordingDecoder::ReadEntry() {
    if (stage == Stage::Failed) throw FormatError("it goes on after a failure");
    Record record = entries.Next(now);
    if (const auto* event = std::get_if<Event>(&record)) {
        if (event->at <= now || event->at < lastEvent) throw FormatError("an event is out of order");
        lastEvent = event->at;
    } else {
        const auto& frame = std::get<RecordedFrame>(record);
        if (now + frame.length < lastEvent) throw FormatError("an event lies outside its frame");
        now += frame.length;
        ++frames;
        if (frame.failure) stage = Stage::Failed;
    }
    return record;
}

Record RecordingDecoder::ReadKeyframe(std::string_view payload) {
    auto keyframe = FromBytes<Keyframe>(payload);
    if (stage == Stage::FirstKeyframe && keyframe.now >= 0ns && keyframe.now <= limits::timelineEnd) {
        now = keyframe.now;
        stage = Stage::Frames;
    }
    if (keyframe.frame != frames || keyframe.now != now) throw FormatError("a keyframe is out of place");
    return keyframe;
}

RecordingReader::RecordingReader(std::istream& stream)
    : stream(stream), origin(stream.tellg()), header(std::get<RecordingHeader>(*Next())) {}

void RecordingReader::SeekTo(std::istream::pos_type position) {
    stream.clear();
    if (!stream.seekg(position)) throw InputError("the recording could not be read again");
}

void RecordingIndex::RebuildRoster(SceneManager& manager) const {
    for (const Event& event : joinsAndLeaves) {
        if (event.at <= manager.Now()) SimulationOf(manager).input.GetRoster().Track(event);
    }
}

RecordingIndex RecordingReader::Survey() {
    stream.clear();
    const std::istream::pos_type position = stream.tellg();
    SeekTo(origin);
    RecordingReader whole{stream};
    RecordingIndex index;
    try {
        while (std::optional<Record> record = whole.Next()) {
            auto* const keyframe = std::get_if<Keyframe>(&*record);
            if (keyframe != nullptr) index.keyframes.push_back({whole.decoder.KeyframePlace(), keyframe->blocker});
            if (const auto* frame = std::get_if<RecordedFrame>(&*record)) {
                index.lastFrame = whole.decoder.Now() - frame->length;
                index.endsInFailure = frame->failure.has_value();
            } else if (const auto* event = std::get_if<Event>(&*record)) {
                if (event->kind == Event::Kind::Press) index.lastPress = whole.decoder.Now();
                const bool isOfRoster = event->kind == Event::Kind::Join || event->kind == Event::Kind::Leave;
                if (isOfRoster && whole.decoder.Version() < 3) index.joinsAndLeaves.push_back(*event);
            }
        }
    } catch (const DamagedRecording& damage) {
        index.damage = damage.what();
    }
    index.end = whole.decoder.Now();
    SeekTo(position);
    return index;
}

void RecordingReader::Resume(const Bookmark& place) {
    SeekTo(origin + static_cast<std::streamoff>(place.offset));
    decoder.Resume(place);
}

std::optional<Record> RecordingReader::Next() {
    for (;;) {
        if (std::optional<Record> record = decoder.Next()) return record;
        std::array<char, 16'384> chunk;
        stream.read(chunk.data(), chunk.size());
        if (stream.bad()) throw InputError("the recording could not be read");
        if (stream.gcount() == 0 && !decoder.ReleaseFrames()) break;
        decoder.Push({chunk.data(), static_cast<std::size_t>(stream.gcount())});
    }
    decoder.ExpectEnd();
    return std::nullopt;
}

}  // namespace tactus::detail
