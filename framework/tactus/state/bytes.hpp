#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <tactus/core/digest.hpp>
#include <tactus/core/error.hpp>

namespace tactus {

namespace detail {
class Timeline;
class Simulation;
}  // namespace detail

/// The simulation that state is being restored into, for tokens and handles that refer to it.
struct LoadContext {
    detail::Timeline* timeline = nullptr;
    detail::Simulation* simulation = nullptr;
};

namespace detail {

static_assert(std::endian::native == std::endian::little, "tactus stores numbers as they are on a little-endian CPU");

/// Stored bytes that do not have the form they should.
class FormatError : public InputError {
public:
    using InputError::InputError;
};

/// Writes to memory that is already allocated, with no bounds check.
struct RawWriter {
    char* at;

    template <class Number>
    void Put(Number value) {
        std::memcpy(at, &value, sizeof value);
        at += sizeof value;
    }
};

/// Lets a ByteWriter hash large rows where they lie, in place of copying them.
struct RunningHash {
    DigestStream stream;
    /// How many of the writer's own bytes the stream has had.
    std::size_t taken = 0;
};

/// A byte buffer that keeps its capacity when cleared.
class ByteWriter {
public:
    [[gnu::always_inline]] RawWriter Extend(std::size_t length) {
        if (length > storage.size() - used) [[unlikely]]
            Grow(length);
        used += length;
        return {storage.data() + used - length};
    }

    template <class Number>
    void Put(Number value) {
        Extend(sizeof value).Put(value);
    }
    void PutBytes(std::string_view bytes) { bytes.copy(Extend(bytes.size()).at, bytes.size()); }
    void PutCount(std::size_t count);
    /// For a row that is put in pieces. ExpectRow throws at once if it would pass the limit.
    void ExpectRow(std::size_t length);
    void PutPiece(std::string_view bytes);
    /// Hands what has been written to `hash`, once that is enough to be worth it, so that the buffer stays in cache.
    void Drain() {
        constexpr std::size_t enough = 16'384;
        if (used >= enough) DrainAll();
    }
    /// Corrects a count that was put at this offset. There must have been no `hash` since.
    void SetCount(std::size_t offset, std::size_t count) {
        RawWriter{storage.data() + offset}.Put(static_cast<std::uint32_t>(count));
    }

    /// Bracket the elements of a container, to bound the depth of a type that holds itself.
    void Descend();
    void Ascend() { --depth; }

    void Clear() { used = depth = 0; }
    [[nodiscard]] std::string_view Bytes() const { return {storage.data(), used}; }

    /// If not null, the data that went straight into this hash is missing from Bytes().
    RunningHash* hash = nullptr;
    /// The bytes are to be hashed, so an Unhashed writes a single 0.
    bool isForHash = false;

private:
    void Grow(std::size_t length);
    void DrainAll();

    std::uint32_t depth = 0;
    std::string storage;
    std::size_t used = 0;
};

/// Reads bytes that are known to be there.
struct RawReader {
    const char* at;
    LoadContext context;

    template <class Number>
    Number Get() {
        Number value;
        std::memcpy(&value, at, sizeof value);
        at += sizeof value;
        return value;
    }
};

/// Throws FormatError rather than read past the end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes, LoadContext context = {}) : context(context), rest(bytes) {}

    std::string_view GetBytes(std::size_t length) {
        if (length > rest.size()) RefuseShort();
        const char* first = rest.data();
        rest.remove_prefix(length);
        return {first, length};
    }
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    RawReader Take(std::size_t length) { return {GetBytes(length).data(), context}; }

    template <class Number>
    Number Get() {
        return Take(sizeof(Number)).Get<Number>();
    }
    /// Refuses a count that the remaining bytes cannot hold, so that nothing is allocated for it.
    std::size_t GetCount(std::size_t leastBytesEach);

    void Descend();
    void Ascend() { --depth; }

    [[nodiscard]] std::string_view Rest() const { return rest; }
    void ExpectEnd() const;

    LoadContext context;

private:
    [[noreturn]] static void RefuseShort();

    std::string_view rest;
    std::size_t depth = 0;
};

}  // namespace detail
}  // namespace tactus
