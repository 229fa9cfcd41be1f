#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include <boost/describe/class.hpp>

#include <tactus/state/bytes.hpp>

namespace tactus::detail {

// Stored state carries a description of its types, so printing, comparing and upgrading it need none of the game's
// code.

using TypeId = std::uint32_t;

/// The values are part of the file format. Counts are 32 bits.
enum class TypeKind : std::uint8_t {
    Bool = 0,
    Signed = 1,     ///< `size` bytes
    Unsigned = 2,   ///< `size` bytes
    Float = 3,      ///< `size` bytes
    String = 4,     ///< a count, then bytes
    Enum = 5,       ///< an integer of the first member's type; the other members name its values
    Struct = 6,     ///< each member in turn; one byte of 0 if there are none
    Vector = 7,     ///< as Struct, and printed as a list
    Array = 8,      ///< `size` elements of the one member's type
    List = 9,       ///< a count, then elements
    Map = 10,       ///< a count, then a key and a value for each
    Optional = 11,  ///< a Bool, then the value if it is true
    Variant = 12,   ///< a 32-bit index, then that member
    Matrix = 13,    ///< counts of rows and columns, then elements row by row
    Unhashed = 14,  ///< the one member; the hash has a byte of 0 in its place
};

struct Member {
    std::string name;
    TypeId type = 0;
    /// The number of an enumerator. For a field that is a Sequence, a digest of the kinds of its parts.
    std::int64_t value = 0;

    bool operator==(const Member&) const = default;
};
BOOST_DESCRIBE_STRUCT(Member, (), (name, type, value))

struct Type {
    TypeKind kind = TypeKind::Bool;
    std::uint32_t size = 0;
    std::vector<Member> members{};

    bool operator==(const Type&) const = default;
};
BOOST_DESCRIBE_STRUCT(Type, (), (kind, size, members))

/// Types refer to each other by their place in the list.
using Schema = std::vector<Type>;

/// Throws FormatError unless every type is well formed and takes at least one byte.
void Validate(const Schema& schema);

class SchemaBuilder {
public:
    TypeId Add(Type type);

    /// Describes each C++ type once, even one that holds itself.
    TypeId Add(const std::type_info& key, Type (*describe)(SchemaBuilder&));

    [[nodiscard]] const Schema& Types() const { return schema; }

private:
    Schema schema;
    std::vector<std::pair<const std::type_info*, TypeId>> known;
};

/// Finds where stored values end, without building them. The schema must have passed Validate.
class Skipper {
public:
    explicit Skipper(const Schema& schema) : schema(schema), sizes(schema.size()) {}

    /// The bytes of the next value. Throws FormatError unless they are well formed.
    std::string_view Take(TypeId id, ByteReader& reader);

    /// Appends to `hashed` what the hash has of these bytes, which are one value.
    void AppendHashed(TypeId id, std::string_view bytes, std::string& hashed);

private:
    void Skip(TypeId id, ByteReader& reader, std::size_t depth);
    void SkipMany(TypeId id, std::size_t count, ByteReader& reader, std::size_t depth);
    /// 0 if it varies.
    std::size_t SizeOf(TypeId id, std::size_t depth);

    const Schema& schema;
    std::vector<std::optional<std::size_t>> sizes;
    /// If not null, it gets the bytes of each Unhashed that is skipped and lies in no other.
    std::vector<std::string_view>* unhashed = nullptr;
};

/// Throws FormatError if a walk through stored types has gone deeper than any state can.
void CheckTypeDepth(std::size_t depth);

}  // namespace tactus::detail
