#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/state/image.hpp>
#include <tactus/state/skipper.hpp>

namespace tactus::detail {

std::string PartView::Name() const {
    if (kind->role == "object") return fmt::format("object {} ({})", id, Printable(kind->key));
    return kind->key.empty() ? Printable(kind->role) : fmt::format("{} {}", Printable(kind->role), Quote(kind->key));
}

std::vector<PartView> StateImage::Parts() const {
    std::vector<PartView> views;
    views.reserve(parts.size());
    ByteReader reader{bytes.Bytes()};
    for (const Part& part : parts) views.push_back({&layout->kinds[part.kind], part.id, reader.GetBytes(part.size)});
    return views;
}

Value StateImage::Decode(const PartView& part) const {
    ByteReader reader{part.bytes};
    Value value = detail::Decode(layout->schema, part.kind->type, reader);
    reader.ExpectEnd();
    return value;
}

std::uint64_t StateImage::Hash() const {
    std::string hashed;
    const bool hasGaps = std::ranges::count(layout->schema, TypeKind::Unhashed, &Type::kind) > 0;
    Skipper skipper{layout->schema};
    for (const PartView& part : Parts()) {
        if (!part.kind->hashed) continue;
        if (hasGaps) {
            skipper.AppendHashed(part.kind->type, part.bytes, hashed);
        } else {
            hashed += part.bytes;
        }
    }
    return Digest(hashed);
}

void StateImage::StoreHead(ByteWriter& writer) const {
    Write(writer, *layout);
    Write(writer, parts);
}

void StateImage::Store(ByteWriter& writer) const {
    StoreHead(writer);
    writer.PutBytes(bytes.Bytes());
}

StateImage StateImage::Load(ByteReader& reader) {
    auto layout = std::make_shared<ImageLayout>();
    Read(reader, *layout);
    Validate(layout->schema);
    if (std::ranges::any_of(layout->kinds, [&](const PartKind& kind) { return kind.type >= layout->schema.size(); })) {
        throw FormatError("a part of the state has no type");
    }
    StateImage image;
    Read(reader, image.parts);
    std::size_t size = 0;
    for (const Part& part : image.parts) {
        if (part.kind >= layout->kinds.size()) throw FormatError("a part of the state is of no known kind");
        size += part.size;
    }
    image.bytes.PutBytes(reader.GetBytes(size));
    image.layout = std::move(layout);
    return image;
}

void StatePacker::BeginHash() {
    image = nullptr;
    writer = &hashBytes;
    writer->isForHash = true;
    writer->hash = &hash;
    hash.stream.Clear();
    hash.taken = 0;
    writer->Clear();
}

std::uint64_t StatePacker::EndHash() {
    hashBytes.ExpectRow(0);
    return hash.stream.Finish(hashBytes.Bytes().substr(hash.taken));
}

void StatePacker::BeginImage(StateImage& target) {
    image = &target;
    image->parts.clear();
    writer = &image->bytes;
    writer->Clear();
    partStart = 0;
}

void StatePacker::EndImage() {
    if (!layout) layout = std::make_shared<const ImageLayout>(ImageLayout{schema.Types(), kinds});
    image->layout = layout;
}

void StatePacker::AddFields(std::string_view role, std::string_view key, std::uint64_t id, const Stateful& object) {
    FieldVisitor::WriteFields(*writer, object);
    if (image == nullptr) return;
    if (const std::uint32_t* kind = FindKind(typeid(object), role, key)) {
        ClosePart(*kind, id);
        return;
    }
    const TypeId type = schema.Add(FieldVisitor::DescribeFields(schema, object).type);
    ClosePart(AddKind(typeid(object), {std::string{role}, std::string{key}, type}), id);
}

const std::uint32_t* StatePacker::FindKind(const std::type_info& type, std::string_view role,
                                           std::string_view key) const {
    for (const auto& [known, kind] : kindsByType) {
        // Comparing addresses at worst describes a class twice.
        if (known == &type && kinds[kind].key == key && kinds[kind].role == role) return &kind;
    }
    return nullptr;
}

std::uint32_t StatePacker::AddKind(const std::type_info& type, PartKind kind) {
    layout.reset();
    kinds.push_back(std::move(kind));
    return kindsByType.emplace_back(&type, static_cast<std::uint32_t>(kinds.size() - 1)).second;
}

void StatePacker::ClosePart(std::uint32_t kind, std::uint64_t id) {
    const std::size_t end = writer->Bytes().size();
    image->parts.push_back({kind, static_cast<std::uint32_t>(end - partStart), id});
    partStart = end;
}

}  // namespace tactus::detail
