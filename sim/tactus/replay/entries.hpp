#pragma once

#include <tactus/input/event_list.hpp>
#include <tactus/replay/records.hpp>

// The compact entries of a Frames block. Each block stands alone, given the instant at which it starts.
namespace tactus::detail {

class EntryWriter {
public:
    void Add(const Event& event, std::chrono::nanoseconds frameStart);
    void Add(const RecordedFrame& frame);

    [[nodiscard]] std::string_view Bytes() const { return writer.Bytes(); }
    void Clear();

private:
    ByteWriter writer;
    std::chrono::nanoseconds lastLength{};
};

class EntryReader {
public:
    explicit EntryReader(std::string_view payload = {}) : reader(payload) {}

    [[nodiscard]] bool AtEnd() const { return reader.Rest().empty(); }
    /// An Event or a RecordedFrame. Throws Error.
    Record Next(std::chrono::nanoseconds frameStart);

private:
    ByteReader reader;
    std::chrono::nanoseconds lastLength{};
};

}  // namespace tactus::detail
