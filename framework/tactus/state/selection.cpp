#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/state/selection.hpp>

namespace tactus::detail {

bool LeadsTo(std::string_view path, std::string_view wanted) {
    return wanted.starts_with(path) &&
           (wanted.size() == path.size() || wanted[path.size()] == '.' || wanted[path.size()] == '[');
}

std::optional<IndexStep> ParseIndexStep(std::string_view rest) {
    const std::size_t close = rest.find(']');
    if (!rest.starts_with('[') || close == std::string_view::npos) return std::nullopt;
    const std::string_view number = rest.substr(1, close - 1);
    const std::optional<std::size_t> index = ParseInteger<std::size_t>(number);
    if (!index && number != "*") return std::nullopt;
    return IndexStep{index, close + 1};
}

Selection& Selection::PartAt(std::size_t item, TypeId itemType) {
    auto part = std::ranges::lower_bound(parts, item, {}, &Selection::index);
    if (part == parts.end() || part->index != item) part = parts.emplace(part, *schema, itemType);
    part->index = item;
    return *part;
}

void Selection::Add(std::string_view rest) {
    const Type& own = (*schema)[type];
    const bool isList = own.kind == TypeKind::List || own.kind == TypeKind::Array;
    if (own.kind == TypeKind::Struct && rest.starts_with('.')) {
        for (std::size_t item = 0; item < own.members.size(); ++item) {
            const Member& member = own.members[item];
            if (LeadsTo(member.name, rest.substr(1)))
                PartAt(item, member.type).Add(rest.substr(1 + member.name.size()));
        }
    } else if (isList && rest.starts_with('[') && rest.find(']') != std::string_view::npos) {
        if (const std::optional<IndexStep> step = ParseIndexStep(rest))
            PartAt(step->index.value_or(everyIndex), own.members[0].type).Add(rest.substr(step->length));
        isWhole = isWhole || (parts.size() > 1 && parts.back().index == everyIndex);
    } else {
        isWhole = true;
    }
}

Value Selection::DecodeWhole(const ByteWriter& written) const {
    ByteReader reader{written.Bytes()};
    return Decode(*schema, type, reader);
}

Value Selection::Read(const Stateful& node, ByteWriter& scratch) const {
    const auto fieldOf = [&](const Selection& part) { return FieldVisitor::FieldAt(node, part.index); };
    if (isWhole || !std::ranges::all_of(parts, [&](const Selection& part) { return bool{fieldOf(part)}; })) {
        scratch.Clear();
        FieldVisitor::WriteFields(scratch, node);
        return DecodeWhole(scratch);
    }
    Value members = Value::Object();
    for (const Selection& part : parts)
        members.Add((*schema)[type].members[part.index].name, part.Read(fieldOf(part), scratch));
    return members;
}

Value Selection::Read(LiveField field, ByteWriter& scratch) const {
    if (isWhole || !field.HasItems()) {
        scratch.Clear();
        field.Write(scratch);
        return DecodeWhole(scratch);
    }
    const Type& own = (*schema)[type];
    Value items = own.kind == TypeKind::Struct ? Value::Object() : Value::List();
    for (const Selection& part : parts) {
        if (part.index == everyIndex) {
            for (std::size_t item = 0; item < field.Count(); ++item) items.Append(part.Read(field.Item(item), scratch));
        } else if (part.index < field.Count()) {
            items.Add(own.kind == TypeKind::Struct ? own.members[part.index].name : fmt::format("[{}]", part.index),
                      part.Read(field.Item(part.index), scratch));
        }
    }
    return items;
}

}  // namespace tactus::detail
