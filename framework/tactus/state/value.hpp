#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include <tactus/state/bytes.hpp>
#include <tactus/state/schema.hpp>

namespace tactus::detail {

/// A tree of plain values, for printing and comparing state and for the results of commands.
struct Value {
    enum class Shape : std::uint8_t { Scalar, List, Object };
    using Scalar = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, float, double, std::string>;

    Value() = default;
    Value(bool value) : scalar(value) {}
    template <std::signed_integral Integer>
    Value(Integer value) : scalar(std::int64_t{value}) {}
    template <std::unsigned_integral Integer>
    Value(Integer value) : scalar(std::uint64_t{value}) {}
    Value(float value) : scalar(value) {}
    Value(double value) : scalar(value) {}
    Value(std::string text) : scalar(std::move(text)) {}
    Value(const char* text) : scalar(std::string{text}) {}

    static Value List();
    static Value Object();
    static Value ListOf(const std::vector<std::string>& texts);

    Value& Append(Value item);
    /// Adds a member at the end; the caller keeps names apart.
    Value& Add(std::string name, Value item);
    [[nodiscard]] const Value* Find(std::string_view name) const;

    /// `path` extended to one of the items: "position.x", "enemies[3]".
    [[nodiscard]] std::string PathTo(std::size_t item, const std::string& path) const;

    Shape shape = Shape::Scalar;
    /// How many more items the list has than were decoded.
    std::uint32_t omitted = 0;
    Scalar scalar;
    std::vector<Value> items;
    /// One for each item of an object, and of a list whose items have names (x, y, z) or are only some ("[3]").
    std::vector<std::string> names;
};

inline constexpr std::size_t allItems = ~std::size_t{0};

/// Reads one stored value, with only the first `mostItems` of each list. The schema must have passed Validate.
Value Decode(const Schema& schema, TypeId type, ByteReader& reader, std::size_t mostItems = allItems);

/// Visits the scalars under `value`, each with its path.
void ForEachScalar(const Value& value, const std::string& path,
                   const std::function<void(const std::string& path, const Value& scalar)>& visit);

/// On one line, and safe to show on a terminal. Numbers read back exactly.
std::string ToText(const Value& value);
/// In ASCII. JSON has no NaN or infinity, so those are the strings "nan", "inf" and "-inf".
std::string ToJson(const Value& value);

// Declared fields as plain numbers, read from where they lie, for observations and for NumPy.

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

/// The stored size of a value; 0 if that varies, or if the type holds a struct with no fields.
std::size_t FixedBytesOf(const Schema& schema, TypeId id);

/// Where the numbers lie in one value of fixed size.
struct NumberLayout {
    NumberLayout(const Schema& schema, TypeId id) : bytes(FixedBytesOf(schema, id)) {
        if (bytes > 0) Place(schema, id, 0, true);
    }

    std::size_t bytes;
    std::vector<NumberRun> runs;
    std::size_t count = 0;
    std::vector<std::size_t> shape;
    /// False if the numbers are of a struct, an enum or several types, and so make no array.
    bool isArray = true;

private:
    void Place(const Schema& schema, TypeId id, std::size_t offset, bool givesShape);
};

/// Values of one layout that lie at equal distances in memory.
struct Numbers {
    [[nodiscard]] std::size_t Count() const { return values * layout->count; }
    /// Nothing unless the numbers make an array.
    [[nodiscard]] std::optional<NumberType> ArrayType() const {
        return layout->isArray ? std::optional{layout->runs[0].type} : std::nullopt;
    }
    [[nodiscard]] std::vector<std::size_t> Shape() const;

    template <class Out>
    void CopyTo(Out* out) const {
        if (layout->runs.size() == 1)
            return WithNumberType(layout->runs[0].type, [&]<class Number>(Number) { CopyAlike<Number>(out); });
        for (std::size_t value = 0; value < values; ++value) {
            for (const NumberRun& run : layout->runs) out = run.CopyTo(out, first + value * stride);
        }
    }

    const NumberLayout* layout = nullptr;
    const char* first = nullptr;
    std::size_t stride = 0;
    std::size_t values = 0;
    /// The lengths of the lists that the values make, outermost first.
    std::vector<std::size_t> outerShape;

private:
    template <class Number, class Out>
    void CopyAlike(Out* out) const {
        const std::size_t count = layout->count;
        if (std::is_same_v<Number, Out> && count * sizeof(Number) == stride && values > 0) {
            std::memcpy(out, first, values * stride);
            return;
        }
        // A loop of a known length is unrolled, and most values are one number or a small vector.
        const auto copy = [out, start = first, total = values, apart = stride](auto length) {
            for (std::size_t value = 0; value < total; ++value) {
                Out* const to = out + value * length;
                if constexpr (std::is_same_v<Number, Out>) {
                    std::memcpy(to, start + value * apart, length * sizeof(Number));
                } else {
                    ConvertNumbers<Number>(to, start + value * apart, length);
                }
            }
        };
        if (count == 1) return copy(std::integral_constant<std::size_t, 1>{});
        if (count == 2) return copy(std::integral_constant<std::size_t, 2>{});
        if (count == 3) return copy(std::integral_constant<std::size_t, 3>{});
        copy(count);
    }
};

}  // namespace tactus::detail
