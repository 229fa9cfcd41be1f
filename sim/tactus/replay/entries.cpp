#include <tactus/core/limits.hpp>
#include <tactus/replay/entries.hpp>

namespace tactus::detail {
namespace {

/// The values are part of the file format. Frames on a grid differ from the one before by at most a nanosecond.
enum class EntryTag : std::uint8_t { Shorter, Same, Longer, Frame, Advance, Event, Failure };

/// Unsigned LEB128.
void PutLength(ByteWriter& writer, std::chrono::nanoseconds length) {
    auto rest = static_cast<std::uint64_t>(length.count());
    for (; rest >= 0x80; rest >>= 7U) writer.Put(static_cast<std::uint8_t>(rest | 0x80U));
    writer.Put(static_cast<std::uint8_t>(rest));
}

std::chrono::nanoseconds GetLength(ByteReader& reader) {
    std::uint64_t length = 0;
    for (unsigned shift = 0; shift < 63; shift += 7) {
        const auto byte = reader.Get<std::uint8_t>();
        length |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) return std::chrono::nanoseconds{static_cast<std::int64_t>(length)};
    }
    throw FormatError("a length has too many digits");
}

}  // namespace

void EntryWriter::Add(const Event& event, std::chrono::nanoseconds frameStart) {
    Write(writer, EntryTag::Event);
    PutLength(writer, event.at - frameStart);
    WriteEventBody(writer, event);
}

void EntryWriter::Add(const RecordedFrame& frame) {
    const std::int64_t change = (frame.length - std::exchange(lastLength, frame.length)).count();
    if (frame.failure) {
        Write(writer, EntryTag::Failure);
        PutLength(writer, frame.length);
        Write(writer, frame.isFrame);
        Write(writer, *frame.failure);
        return;
    }
    if (frame.isFrame && change >= -1 && change <= 1) {
        Write(writer, static_cast<EntryTag>(change + 1));
    } else {
        Write(writer, frame.isFrame ? EntryTag::Frame : EntryTag::Advance);
        PutLength(writer, frame.length);
    }
    writer.Put(frame.hash);
}

void EntryWriter::Clear() {
    writer.Clear();
    lastLength = {};
}

Record EntryReader::Next(std::chrono::nanoseconds frameStart) {
    EntryTag tag{};
    Read(reader, tag);
    if (tag > EntryTag::Failure) throw FormatError("an entry is of no known kind");
    const std::chrono::nanoseconds length =
        tag <= EntryTag::Longer ? lastLength + std::chrono::nanoseconds{static_cast<int>(tag) - 1} : GetLength(reader);
    if (length.count() < 0 || length > limits::timelineEnd - frameStart)
        throw FormatError("an entry lies off the timeline");
    if (tag == EntryTag::Event) {
        Event event = ReadEventBody(reader);
        event.at = frameStart + length;
        return event;
    }
    lastLength = length;
    RecordedFrame frame{.length = length, .isFrame = tag != EntryTag::Advance};
    if (tag == EntryTag::Failure) {
        Read(reader, frame.isFrame);
        Read(reader, frame.failure.emplace());
    } else {
        frame.hash = reader.Get<std::uint32_t>();
    }
    if (frame.isFrame && length > limits::frameLength) throw FormatError("a frame is longer than any can be");
    return frame;
}

}  // namespace tactus::detail
