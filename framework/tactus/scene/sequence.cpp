#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/scene/sequence.hpp>
#include <tactus/tasks/scheduler.hpp>

namespace tactus::detail {
namespace {

class DoPart final : public SequencePart {
public:
    explicit DoPart(std::function<void()> action) : SequencePart(SequencePartKind::Do), action(std::move(action)) {}

private:
    bool Begin(Branch& /*strand*/) override { return action(), true; }
    void Load(PositionReader& /*position*/, Branch& /*strand*/) override { PositionReader::ExpectToFit(false); }
    [[nodiscard]] bool CanWait() const override { return false; }

    std::function<void()> action;
};

class WaitPart final : public SequencePart {
public:
    WaitPart(std::function<Duration()> length, std::optional<Clock> clock)
        : SequencePart(SequencePartKind::Wait), length(std::move(length)), clock(clock) {}

private:
    bool Begin(Branch& strand) override {
        const Duration taken = length();
        if (strand.IsActive()) strand.scheduler->Wait(strand, clock.value_or(strand.clock), taken.Nanoseconds());
        return false;
    }

    std::function<Duration()> length;
    std::optional<Clock> clock;
};

class UntilPart final : public SequencePart {
public:
    explicit UntilPart(std::function<bool()> condition)
        : SequencePart(SequencePartKind::Until), condition(std::move(condition)) {}

private:
    bool Begin(Branch& strand) override { return Resume(strand); }
    bool Resume(Branch& strand) override {
        const bool isMet = condition();
        if (!isMet && strand.IsActive()) strand.scheduler->WaitForStep(strand, strand.clock);
        return isMet;
    }

    std::function<bool()> condition;
};

class RepeatPart final : public SequencePart {
public:
    RepeatPart(PartChain body, std::function<std::int64_t()> count, bool isConstant)
        : SequencePart(SequencePartKind::Repeat, count ? 1 : 0),
          body(std::move(body)),
          count(std::move(count)),
          isConstant(isConstant) {}

private:
    static constexpr std::int64_t forever = -1;

    bool Begin(Branch& strand) override {
        const std::int64_t rounds = count ? count() : forever;
        if (!strand.IsActive()) return false;
        if (count && rounds < 0) throw Error("the count of a Sequence's Repeat cannot be negative");
        left = rounds;
        return RunOn(strand, false);
    }
    bool Resume(Branch& strand) override { return RunOn(strand, true); }
    bool RunOn(Branch& strand, bool resumes) {
        for (std::size_t rounds = 0; left != 0; ++rounds, resumes = false) {
            if (left == forever && rounds == limits::roundsWithoutWait)
                throw Error(fmt::format("a Sequence that repeats for ever never waits: it went round {} times at once",
                                        rounds));
            if (!(resumes ? body.Resume(strand) : body.Begin(strand))) return false;
            if (left != forever) --left;
        }
        return true;
    }

    void Save(PositionWriter& position, Branch& strand) const override {
        position.part.count = left;
        position.Put();
        body.Save(position, strand);
    }
    void Load(PositionReader& position, Branch& strand) override {
        left = position.part.count;
        PositionReader::ExpectToFit(count ? left > 0 : left == forever);
        body.Load(position, strand);
    }
    // The position is then in the first round. A callable count may read fields that are yet to be restored.
    bool LoadInside(PositionReader& position, Branch& strand) override {
        if (!isConstant || (count && count() < 1)) return false;
        left = count ? count() : forever;
        body.LoadPart(position, strand);
        return true;
    }

    [[nodiscard]] bool CanWait() const override { return body.CanWait(); }

    PartChain body;
    std::function<std::int64_t()> count;
    bool isConstant;
    std::int64_t left = 0;
};

/// Runs each side as a strand of its own. Its own strand sleeps until the side that ends last wakes it.
class WithPart final : public SequencePart, private Branch::Parent {
public:
    WithPart(PartChain first, PartChain second)
        : SequencePart(SequencePartKind::With), sides{std::move(first), std::move(second)} {}

private:
    [[nodiscard]] bool HaveBothEnded() const { return branches[0] == nullptr && branches[1] == nullptr; }

    bool Begin(Branch& strand) override {
        sleeper = nullptr;
        branches = {};
        for (const std::size_t side : {0U, 1U}) {
            branches[side] = &Branch::For(strand.Whole(), sides[side], this);
            strand.Launch(*branches[side]);
            if (!strand.IsActive()) return false;
        }
        sleeper = &strand;
        return HaveBothEnded();
    }
    void OnEnded(const Branch& branch) override {
        branches[branches[0] == &branch ? 0 : 1] = nullptr;
        if (sleeper != nullptr && HaveBothEnded()) sleeper->scheduler->Wake(*sleeper);
    }

    void Save(PositionWriter& position, Branch& strand) const override {
        position.part.count = (branches[0] != nullptr ? 1 : 0) + (branches[1] != nullptr ? 2 : 0);
        position.NoteStrand(strand, HaveBothEnded());
        position.Put();
        for (const std::size_t side : {0U, 1U}) {
            if (branches[side] != nullptr) sides[side].Save(position, *branches[side]);
        }
    }
    void Load(PositionReader& position, Branch& strand) override {
        const std::int64_t running = position.part.count;
        PositionReader::ExpectToFit(running >= 0 && running <= 3);
        position.RestoreStrand(strand, running == 0);
        sleeper = &strand;
        branches = {};
        for (const std::size_t side : {0U, 1U}) {
            if ((running >> side & 1) == 0) continue;
            branches[side] = &Branch::For(position.sequence, sides[side], this);
            sides[side].Load(position, *branches[side]);
        }
    }
    [[nodiscard]] bool CanWait() const override { return sides[0].CanWait() || sides[1].CanWait(); }

    std::array<PartChain, 2> sides;
    /// Null for a side that has ended.
    std::array<Branch*, 2> branches{};
    Branch* sleeper = nullptr;
};

std::uint64_t DigestOfType(TypeId (*describe)(SchemaBuilder&)) {
    SchemaBuilder schema;
    describe(schema);
    return Digest(ToBytes(schema.Types()));
}

}  // namespace

void SequencePart::Save(PositionWriter& position, Branch& strand) const {
    position.NoteStrand(strand);
    position.Put();
}

void SequencePart::Load(PositionReader& position, Branch& strand) { position.RestoreStrand(strand); }

void PartChain::Append(std::unique_ptr<SequencePart> part) {
    const std::array<std::uint64_t, 3> facts{links.empty() ? 0 : links.back().shape,
                                             static_cast<std::uint64_t>(part->kind), part->variety};
    links.push_back({std::move(part), Digest({reinterpret_cast<const char*>(facts.data()), sizeof facts})});
}

void PartChain::Append(PartChain chain) {
    for (Link& link : chain.links) Append(std::move(link.part));
}

bool PartChain::CanWait() const {
    return std::ranges::any_of(links, [](const Link& link) { return link.part->CanWait(); });
}

bool PartChain::RunOn(Branch& strand, bool resumes) {
    for (; next < links.size(); ++next, resumes = false) {
        SequencePart& part = *links[next].part;
        if (!(resumes ? part.Resume(strand) : part.Begin(strand)) || !strand.IsActive()) return false;
    }
    return true;
}

void PartChain::Save(PositionWriter& position, Branch& strand) const {
    const Link& link = links[next];
    position.part = {link.part->kind, static_cast<std::uint32_t>(next), link.shape};
    link.part->Save(position, strand);
}

void PartChain::Load(PositionReader& position, Branch& strand) {
    position.Next();
    LoadPart(position, strand);
}

void PartChain::LoadPart(PositionReader& position, Branch& strand) {
    next = position.part.index;
    if (next < links.size() && links[next].shape == position.part.shape)
        return links[next].part->Load(position, strand);
    next = 0;
    PositionReader::ExpectToFit(!links.empty() && links.front().part->LoadInside(position, strand));
}

std::unique_ptr<SequencePart> MakeDoPart(std::function<void()> action) {
    return std::make_unique<DoPart>(std::move(action));
}

std::unique_ptr<SequencePart> MakeWaitPart(std::function<Duration()> length, std::optional<Clock> clock) {
    return std::make_unique<WaitPart>(std::move(length), clock);
}

std::unique_ptr<SequencePart> MakeUntilPart(std::function<bool()> condition) {
    return std::make_unique<UntilPart>(std::move(condition));
}

std::unique_ptr<SequencePart> MakeRepeatPart(PartChain body, std::function<std::int64_t()> count, bool isConstant) {
    return std::make_unique<RepeatPart>(std::move(body), std::move(count), isConstant);
}

std::unique_ptr<SequencePart> MakeWithPart(PartChain first, PartChain second) {
    return std::make_unique<WithPart>(std::move(first), std::move(second));
}

PlayPartBase::PlayPartBase(TypeId (*describe)(SchemaBuilder&))
    : SequencePart(SequencePartKind::Play, describe != nullptr ? DigestOfType(describe) : 0) {}

bool PlayPartBase::Begin(Branch& strand) {
    Take();
    return strand.IsActive() && PlayLap(strand, watch.Start(strand));
}

bool PlayPartBase::PlayLap(Branch& strand, std::chrono::nanoseconds lap) {
    const std::chrono::nanoseconds leftOver = lap > 0ns ? Advance(lap) : 0ns;
    Apply();
    if (!strand.IsActive()) return false;
    if (IsDone()) return watch.GiveBack(leftOver), true;
    strand.scheduler->WaitForStep(strand, strand.clock);
    return false;
}

void PlayPartBase::Save(PositionWriter& position, Branch& strand) const {
    position.part.count = watch.measured.count();
    position.part.start = strand.scheduler->StoreStart(strand, watch.start);
    position.NoteStrand(strand);
    position.Put([&](ByteWriter& bytes) {
        if (!IsConstant()) WriteMotion(bytes);
    });
}

void PlayPartBase::Load(PositionReader& position, Branch& strand) {
    const std::chrono::nanoseconds played{position.part.count};
    PositionReader::ExpectToFit(played >= 0ns && played <= limits::timelineEnd);
    position.RestoreStrand(strand);
    watch = {&strand, strand.scheduler->LoadStart(strand, position.part.start), played};
    ByteReader motion{position.more};
    if (IsConstant()) {
        Take();
        Advance(played);
    } else {
        ReadMotion(motion);
    }
    motion.ExpectEnd();
}

Branch& Branch::For(SequenceBase& sequence, PartChain& chain, Parent* parent) {
    auto& strand = sequence.Spare<Branch>();
    strand.chain = &chain;
    strand.parent = parent;
    strand.run = sequence.run;
    strand.hasBegun = false;
    return strand;
}

void Branch::Launch(Branch& branch) const { task->Begin(branch, clock, origin); }

void Branch::Call() {
    if (!(std::exchange(hasBegun, true) ? chain->Resume(*this) : chain->Begin(*this))) return;
    End(Stage::Finished);
    if (parent != nullptr) parent->OnEnded(*this);
}

void Branch::Release() {
    if (task == nullptr) return;
    SequenceBase& sequence = Whole();
    sequence.TakeBack(*this);
    // A strand is cancelled alone when the clock that it waits for ends, and the rest of its run cannot go on.
    if (run == sequence.run && (stage == Stage::Cancelled || parent == nullptr)) sequence.Halt();
}

void PositionWriter::NoteStrand(Branch& strand, bool waits) {
    part.order = strand.scheduler->RankOf(strand);
    if (waits) part.wait = strand.scheduler->StoreWait(strand);
}

void PositionReader::ExpectToFit(bool fits) {
    if (!fits) throw FormatError("its Sequence was saved at a place that the code no longer has");
}

void PositionReader::Next() {
    ExpectToFit(left-- > 0);
    Read(bytes, part);
    more = bytes.GetBytes(bytes.GetCount(1));
}

void PositionReader::RestoreStrand(Branch& strand, bool waits) const {
    ExpectToFit(part.wait.has_value() == waits);
    strand.hasBegun = true;
    sequence.Readopt(strand, clock, part.order);
    if (part.wait) strand.scheduler->LoadWait(strand, *part.wait);
}

void SequenceCodec::Write(ByteWriter& writer, const SequenceBase& sequence) {
    sequence.isDeclared = true;
    detail::Write(writer, sequence.wasStarted);
    detail::Write(writer, sequence.IsRunning() ? sequence.root->clock : Clock{});
    PositionWriter position{writer};
    if (sequence.IsRunning()) sequence.parts.Save(position, static_cast<Branch&>(*sequence.root));
}

void SequenceCodec::Read(ByteReader& reader, SequenceBase& sequence) {
    sequence.isDeclared = true;
    sequence.Halt();
    Clock clock;
    detail::Read(reader, sequence.wasStarted);
    detail::Read(reader, clock);
    PositionReader position{reader, sequence, clock};
    if (position.IsAtEnd()) return;
    Branch& root = Branch::For(sequence, sequence.parts, nullptr);
    sequence.root = &root;
    sequence.parts.Load(position, root);
    PositionReader::ExpectToFit(position.IsAtEnd());
}

Type SequenceCodec::Describe(SchemaBuilder& schema) {
    Type part = Codec<StoredPart>::Describe(schema);
    part.members.push_back({"motion", detail::Describe<std::vector<std::uint8_t>>(schema)});
    const TypeId position = schema.Add({TypeKind::List, 0, {{"", schema.Add(std::move(part))}}});
    return {TypeKind::Struct,
            0,
            {{"started", detail::Describe<bool>(schema)},
             {"clock", detail::Describe<Clock>(schema)},
             {"position", position}}};
}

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
