#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

Value Value::List() {
    Value list;
    list.shape = Shape::List;
    return list;
}

Value Value::Object() {
    Value object;
    object.shape = Shape::Object;
    return object;
}

Value Value::ListOf(const std::vector<std::string>& texts) {
    Value list = List();
    list.items.assign(texts.begin(), texts.end());
    return list;
}

Value& Value::Append(Value item) {
    items.push_back(std::move(item));
    return *this;
}

Value& Value::Add(std::string name, Value item) {
    names.push_back(std::move(name));
    return Append(std::move(item));
}

const Value* Value::Find(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? nullptr : &items[static_cast<std::size_t>(found - names.begin())];
}

std::string Value::PathTo(std::size_t item, const std::string& path) const {
    if (names.empty()) return fmt::format("{}[{}]", path, item);
    return path.empty() || (shape == Shape::List && names[item].starts_with('[')) ? path + names[item]
                                                                                  : path + '.' + names[item];
}

void ForEachScalar(const Value& value, const std::string& path,
                   const std::function<void(const std::string&, const Value&)>& visit) {
    if (value.shape == Value::Shape::Scalar) visit(path, value);
    for (std::size_t item = 0; item < value.items.size(); ++item) {
        ForEachScalar(value.items[item], value.PathTo(item, path), visit);
    }
}

std::string ToText(const Value& value) {
    if (value.shape == Value::Shape::Scalar) {
        const auto format = []<class T>(const T& scalar) -> std::string {
            if constexpr (std::is_same_v<T, std::monostate>) {
                return "none";
            } else if constexpr (std::is_same_v<T, std::string>) {
                return Quote(scalar);
            } else {
                return fmt::format("{}", scalar);
            }
        };
        return std::visit(format, value.scalar);
    }
    const bool isObject = value.shape == Value::Shape::Object;
    std::vector<std::string> texts;
    texts.reserve(value.items.size());
    for (std::size_t item = 0; item < value.items.size(); ++item) {
        texts.push_back((isObject ? Printable(value.names[item]) + ": " : "") + ToText(value.items[item]));
    }
    return isObject ? '{' + Join(texts) + '}' : '[' + Join(texts) + ']';
}

}  // namespace tactus::detail
