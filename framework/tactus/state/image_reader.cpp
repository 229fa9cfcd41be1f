#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/state/image_reader.hpp>
#include <tactus/state/skipper.hpp>
#include <tactus/state/upgrade.hpp>

namespace tactus::detail {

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

}  // namespace tactus::detail
