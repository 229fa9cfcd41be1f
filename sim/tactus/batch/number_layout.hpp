#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include <tactus/state/schema.hpp>

// Where the numbers that a field path names lie in a node.
namespace tactus::detail {

enum class NumberType : std::uint8_t { Bool, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Float, Double };

constexpr NumberType IntegerType(bool isSigned, std::size_t bytes) {
    const NumberType narrowest = isSigned ? NumberType::Int8 : NumberType::UInt8;
    return static_cast<NumberType>(static_cast<int>(narrowest) + std::countr_zero(bytes));
}

/// Calls `visit` with a zero of that type. A Bool is a byte.
template <class Visit>
[[gnu::always_inline]] inline void WithNumberType(NumberType type, Visit visit) {
    switch (type) {
        case NumberType::Int8: return visit(std::int8_t{});
        case NumberType::Int16: return visit(std::int16_t{});
        case NumberType::Int32: return visit(std::int32_t{});
        case NumberType::Int64: return visit(std::int64_t{});
        case NumberType::Bool:
        case NumberType::UInt8: return visit(std::uint8_t{});
        case NumberType::UInt16: return visit(std::uint16_t{});
        case NumberType::UInt32: return visit(std::uint32_t{});
        case NumberType::UInt64: return visit(std::uint64_t{});
        case NumberType::Float: return visit(float{});
        case NumberType::Double: return visit(double{});
    }
}

template <class Number, class Out>
[[gnu::always_inline]] inline void ConvertNumbers(Out* out, const char* bytes, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
        Number number;
        std::memcpy(&number, bytes + index * sizeof number, sizeof number);
        out[index] = static_cast<Out>(number);
    }
}

/// Numbers of one type that follow each other.
struct NumberRun {
    /// Converts them, and gives the end of what it wrote.
    template <class Out>
    Out* CopyTo(Out* out, const char* bytes) const {
        WithNumberType(type, [&]<class Number>(Number) { ConvertNumbers<Number>(out, bytes + offset, count); });
        return out + count;
    }

    NumberType type = NumberType::Double;
    std::size_t offset = 0;
    std::size_t count = 1;
};

/// Adds a run, or lengthens the last if this one goes on from it.
void AppendRun(std::vector<NumberRun>& runs, NumberRun run);

/// A path leads to one value of fixed size, or to one in each element of a list or a matrix.
struct NumberLayout {
    enum class Extent : std::uint8_t { One, List, Matrix };
    /// The place of each member or element that the path goes into.
    using Route = std::vector<std::size_t>;

    /// From the node to the value, the list or the matrix.
    Route route{};
    Extent extent = Extent::One;
    /// From an element of the list to its value.
    Route inElement{};
    /// That route goes into another list, whose memory lies elsewhere.
    bool leavesElement = false;
    /// Of the value among the node's stored bytes, if the node is of fixed size.
    std::size_t offset = 0;

    /// The rest describes each value.
    std::size_t valueBytes = 0;
    std::vector<NumberRun> runs{};
    std::size_t count = 0;
    std::vector<std::size_t> shape{};
    /// False if the numbers are of a struct, an enum or several types, and so make no array.
    bool isArray = true;
};

/// 0 if that varies, or if the type holds a struct with no fields.
std::size_t FixedBytesOf(const Schema& schema, TypeId id);

/// Nothing if the path is wrong, or leads through a map or an optional, or to text or a list of lists.
std::optional<NumberLayout> FindLayout(const Schema& schema, TypeId node, std::string_view path);

}  // namespace tactus::detail
