#include <algorithm>
#include <string>

#include <tactus/batch/number_layout.hpp>
#include <tactus/batch/path_steps.hpp>

namespace tactus::detail {
namespace {

NumberType NumberTypeOf(const Type& type) {
    if (type.kind == TypeKind::Bool) return NumberType::Bool;
    if (type.kind == TypeKind::Float) return type.size == 4 ? NumberType::Float : NumberType::Double;
    return IntegerType(type.kind == TypeKind::Signed, type.size);
}

bool HasElements(const Type& type) { return type.kind == TypeKind::Array || type.kind == TypeKind::List; }
bool HasMembers(const Type& type) { return type.kind == TypeKind::Struct || type.kind == TypeKind::Vector; }
TypeId TypeOfItem(const Type& type, std::size_t item) { return type.members[HasElements(type) ? 0 : item].type; }

/// The place of the member or the element that the path's next step names.
std::optional<std::size_t> TakeItem(const Type& type, std::string_view& path) {
    if (type.kind == TypeKind::List) return TakeIndex(path);
    if (!HasElements(type) && !HasMembers(type)) return std::nullopt;
    if (type.kind == TypeKind::Array || (!type.members.empty() && type.members[0].name.empty())) {
        const std::optional<std::size_t> index = TakeIndex(path);
        return index < (type.kind == TypeKind::Array ? type.size : type.members.size()) ? index : std::nullopt;
    }
    return TakeText(path, ".") ? TakeName(type, path) : std::nullopt;
}

class LayoutFinder {
public:
    explicit LayoutFinder(const Schema& schema) : schema(schema) {}

    std::optional<NumberLayout> Find(TypeId node, std::string_view path) {
        std::optional<TypeId> value = Follow(node, path, layout.route);
        if (value && (schema[*value].kind == TypeKind::List || schema[*value].kind == TypeKind::Matrix)) {
            layout.extent =
                schema[*value].kind == TypeKind::List ? NumberLayout::Extent::List : NumberLayout::Extent::Matrix;
            if (!path.empty() && (layout.extent != NumberLayout::Extent::List || !TakeEveryIndex(path)))
                return std::nullopt;
            value = Follow(schema[*value].members[0].type, path, layout.inElement);
        }
        layout.valueBytes = value ? FixedBytesOf(schema, *value) : 0;
        if (layout.valueBytes == 0 || !Place(*value, 0, path, true)) return std::nullopt;
        layout.isArray = layout.isArray && std::ranges::all_of(layout.runs, [&](const NumberRun& run) {
                             return run.type == layout.runs[0].type;
                         });
        return layout;
    }

private:
    /// Goes along the path as far as its end or its next "[*]", and gives the type there.
    std::optional<TypeId> Follow(TypeId id, std::string_view& path, NumberLayout::Route& route) {
        while (!path.empty() && !path.starts_with("[*]")) {
            const Type& type = schema[id];
            const std::optional<std::size_t> item = TakeItem(type, path);
            if (!item) return std::nullopt;
            if (type.kind == TypeKind::List && &route == &layout.inElement) layout.leavesElement = true;
            layout.offset += OffsetOf(type, *item);
            route.push_back(*item);
            id = TypeOfItem(type, *item);
        }
        return id;
    }

    [[nodiscard]] std::size_t OffsetOf(const Type& type, std::size_t item) const {
        if (HasElements(type)) return item * FixedBytesOf(schema, type.members[0].type);
        std::size_t offset = 0;
        for (std::size_t before = 0; before < item; ++before) offset += FixedBytesOf(schema, type.members[before].type);
        return offset;
    }

    /// Adds the numbers that the path names in a value at this offset. The first of each row gives the shape.
    bool Place(TypeId id, std::size_t offset, std::string_view path, bool isFirst) {
        const Type& type = schema[id];
        if (!HasElements(type) && !HasMembers(type)) {
            if (type.kind == TypeKind::Enum) layout.isArray = false;
            AppendRun(layout.runs,
                      {NumberTypeOf(type.kind == TypeKind::Enum ? schema[type.members[0].type] : type), offset});
            ++layout.count;
            return path.empty();
        }
        if (!path.empty() && !TakeEveryIndex(path)) {
            const std::optional<std::size_t> item = TakeItem(type, path);
            return item && Place(TypeOfItem(type, *item), offset + OffsetOf(type, *item), path, isFirst);
        }
        const std::size_t items = HasElements(type) ? type.size : type.members.size();
        if (isFirst) layout.shape.push_back(items);
        for (std::size_t item = 0; item < items; ++item) {
            if (type.kind == TypeKind::Struct || TypeOfItem(type, item) != TypeOfItem(type, 0)) layout.isArray = false;
            if (!Place(TypeOfItem(type, item), offset + OffsetOf(type, item), path, isFirst && item == 0)) return false;
        }
        return true;
    }

    const Schema& schema;
    NumberLayout layout;
};

}  // namespace

void AppendRun(std::vector<NumberRun>& runs, NumberRun run) {
    std::size_t width = 0;
    WithNumberType(run.type, [&](auto number) { width = sizeof number; });
    if (runs.empty() || runs.back().type != run.type || runs.back().offset + runs.back().count * width != run.offset)
        return runs.push_back(run);
    runs.back().count += run.count;
}

std::size_t FixedBytesOf(const Schema& schema, TypeId id) {
    const Type& type = schema[id];
    switch (type.kind) {
        case TypeKind::Bool: return 1;
        case TypeKind::Signed:
        case TypeKind::Unsigned:
        case TypeKind::Float: return type.size;
        case TypeKind::Enum: return FixedBytesOf(schema, type.members[0].type);
        case TypeKind::Array: return type.size * FixedBytesOf(schema, type.members[0].type);
        case TypeKind::Struct:
        case TypeKind::Vector: break;
        default: return 0;
    }
    std::size_t bytes = 0;
    for (const Member& member : type.members) {
        const std::size_t own = FixedBytesOf(schema, member.type);
        if (own == 0) return 0;
        bytes += own;
    }
    return bytes;
}

std::optional<NumberLayout> FindLayout(const Schema& schema, TypeId node, std::string_view path) {
    return LayoutFinder{schema}.Find(node, '.' + std::string{path});
}

}  // namespace tactus::detail
