#include <algorithm>

#include <tactus/state/bytes.hpp>
#include <tactus/state/schema.hpp>

namespace tactus::detail {
namespace {

bool IsInteger(const Type& type) { return type.kind == TypeKind::Signed || type.kind == TypeKind::Unsigned; }

bool IsWellFormed(const Type& type, const Schema& schema) {
    if (std::ranges::any_of(type.members, [&](const Member& member) { return member.type >= schema.size(); })) {
        return false;
    }
    const std::size_t members = type.members.size();
    switch (type.kind) {
        case TypeKind::Bool:
        case TypeKind::String:
        case TypeKind::Struct:
        case TypeKind::Vector: return true;
        case TypeKind::Signed:
        case TypeKind::Unsigned: return std::has_single_bit(type.size) && type.size <= 8;
        case TypeKind::Float: return type.size == 4 || type.size == 8;
        case TypeKind::Enum: return members > 0 && IsInteger(schema[type.members[0].type]);
        case TypeKind::Array: return members == 1 && type.size > 0;
        case TypeKind::List:
        case TypeKind::Optional:
        case TypeKind::Unhashed:
        case TypeKind::Matrix: return members == 1;
        case TypeKind::Map: return members == 2;
        case TypeKind::Variant: return members > 0;
    }
    return false;
}

}  // namespace

void Validate(const Schema& schema) {
    if (!std::ranges::all_of(schema, [&](const Type& type) { return IsWellFormed(type, schema); })) {
        throw FormatError("the description of the state's types is malformed");
    }
}

TypeId SchemaBuilder::Add(Type type) {
    schema.push_back(std::move(type));
    return static_cast<TypeId>(schema.size() - 1);
}

TypeId SchemaBuilder::Add(const std::type_info& key, Type (*describe)(SchemaBuilder&)) {
    for (const auto& [type, id] : known) {
        if (*type == key) return id;
    }
    const TypeId id = Add({});
    known.emplace_back(&key, id);
    Type type = describe(*this);
    schema[id] = std::move(type);
    return id;
}

}  // namespace tactus::detail
