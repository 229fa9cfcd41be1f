#include <utility>

#include <tactus/core/limits.hpp>
#include <tactus/scene/sequence.hpp>
#include <tactus/scene/sequence_parts.hpp>

namespace tactus::detail {

// NOLINTNEXTLINE(performance-noexcept-move-constructor,bugprone-exception-escape)
SequenceBase::SequenceBase(SequenceBase&& other)
    : SavedTask(other.Owner(), other.clock),
      parts(other.TakeParts()),
      kinds(std::move(other.kinds)),
      constants(other.constants) {}

void SequenceBase::ExpectIdle() const {
    if (inUse > 0) throw Error("a Sequence cannot be changed or moved while it runs; build it in the constructor");
}

PartChain SequenceBase::TakeParts() {
    ExpectIdle();
    return std::exchange(parts, {});
}

PartChain SequenceBase::TakePartsOf(SequenceBase& other) {
    if (other.clock && other.clock != clock)
        throw Error("a Sequence that is part of another runs on that one's clock, and cannot be given its own");
    kinds += other.kinds;
    NoteConstant(other.constants);
    return other.TakeParts();
}

void SequenceBase::Append(std::unique_ptr<SequencePart> part) {
    ExpectIdle();
    if (part->kind != SequencePartKind::Repeat) kinds += static_cast<char>(part->kind);
    parts.Append(std::move(part));
}

void SequenceBase::Append(SequenceBase& other) {
    ExpectIdle();
    parts.Append(TakePartsOf(other));
}

void SequenceBase::RunBeside(SequenceBase& other) {
    PartChain second = TakePartsOf(other);
    Append(MakeWithPart(TakeParts(), std::move(second)));
}

void SequenceBase::Loop(std::function<std::int64_t()> count, bool isConstant) {
    if (!count && !parts.CanWait())
        throw Error("a Sequence that repeats for ever never waits: give it a Wait, an Until or a Play");
    Append(MakeRepeatPart(TakeParts(), std::move(count), isConstant));
}

void SequenceBase::Start(CallSite site) {
    if (!AdmitChange("a Sequence")) return;
    Halt();
    // Only the strands that are still on the stack are in use now.
    if (inUse >= limits::sequenceRestarts) throw Error("a Sequence keeps starting itself again, and never waits");
    Branch& strand = Branch::For(*this, parts, nullptr);
    root = &strand;
    wasStarted = true;
    Begin(strand, ChosenClock(), site);
}

void SequenceBase::Stop() {
    if (IsRunning() && AdmitChange("a Sequence")) Halt();
}

void SequenceBase::Halt() {
    ++run;
    root = nullptr;
    CancelJobs();
}

}  // namespace tactus::detail
