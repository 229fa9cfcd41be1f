#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/state/image.hpp>
#include <tactus/state/schema.hpp>
#include <tactus/state/upgrade.hpp>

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

void StatePacker::CloseFields(std::string_view role, std::string_view key, std::uint64_t id, const Stateful& object) {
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

void ImageReader::Open(const StateImage& source, LoadContext loadContext, std::vector<std::string>* upgradeNotes) {
    image = &source;
    notes = upgradeNotes;
    records.clear();

    // The nodes lie together, with records before and after them.
    std::string_view rest = image->bytes.Bytes();
    const auto isRecord = [&](const Part& part) { return part.id == 0 && image->layout->kinds[part.kind].key.empty(); };
    for (nextNode = 0; nextNode < image->parts.size() && isRecord(image->parts[nextNode]); ++nextNode) {
        const Part& part = image->parts[nextNode];
        records.push_back({&image->layout->kinds[part.kind], 0, rest.substr(0, part.size)});
        rest.remove_prefix(part.size);
    }
    for (std::size_t end = image->parts.size(); end > nextNode && isRecord(image->parts[end - 1]); --end) {
        const Part& part = image->parts[end - 1];
        records.push_back({&image->layout->kinds[part.kind], 0, rest.substr(rest.size() - part.size)});
        rest.remove_suffix(part.size);
    }
    nodes = ByteReader{rest, loadContext};
}

bool ImageReader::HasRecord(std::string_view role) const {
    return std::ranges::any_of(records, [&](const PartView& part) { return part.kind->role == role; });
}

PartView ImageReader::FindRecord(std::string_view role) const {
    const auto found = std::ranges::find_if(records, [&](const PartView& part) { return part.kind->role == role; });
    if (found == records.end()) throw FormatError(fmt::format("it has no record of {}", Quote(role)));
    return *found;
}

std::vector<std::string_view> ImageReader::KeysOf(std::string_view role) const {
    std::vector<std::string_view> keys;
    for (const Part& part : image->parts) {
        const PartKind& kind = image->layout->kinds[part.kind];
        if (kind.role == role) keys.emplace_back(kind.key);
    }
    return keys;
}

void ImageReader::ExpectEnd() const {
    if (!nodes.Rest().empty()) throw FormatError("it has fields that belong to no scene, object or service");
}

void ImageReader::ConvertFields(std::string_view role, std::uint64_t id, Stateful& node) {
    const Part* const stored = nextNode < image->parts.size() ? &image->parts[nextNode++] : nullptr;
    if (stored == nullptr || stored->id != id || image->layout->kinds[stored->kind].role != role) {
        throw FormatError(fmt::format("it lacks the fields of {} {}", role, id));
    }
    auto known = std::ranges::find(nodeTypes, &typeid(node), [](const auto& pair) { return pair.first; });
    if (known == nodeTypes.end()) {
        known = nodeTypes.emplace(known, &typeid(node), schema.Add(FieldVisitor::DescribeFields(schema, node).type));
    }
    ByteWriter constructed;
    FieldVisitor::WriteFields(constructed, node);
    const PartView part{&image->layout->kinds[stored->kind], id, nodes.GetBytes(stored->size)};
    ByteReader reader{Convert(part, known->second, constructed.Bytes()), nodes.context};
    try {
        FieldVisitor::ReadFields(reader, node);
    } catch (const FormatError& error) {
        const std::string field = FieldAt(known->second, converted.size() - reader.Rest().size());
        throw FormatError(fmt::format("{}, the field {}: {}", part.Name(), field, error.what()));
    }
}

std::string ImageReader::FieldAt(TypeId node, std::size_t offset) const {
    Skipper skipper{schema.Types()};
    ByteReader fields{converted};
    for (const Member& member : schema.Types()[node].members) {
        skipper.Take(member.type, fields);
        if (converted.size() - fields.Rest().size() >= offset) return member.name;
    }
    return {};
}

std::string_view ImageReader::Convert(const PartView& part, TypeId type, std::string_view defaults) {
    // Named without its id, so that a change to a class is noted once and not for each object.
    const std::string owner = part.kind->role == "object" ? "object " + Quote(part.kind->key) : part.Name();
    std::vector<std::string> changes;
    converted =
        Upgrade({image->layout->schema, part.kind->type, part.bytes}, {schema.Types(), type, defaults}, owner, changes);
    for (std::string& change : changes) {
        if (std::ranges::find(*notes, change) == notes->end()) notes->push_back(std::move(change));
    }
    return converted;
}

namespace {

constexpr const char* absent = "(absent)";

/// Floats as integers in the same order, with -0 one below 0.
template <class Float>
std::uint64_t Ordinal(Float value) {
    using Bits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    const auto bits = std::bit_cast<Bits>(value);
    return (bits & sign) != 0 ? Bits(~bits) : Bits(bits | sign);
}

template <class Float>
std::optional<std::uint64_t> Ulps(const Value& left, const Value& right) {
    const Float* first = std::get_if<Float>(&left.scalar);
    const Float* second = std::get_if<Float>(&right.scalar);
    if (first == nullptr || second == nullptr || !std::isfinite(*first) || !std::isfinite(*second)) return std::nullopt;
    return std::max(Ordinal(*first), Ordinal(*second)) - std::min(Ordinal(*first), Ordinal(*second));
}

std::string Summary(const Value* value) {
    if (value == nullptr) return absent;
    if (const auto* text = std::get_if<std::string>(&value->scalar))
        return text->size() > 200 ? Excerpt(*text) : Quote(*text);
    std::string text = ToText(*value);
    return text.size() <= 200 ? text : fmt::format("({} items)", value->items.size());
}

class Comparison {
public:
    explicit Comparison(std::size_t most) : most(most) {}

    void Note(FieldDifference difference) {
        if (!Full()) differences.push_back(std::move(difference));
    }

    void Walk(const std::string& owner, const std::string& path, const Value* left, const Value* right) {
        if (Full()) return;
        if (left == nullptr || right == nullptr || left->shape != right->shape) {
            Note({owner, Printable(path), Summary(left), Summary(right)});
        } else if (left->shape == Value::Shape::Object) {
            WalkMembers(owner, path, *left, *right);
        } else if (left->shape == Value::Shape::List) {
            const Value& longer = left->items.size() >= right->items.size() ? *left : *right;
            for (std::size_t item = 0; item < longer.items.size() && !Full(); ++item) {
                Walk(owner, longer.PathTo(item, path), ItemOf(*left, item), ItemOf(*right, item));
            }
        } else if (ToText(*left) != ToText(*right)) {
            const auto ulps = Ulps<double>(*left, *right);
            Note({owner, Printable(path), Summary(left), Summary(right), ulps ? ulps : Ulps<float>(*left, *right)});
        }
    }

    [[nodiscard]] bool Full() const { return differences.size() >= most; }

    std::vector<FieldDifference> differences;

private:
    static const Value* ItemOf(const Value& list, std::size_t item) {
        return item < list.items.size() ? &list.items[item] : nullptr;
    }

    void WalkMembers(const std::string& owner, const std::string& path, const Value& left, const Value& right) {
        std::map<std::string_view, std::size_t> unmatched;
        for (std::size_t item = 0; item < right.items.size(); ++item) unmatched.emplace(right.names[item], item);
        for (std::size_t item = 0; item < left.items.size(); ++item) {
            const auto match = unmatched.extract(left.names[item]);
            Walk(owner, left.PathTo(item, path), &left.items[item], match ? &right.items[match.mapped()] : nullptr);
        }
        for (const auto& [name, item] : unmatched) Walk(owner, right.PathTo(item, path), nullptr, &right.items[item]);
    }

    std::size_t most;
};

}  // namespace

std::vector<FieldDifference> Compare(const StateImage& left, const StateImage& right, std::size_t most) {
    // The framework's records have no key, and sort last.
    using Identity = std::tuple<bool, std::uint64_t, std::string_view, std::string_view>;
    std::map<Identity, std::array<std::optional<PartView>, 2>> pairs;
    for (const std::size_t side : {0U, 1U}) {
        for (const PartView& part : (side == 0 ? left : right).Parts()) {
            if (part.kind->hashed)
                pairs[{part.kind->key.empty(), part.id, part.kind->role, part.kind->key}][side] = part;
        }
    }
    const bool sameLayout = *left.layout == *right.layout;
    Comparison comparison{most};
    for (const auto& [identity, sides] : pairs) {
        const auto& [first, second] = sides;
        if (!first || !second) {
            comparison.Note(
                {(first ? first : second)->Name(), "", first ? "(present)" : absent, second ? "(present)" : absent});
        } else if (!comparison.Full() && (!sameLayout || first->bytes != second->bytes)) {
            const Value firstValue = left.Decode(*first);
            const Value secondValue = right.Decode(*second);
            comparison.Walk(first->Name(), "", &firstValue, &secondValue);
        }
    }
    return std::move(comparison.differences);
}

}  // namespace tactus::detail
