#include <algorithm>

#include <tactus/core/limits.hpp>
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

void CheckTypeDepth(std::size_t depth) {
    // A container counts as one level where it is written, and its struct as another here.
    if (depth > 4 * limits::stateDepth) throw FormatError("the state is nested too deep");
}

std::string_view Skipper::Take(TypeId id, ByteReader& reader) {
    const std::string_view before = reader.Rest();
    Skip(id, reader, 0);
    return before.substr(0, before.size() - reader.Rest().size());
}

void Skipper::AppendHashed(TypeId id, std::string_view bytes, std::string& hashed) {
    std::vector<std::string_view> gaps;
    unhashed = &gaps;
    ByteReader reader{bytes};
    Skip(id, reader, 0);
    unhashed = nullptr;
    auto from = bytes.begin();  // NOLINT(readability-qualified-auto)
    for (const std::string_view gap : gaps) hashed.append(std::exchange(from, gap.end()), gap.begin()).push_back('\0');
    hashed.append(from, bytes.end());
}

void Skipper::Skip(TypeId id, ByteReader& reader, std::size_t depth) {
    CheckTypeDepth(++depth);
    if (const std::size_t size = SizeOf(id, depth)) {
        reader.GetBytes(size);
        return;
    }
    const Type& type = schema[id];
    const auto skipMembers = [&] {
        for (const Member& member : type.members) Skip(member.type, reader, depth);
    };
    switch (type.kind) {
        case TypeKind::String: reader.GetBytes(reader.GetCount(1)); break;
        case TypeKind::Array: SkipMany(type.members[0].type, type.size, reader, depth); break;
        case TypeKind::List: SkipMany(type.members[0].type, reader.GetCount(1), reader, depth); break;
        case TypeKind::Map:
            for (std::size_t count = reader.GetCount(2); count > 0; --count) skipMembers();
            break;
        case TypeKind::Optional:
            if (reader.Get<std::uint8_t>() != 0) skipMembers();
            break;
        case TypeKind::Variant: {
            const auto index = reader.Get<std::uint32_t>();
            if (index >= type.members.size()) throw FormatError("a variant holds an alternative that it does not have");
            Skip(type.members[index].type, reader, depth);
            break;
        }
        case TypeKind::Matrix: {
            const std::size_t rows = reader.Get<std::uint32_t>();
            SkipMany(type.members[0].type, rows * reader.Get<std::uint32_t>(), reader, depth);
            break;
        }
        case TypeKind::Unhashed: {
            const std::string_view before = reader.Rest();
            std::vector<std::string_view>* const found = std::exchange(unhashed, nullptr);
            skipMembers();
            unhashed = found;
            if (found != nullptr) found->push_back(before.substr(0, before.size() - reader.Rest().size()));
            break;
        }
        default: skipMembers();
    }
}

void Skipper::SkipMany(TypeId id, std::size_t count, ByteReader& reader, std::size_t depth) {
    if (count > reader.Rest().size()) throw FormatError("the data ends too soon");
    if (const std::size_t size = SizeOf(id, depth)) {
        reader.GetBytes(count * size);
    } else {
        for (; count > 0; --count) Skip(id, reader, depth);
    }
}

std::size_t Skipper::SizeOf(TypeId id, std::size_t depth) {
    if (const std::optional<std::size_t> known = sizes[id]) return *known;
    CheckTypeDepth(++depth);
    sizes[id] = 0;  // what a type that holds itself finds
    const Type& type = schema[id];
    std::size_t size = 0;
    switch (type.kind) {
        case TypeKind::Bool: size = 1; break;
        case TypeKind::Signed:
        case TypeKind::Unsigned:
        case TypeKind::Float: size = type.size; break;
        case TypeKind::Enum: size = schema[type.members[0].type].size; break;
        case TypeKind::Array: size = type.size * SizeOf(type.members[0].type, depth); break;
        case TypeKind::Struct:
        case TypeKind::Vector:
            size = type.members.empty() ? 1 : 0;
            for (const Member& member : type.members) {
                const std::size_t each = SizeOf(member.type, depth);
                if (each == 0) return 0;
                size += each;
            }
            break;
        default: break;
    }
    return size > limits::stateBytes ? 0 : sizes[id].emplace(size);
}

}  // namespace tactus::detail
