#include <utility>
#include <vector>

#include <tactus/scene/sequence_position.hpp>
#include <tactus/tasks/scheduler.hpp>

namespace tactus::detail {

Strand& Strand::For(SequenceBase& sequence, PartChain& chain, Parent* parent) {
    auto& strand = sequence.Spare<Strand>();
    strand.chain = &chain;
    strand.parent = parent;
    strand.run = sequence.run;
    strand.hasBegun = false;
    return strand;
}

void Strand::Launch(Strand& branch) const { task->Begin(branch, clock, origin); }

void Strand::Call() {
    if (!(std::exchange(hasBegun, true) ? chain->Resume(*this) : chain->Begin(*this))) return;
    End(Stage::Finished);
    if (parent != nullptr) parent->OnEnded(*this);
}

void Strand::Release() {
    if (task == nullptr) return;
    SequenceBase& sequence = Whole();
    sequence.TakeBack(*this);
    // A strand is cancelled alone when the clock that it waits for ends, and the rest of its run cannot go on.
    if (run == sequence.run && (stage == Stage::Cancelled || parent == nullptr)) sequence.Halt();
}

void PositionWriter::NoteStrand(Strand& strand, bool waits) {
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

void PositionReader::RestoreStrand(Strand& strand, bool waits) const {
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
    if (sequence.IsRunning()) sequence.parts.Save(position, static_cast<Strand&>(*sequence.root));
}

void SequenceCodec::Read(ByteReader& reader, SequenceBase& sequence) {
    sequence.isDeclared = true;
    sequence.Halt();
    Clock clock;
    detail::Read(reader, sequence.wasStarted);
    detail::Read(reader, clock);
    PositionReader position{reader, sequence, clock};
    if (position.IsAtEnd()) return;
    Strand& root = Strand::For(sequence, sequence.parts, nullptr);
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

}  // namespace tactus::detail
