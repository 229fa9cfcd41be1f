#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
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
    Scalar scalar;
    std::vector<Value> items;
    /// One for each item of an object, and of a list whose items have names (x, y, z) or are only some ("[3]").
    std::vector<std::string> names;
};

/// Reads one stored value. The schema must have passed Validate.
Value Decode(const Schema& schema, TypeId type, ByteReader& reader);

/// Visits the scalars under `value`, each with its path.
void ForEachScalar(const Value& value, const std::string& path,
                   const std::function<void(const std::string& path, const Value& scalar)>& visit);

/// On one line, and safe to show on a terminal. Numbers read back exactly.
std::string ToText(const Value& value);
/// In ASCII. JSON has no NaN or infinity, so those are the strings "nan", "inf" and "-inf".
std::string ToJson(const Value& value);

}  // namespace tactus::detail
