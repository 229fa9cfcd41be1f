#include "reading.hpp"

#include <array>
#include <bit>

#include <tactus/canvas/canvas.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>

#include "module.hpp"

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

namespace {

Canvas Draw(const SceneManager& manager) {
    const Size size = detail::SimulationOf(manager).ScreenSize();
    Canvas canvas{size.width, size.height};
    manager.Render(canvas);
    return canvas;
}

std::string CodesOf(const Style& style) {
    std::string codes = "\x1b[0";
    for (unsigned bit = 1; const char* code : {";1", ";2", ";3", ";4", ";7", ";9"}) {
        if (Has(style.attributes, static_cast<Attributes>(std::exchange(bit, 2 * bit)))) codes += code;
    }
    for (const auto& [lead, color] : {std::pair{";38;2", style.foreground}, {";48;2", style.background}}) {
        if (color.isDefault) continue;
        codes += lead;
        for (const int part : {color.red, color.green, color.blue}) codes += ';' + std::to_string(part);
    }
    return codes + 'm';
}

std::int32_t FirstCodePoint(std::string_view text) {
    if (text.empty()) return 0;
    const auto lead = static_cast<unsigned char>(text[0]);
    const int length = std::countl_one(lead);
    std::int32_t point = lead & (0x7f >> length);
    for (int place = 1; place < length; ++place) point = point << 6 | (text[static_cast<std::size_t>(place)] & 0x3f);
    return point;
}

std::int32_t Packed(Color color) { return color.isDefault ? -1 : color.red << 16 | color.green << 8 | color.blue; }

}  // namespace

nb::object ScreenText(const SceneManager& manager, bool color) {
    const Canvas canvas = Draw(manager);
    if (!color) return ToText(canvas.ToText());
    std::string text;
    for (int y = 0; y < canvas.Height(); ++y) {
        Style style;
        for (const Cell& cell : canvas.Row(y)) {
            if (cell.style != style) text += CodesOf(style = cell.style);
            text += cell.Text();
        }
        text += style == Style{} ? "\n" : "\x1b[0m\n";
    }
    return ToText(text);
}

nb::object ScreenCells(const SceneManager& manager) {
    const Canvas canvas = Draw(manager);
    const std::array shape{static_cast<std::size_t>(canvas.Height()), static_cast<std::size_t>(canvas.Width()),
                           std::size_t{4}};
    const NewArray made{detail::NumberType::Int32, shape};
    auto* out = static_cast<std::int32_t*>(made.data);
    for (int y = 0; y < canvas.Height(); ++y) {
        for (const Cell& cell : canvas.Row(y)) {
            *out++ = FirstCodePoint(cell.Text());
            *out++ = Packed(cell.style.foreground);
            *out++ = Packed(cell.style.background);
            *out++ = static_cast<std::int32_t>(cell.style.attributes);
        }
    }
    return made.array;
}

}  // namespace tactus::python
