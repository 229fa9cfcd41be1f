#include "fields.hpp"

#include <tactus/core/text.hpp>
#include <tactus/replay/columns.hpp>

#include "objects.hpp"

namespace tactus::python {
namespace {

using detail::NumberType;
using detail::Value;

nb::object ReadArray(const detail::Numbers& numbers, NumberType type) {
    const std::vector<std::size_t> shape = numbers.Shape();
    nb::object result;
    WithNumberType(type, [&]<class Number>(Number number) {
        if (shape.empty()) {
            numbers.CopyTo(&number);
            result = type == NumberType::Bool ? nb::bool_{number != 0} : nb::cast(number);
        } else {
            const NewArray made{type, shape};
            numbers.CopyTo(static_cast<Number*>(made.data));
            result = made.array;
        }
    });
    return result;
}

/// Both hold only numbers, of the same types and in lists of the same lengths.
bool AreAlike(const Value& left, const Value& right) {
    if (left.shape != right.shape || left.shape == Value::Shape::Object) return false;
    if (left.shape == Value::Shape::List) return std::ranges::equal(left.items, right.items, AreAlike);
    return left.scalar.index() == right.scalar.index() &&
           std::visit([]<class Scalar>(const Scalar&) { return std::is_arithmetic_v<Scalar>; }, left.scalar);
}

bool MakesArray(const Value& list) {
    return std::ranges::all_of(list.items, [&](const Value& item) { return AreAlike(item, list.items[0]); }) &&
           (list.items.empty() || MakesArray(list.items[0]));
}

nb::object ToObject(const Value& value) {
    if (value.shape == Value::Shape::Object) {
        nb::dict members;
        for (std::size_t item = 0; item < value.items.size(); ++item)
            members[ToText(value.names[item])] = ToObject(value.items[item]);
        return members;
    }
    if (value.shape == Value::Shape::List) {
        nb::list items;
        for (const Value& item : value.items) items.append(ToObject(item));
        return MakesArray(value) ? GivenArray{items}.array : std::move(items);
    }
    const auto convert = []<class Scalar>(const Scalar& scalar) -> nb::object {
        if constexpr (std::is_arithmetic_v<Scalar>) {
            return nb::cast(scalar);
        } else if constexpr (std::is_same_v<Scalar, std::string>) {
            return ToText(scalar);
        } else {
            return nb::none();
        }
    };
    return std::visit(convert, value.scalar);
}

}  // namespace

std::optional<nb::object> Fields::Find(const SceneManager& manager, const std::string& path) {
    constexpr std::size_t mostKept = 1000;
    if (path.empty()) return std::nullopt;
    if (resolved.size() > mostKept) resolved.clear();
    detail::FieldPath& field = resolved.try_emplace(path, path).first->second;
    if (const detail::Numbers* const numbers = field.FindNumbers(manager); numbers != nullptr && numbers->ArrayType())
        return ReadArray(*numbers, *numbers->ArrayType());
    const std::optional<Value> value = field.Read(manager);
    // A step that is wrong after a "[*]" leaves an empty list.
    if (!value || (value->shape == Value::Shape::List && value->items.empty() && !field.Explain(manager).empty()))
        return std::nullopt;
    return ToObject(*value);
}

}  // namespace tactus::python
