#include <tactus/state/numbers.hpp>

namespace tactus::detail {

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

void NumberLayout::Place(const Schema& schema, TypeId id, std::size_t offset, bool givesShape) {
    const Type& type = schema[id];
    if (type.kind == TypeKind::Enum || type.kind == TypeKind::Struct) isArray = false;
    if (type.kind == TypeKind::Enum) return Place(schema, type.members[0].type, offset, false);
    if (type.members.empty()) {
        const NumberType number = type.kind == TypeKind::Bool    ? NumberType::Bool
                                  : type.kind != TypeKind::Float ? IntegerType(type.kind == TypeKind::Signed, type.size)
                                  : type.size == sizeof(float)   ? NumberType::Float
                                                                 : NumberType::Double;
        AppendRun(runs, {number, offset});
        isArray = isArray && runs.size() == 1;
        ++count;
        return;
    }
    const std::size_t items = type.kind == TypeKind::Array ? type.size : type.members.size();
    if (givesShape) shape.push_back(items);
    for (std::size_t item = 0; item < items; ++item) {
        const TypeId itemType = type.members[type.kind == TypeKind::Array ? 0 : item].type;
        if (itemType != type.members[0].type) isArray = false;
        Place(schema, itemType, offset, givesShape && item == 0);
        offset += FixedBytesOf(schema, itemType);
    }
}

std::vector<std::size_t> Numbers::Shape() const {
    std::vector<std::size_t> shape = outerShape;
    shape.insert(shape.end(), layout->shape.begin(), layout->shape.end());
    return shape;
}

}  // namespace tactus::detail
