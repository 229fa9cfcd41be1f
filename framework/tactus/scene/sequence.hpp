#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <tactus/core/digest.hpp>
#include <tactus/scene/alarm.hpp>
#include <tactus/tasks/task.hpp>
#include <tactus/tasks/tween.hpp>

namespace tactus {
namespace detail {

// A Sequence is a tree of parts. No part is ever entered twice at once, so each holds its own share of the position.
// The game's code may stop the sequence or start it again, so after calling it a part touches nothing of its own unless
// its strand (the job that runs it: see Branch) is still active.

class PositionReader;
class PositionWriter;
class Branch;

/// The values are part of the file format.
enum class SequencePartKind : std::uint8_t { Do, Wait, Until, Play, Repeat, With };
BOOST_DESCRIBE_ENUM(SequencePartKind, Do, Wait, Until, Play, Repeat, With)

class SequencePart {
public:
    /// `variety` tells apart the parts of one kind whose stored positions differ in meaning.
    explicit SequencePart(SequencePartKind kind, std::uint64_t variety = 0) : kind(kind), variety(variety) {}
    SequencePart(const SequencePart&) = delete;
    SequencePart& operator=(const SequencePart&) = delete;
    virtual ~SequencePart() = default;

    /// Begin and Resume return true if the part has ended. If not, the strand waits, and Resume is called afterwards.
    virtual bool Begin(Branch& strand) = 0;
    virtual bool Resume(Branch& /*strand*/) { return true; }
    /// For a part that has not ended. By default it stores only what the strand waits for.
    virtual void Save(PositionWriter& position, Branch& strand) const;
    virtual void Load(PositionReader& position, Branch& strand);
    /// For a position that was saved before this part was put around its parts. False if it cannot stand for that.
    virtual bool LoadInside(PositionReader& /*position*/, Branch& /*strand*/) { return false; }
    [[nodiscard]] virtual bool CanWait() const { return true; }

    const SequencePartKind kind;
    const std::uint64_t variety;
};

/// Parts that run one after another.
class PartChain {
public:
    void Append(std::unique_ptr<SequencePart> part);
    void Append(PartChain chain);

    bool Begin(Branch& strand) { return next = 0, RunOn(strand, false); }
    bool Resume(Branch& strand) { return RunOn(strand, true); }
    void Save(PositionWriter& position, Branch& strand) const;
    void Load(PositionReader& position, Branch& strand);
    /// As Load, for when the position's next part has already been read.
    void LoadPart(PositionReader& position, Branch& strand);
    [[nodiscard]] bool CanWait() const;

private:
    struct Link {
        std::unique_ptr<SequencePart> part;
        /// A digest of the kinds of this part and those before it. A stored position fits only if it has the same.
        std::uint64_t shape = 0;
    };

    bool RunOn(Branch& strand, bool resumes);

    std::vector<Link> links;
    std::size_t next = 0;
};

std::unique_ptr<SequencePart> MakeDoPart(std::function<void()> action);
std::unique_ptr<SequencePart> MakeWaitPart(std::function<Duration()> length, std::optional<Clock> clock);
std::unique_ptr<SequencePart> MakeUntilPart(std::function<bool()> condition);
/// For ever if `count` is empty.
std::unique_ptr<SequencePart> MakeRepeatPart(PartChain body, std::function<std::int64_t()> count, bool isConstant);
std::unique_ptr<SequencePart> MakeWithPart(PartChain first, PartChain second);

/// All of a Play that does not depend on what is played.
class PlayPartBase : public SequencePart {
protected:
    /// `describe` is null if the motion is a constant.
    explicit PlayPartBase(TypeId (*describe)(SchemaBuilder&));

private:
    /// Makes the motion ready to play from its start.
    virtual void Take() = 0;
    virtual std::chrono::nanoseconds Advance(std::chrono::nanoseconds time) = 0;
    virtual void Apply() = 0;
    [[nodiscard]] virtual bool IsDone() const = 0;
    /// A constant is not stored: it is taken again, and advanced.
    virtual void WriteMotion(ByteWriter& writer) const = 0;
    virtual void ReadMotion(ByteReader& reader) = 0;

    bool Begin(Branch& strand) final;
    bool Resume(Branch& strand) final { return PlayLap(strand, watch.Lap()); }
    void Save(PositionWriter& position, Branch& strand) const final;
    void Load(PositionReader& position, Branch& strand) final;
    bool PlayLap(Branch& strand, std::chrono::nanoseconds lap);
    [[nodiscard]] bool IsConstant() const { return variety == 0; }

    Stopwatch watch;
};

/// `Source` is a `Moving`, or a callable that gives one.
template <class Moving, class Source, class Setter>
class PlayPart final : public PlayPartBase {
    static constexpr bool isConstant = std::is_same_v<Moving, Source>;

public:
    PlayPart(Source source, Setter setter)
        : PlayPartBase(isConstant ? nullptr : &Describe<Moving>),
          source(std::move(source)),
          setter(std::move(setter)) {}

private:
    void Take() override {
        if constexpr (isConstant) {
            motion = source;
        } else {
            motion = source();
        }
    }
    std::chrono::nanoseconds Advance(std::chrono::nanoseconds time) override { return motion.Advance(time); }
    void Apply() override { setter(motion.Value()); }
    [[nodiscard]] bool IsDone() const override { return motion.IsDone(); }
    void WriteMotion(ByteWriter& writer) const override { Write(writer, motion); }
    void ReadMotion(ByteReader& reader) override { Read(reader, motion); }

    Source source;
    Setter setter;
    Moving motion;
};

/// All of a Sequence but the calls that build it.
class SequenceBase : public SavedTask {
public:
    /// Runs it from its first part, now, up to the first wait. One that is running is stopped first.
    void Start(CallSite site = CallSite::current());
    /// No further part runs. A Play leaves its value where it is.
    void Stop();
    [[nodiscard]] bool IsRunning() const { return root != nullptr && root->IsActive(); }
    /// It has been started, and has since reached its end or been stopped.
    [[nodiscard]] bool IsDone() const { return wasStarted && !IsRunning(); }

protected:
    SequenceBase(TaskOwner owner, std::optional<Clock> clock) : SavedTask(owner, clock) {}
    /// Moving or changing a sequence throws while it is running.
    // NOLINTNEXTLINE(performance-noexcept-move-constructor,bugprone-exception-escape)
    SequenceBase(SequenceBase&& other);
    void Append(std::unique_ptr<SequencePart> part);
    void Append(SequenceBase& other);
    void RunBeside(SequenceBase& other);
    void Loop(std::function<std::int64_t()> count, bool isConstant);
    void NoteConstant(const auto& constant) { constants = Digest(ToBytes(constant), constants); }

private:
    friend class PositionReader;
    friend class Branch;
    friend struct SequenceCodec;

    void ExpectIdle() const;
    PartChain TakeParts();
    PartChain TakePartsOf(SequenceBase& other);
    void Halt();

    PartChain parts;
    /// The kind of each part but a Repeat, in the order they were added.
    std::string kinds;
    /// A digest of the times, tweens and counts that were given as constants.
    std::uint64_t constants = 0;
    /// The strand of `parts`; null if it is not running.
    SavedJob* root = nullptr;
    /// Changes at each stop, so that a strand can tell whether it belongs to the current run.
    std::uint64_t run = 0;
    bool wasStarted = false;
};

/// Whether it was started, its clock, and then each part that has begun and not ended, outermost first.
struct SequenceCodec {
    static constexpr std::size_t size = 0;

    static void Write(ByteWriter& writer, const SequenceBase& sequence);
    static void Read(ByteReader& reader, SequenceBase& sequence);
    static Type Describe(SchemaBuilder& schema);
    static std::int64_t DigestParts(const SequenceBase& sequence) {
        return static_cast<std::int64_t>(Digest(sequence.kinds) | 1U);
    }
    static std::uint64_t DigestConstants(const SequenceBase& sequence) {
        return Digest(sequence.kinds, sequence.constants);
    }
};

// How a sequence runs on the scheduler, and how its position is stored.

/// A strand: the job that runs one chain of parts, either a whole sequence or one side of a With.
class Branch final : public SavedJob {
public:
    /// Told when a strand has run its chain to the end.
    class Parent {
    public:
        virtual void OnEnded(const Branch& strand) = 0;

    protected:
        ~Parent() = default;
    };

    /// A spare strand of the sequence, set to run the chain from its start.
    static Branch& For(SequenceBase& sequence, PartChain& chain, Parent* parent);
    [[nodiscard]] SequenceBase& Whole() const { return static_cast<SequenceBase&>(*task); }
    /// Runs another strand of the same sequence, on this one's clock, up to its first wait.
    void Launch(Branch& branch) const;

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
    /// The strand's order and wait; unused in a Repeat. A With has no timed wait while one of its sides is running.
    std::uint32_t order = 0;
    std::optional<StoredWait> wait{};
};
BOOST_DESCRIBE_STRUCT(StoredPart, (), (kind, index, shape, count, start, order, wait))

class PositionWriter {
public:
    explicit PositionWriter(ByteWriter& bytes) : bytes(bytes), countAt(bytes.Bytes().size()) { bytes.PutCount(0); }

    /// Fills in what `part` says of the strand.
    void NoteStrand(Branch& strand, bool waits = true);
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

    /// Filled in first by the chain, then by the part that is being saved.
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
    void Next();
    /// Puts the strand back on the scheduler, as `part` says.
    void RestoreStrand(Branch& strand, bool waits = true) const;
    static void ExpectToFit(bool fits);

    SequenceBase& sequence;
    StoredPart part;
    std::string_view more;

private:
    ByteReader& bytes;
    Clock clock;
    std::size_t left;
};

}  // namespace detail

/// Waits and actions that follow one another, as in a coroutine, and that a snapshot can save. It is a member of a
/// scene, an object or a state, and is listed in its TACTUS_STATE:
///
///     Sequence blink = Sequence{*this}.Wait(0.5s).Do([this] { lit = !lit; }).Repeat();
///
/// It is built before its owner's fields are restored. So an argument is a constant, or a callable whose result is
/// taken when that part is reached. It ends with its owner.
class Sequence : public detail::SequenceBase {
public:
    /// Without a clock, it runs on the one that the node has when it is started.
    explicit Sequence(detail::TaskOwner owner, std::optional<Clock> clock = {}) : SequenceBase(owner, clock) {}

    // Each call that builds it adds to this sequence and returns it, ready to be moved into the member.

    template <class Action>
    Sequence&& Do(Action action) {
        static_assert(
            !requires { typename std::invoke_result_t<Action&>::promise_type; },
            "A coroutine would never run from here: write its waits as parts of the Sequence.");
        return Add(detail::MakeDoPart(std::move(action)));
    }

    /// Goes on in the first step by which that much of the clock's time has passed; for 0, in the next. Waits in a row
    /// do not drift.
    Sequence&& Wait(Duration length, std::optional<Clock> clock = {}) {
        return NoteConstant(length.Nanoseconds()), Wait([length] { return length; }, clock);
    }
    Sequence&& Wait(std::function<Duration()> length, std::optional<Clock> clock = {}) {
        return Add(detail::MakeWaitPart(std::move(length), clock));
    }

    /// Waits until the condition is true. It is tested when this part is reached, and then in each step.
    Sequence&& Until(std::function<bool()> condition) { return Add(detail::MakeUntilPart(std::move(condition))); }

    /// Advances a copy of a Tween or a Motion in each step until it is done. `apply` gets its value when it is reached,
    /// and after each step.
    template <class Source, class Apply>
    Sequence&& Play(Source source, Apply apply) {
        using Result =
            std::conditional_t<std::is_invocable_v<Source&>, std::invoke_result<Source&>, std::type_identity<Source>>;
        using Moving = std::remove_cvref_t<typename Result::type>;
        static_assert(std::is_base_of_v<detail::Playable, Moving>,
                      "Play takes a Tween or a Motion, or a callable that returns one.");
        if constexpr (std::is_same_v<Moving, Source>) NoteConstant(source);
        return Add(std::make_unique<detail::PlayPart<Moving, Source, Apply>>(std::move(source), std::move(apply)));
    }

    /// Adds the parts of `next`, which may have loops of its own.
    Sequence&& Then(Sequence next) { return Append(next), std::move(*this); }
    /// Runs `other` beside all that came before, until both end.
    Sequence&& With(Sequence other) { return RunBeside(other), std::move(*this); }

    /// Runs all that came before for ever, or `count` times in all.
    Sequence&& Repeat() { return Loop(nullptr, true), std::move(*this); }
    Sequence&& Repeat(std::int64_t count) {
        return NoteConstant(count), Loop([count] { return count; }, true), std::move(*this);
    }
    template <std::invocable Count>
    Sequence&& Repeat(Count count) {
        return Loop(std::move(count), false), std::move(*this);
    }

private:
    Sequence&& Add(std::unique_ptr<detail::SequencePart> part) { return Append(std::move(part)), std::move(*this); }
};

template <>
struct detail::Codec<Sequence> : SequenceCodec {};

}  // namespace tactus
