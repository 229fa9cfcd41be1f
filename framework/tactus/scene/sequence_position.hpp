#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <tactus/scene/sequence_parts.hpp>

// How a sequence runs on the scheduler, and how its position is stored.

namespace tactus::detail {

/// The job that runs one chain of a sequence: the whole of it, or one side of a With.
class Strand final : public SavedJob {
public:
    /// Told when a strand has run its chain to the end.
    class Parent {
    public:
        virtual void OnEnded(const Strand& strand) = 0;

    protected:
        ~Parent() = default;
    };

    /// A spare strand of the sequence, set to run the chain from its start.
    static Strand& For(SequenceBase& sequence, PartChain& chain, Parent* parent);
    [[nodiscard]] SequenceBase& Whole() const { return static_cast<SequenceBase&>(*task); }
    /// Runs another strand of the same sequence, on this one's clock, up to its first wait.
    void Launch(Strand& branch) const;

private:
    friend class PositionReader;

    void Call() override;
    void Release() override;

    PartChain* chain = nullptr;
    Parent* parent = nullptr;
    std::uint64_t run = 0;
    bool hasBegun = false;
};

/// A part that has begun and not ended. Bytes follow it, which hold the motion of a Play that is no constant.
struct StoredPart {
    SequencePartKind kind = SequencePartKind::Do;
    /// Its place in its chain, and that chain's shape up to there.
    std::uint32_t index = 0;
    std::uint64_t shape = 0;
    /// Repeat: the rounds left, or -1. Play: the nanoseconds played. With: a bit for each side that has not ended.
    std::int64_t count = 0;
    /// When a Play began.
    StoredTime start{};
    /// These two are of the strand, and so not in a Repeat. A With does not wait for a time while a side is running.
    std::uint32_t order = 0;
    std::optional<StoredWait> wait{};
};
BOOST_DESCRIBE_STRUCT(StoredPart, (), (kind, index, shape, count, start, order, wait))

class PositionWriter {
public:
    explicit PositionWriter(ByteWriter& bytes) : bytes(bytes), countAt(bytes.Bytes().size()) { bytes.PutCount(0); }

    /// Fills in what `part` says of the strand.
    void NoteStrand(Strand& strand, bool waits = true);
    /// Writes `part`, and then what `writeMore` writes.
    template <class WriteMore>
    void Put(WriteMore writeMore) {
        Write(bytes, part);
        const std::size_t lengthAt = bytes.Bytes().size();
        bytes.PutCount(0);
        RunningHash* const hash = std::exchange(bytes.hash, nullptr);
        writeMore(bytes);
        bytes.hash = hash;
        bytes.SetCount(lengthAt, bytes.Bytes().size() - lengthAt - sizeof(std::uint32_t));
        bytes.SetCount(countAt, ++count);
    }
    void Put() {
        Put([](ByteWriter& /*bytes*/) {});
    }

    /// A chain begins it, and its part completes it.
    StoredPart part;

private:
    ByteWriter& bytes;
    std::size_t countAt;
    std::size_t count = 0;
};

/// Its functions throw FormatError.
class PositionReader {
public:
    PositionReader(ByteReader& bytes, SequenceBase& sequence, Clock clock)
        : sequence(sequence), bytes(bytes), clock(clock), left(bytes.GetCount(1)) {}

    [[nodiscard]] bool IsAtEnd() const { return left == 0; }
    /// Reads `part` and `more`.
    void Next();
    /// Puts the strand back on the scheduler, as `part` says.
    void RestoreStrand(Strand& strand, bool waits = true) const;
    static void ExpectToFit(bool fits);

    SequenceBase& sequence;
    StoredPart part;
    std::string_view more;

private:
    ByteReader& bytes;
    Clock clock;
    std::size_t left;
};

}  // namespace tactus::detail
