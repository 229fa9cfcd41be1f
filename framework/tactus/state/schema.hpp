#pragma once

#include <cstdint>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include <boost/describe/class.hpp>

// Stored state carries a description of its types, so printing, comparing and upgrading it need none of the game's
// code.
namespace tactus::detail {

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

}  // namespace tactus::detail
