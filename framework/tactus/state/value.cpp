#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <tactus/core/limits.hpp>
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

namespace {

class ValueDecoder {
public:
    ValueDecoder(const Schema& schema, ByteReader& reader, std::size_t mostItems)
        : schema(schema), reader(reader), mostItems(mostItems) {}

    Value Decode(TypeId id) {
        Spend(1);
        // A container counts as one level where it is written, and its struct as another here.
        if (++depth > 4 * limits::stateDepth) throw FormatError("the state is nested too deep");
        Value value = DecodeType(schema[id]);
        --depth;
        return value;
    }

private:
    void Spend(std::size_t values) {
        spent += values;
        if (spent > limits::printedValues) {
            throw Error(fmt::format("the state has more than {} values, too many to show", limits::printedValues));
        }
    }

    Value DecodeType(const Type& type) {
        switch (type.kind) {
            case TypeKind::Bool: return reader.Get<std::uint8_t>() != 0;
            case TypeKind::Signed: return DecodeInteger(type);
            case TypeKind::Unsigned: return static_cast<std::uint64_t>(DecodeInteger(type));
            case TypeKind::Float: return type.size == 4 ? Value{reader.Get<float>()} : Value{reader.Get<double>()};
            case TypeKind::String: return std::string{reader.GetBytes(reader.GetCount(1))};
            case TypeKind::Enum: return DecodeEnum(type);
            case TypeKind::Struct: return DecodeMembers(type, Value::Object());
            case TypeKind::Vector: return DecodeMembers(type, Value::List());
            case TypeKind::Array: return DecodeList(type.members[0].type, type.size);
            case TypeKind::List: return DecodeList(type.members[0].type, reader.GetCount(1));
            case TypeKind::Map: return DecodeMap(type);
            case TypeKind::Optional: return reader.Get<std::uint8_t>() != 0 ? Decode(type.members[0].type) : Value{};
            case TypeKind::Variant: return DecodeVariant(type);
            case TypeKind::Matrix: return DecodeMatrix(type);
            case TypeKind::Unhashed: return PassOver(type.members[0].type);
        }
        throw FormatError("the state has a type of unknown kind");
    }

    Value PassOver(TypeId id) {
        (skipper ? *skipper : skipper.emplace(schema)).Take(id, reader);
        return "(unhashed)";
    }

    std::int64_t DecodeInteger(const Type& type) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, reader.GetBytes(type.size).data(), type.size);
        const unsigned spare = type.kind == TypeKind::Signed ? 64 - 8 * type.size : 0;
        return static_cast<std::int64_t>(bits << spare) >> spare;
    }

    Value DecodeEnum(const Type& type) {
        const std::int64_t number = DecodeInteger(schema[type.members[0].type]);
        const auto named = std::ranges::find(type.members.begin() + 1, type.members.end(), number, &Member::value);
        return named == type.members.end() ? Value{number} : Value{named->name};
    }

    Value DecodeMembers(const Type& type, Value value) {
        if (type.members.empty()) reader.Get<std::uint8_t>();
        const bool named =
            value.shape == Value::Shape::Object || (!type.members.empty() && !type.members[0].name.empty());
        for (const Member& member : type.members) {
            Spend(member.name.size() / sizeof(Value));
            if (named) value.names.push_back(member.name);
            value.Append(Decode(member.type));
        }
        return value;
    }

    Value DecodeList(TypeId element, std::size_t count) {
        Value list = Value::List();
        for (; count > 0 && list.items.size() < mostItems; --count) list.Append(Decode(element));
        list.omitted = static_cast<std::uint32_t>(count);
        const std::size_t each = count > 0 ? FixedBytesOf(schema, element) : 0;
        reader.GetBytes(each * count);
        for (; each == 0 && count > 0; --count) PassOver(element);
        return list;
    }

    /// An object if the keys can be its names, or else a list of pairs.
    Value DecodeMap(const Type& type) {
        Value pairs = Value::List();
        std::vector<std::string> names;
        bool scalarKeys = true;
        for (std::size_t count = reader.GetCount(2); count > 0; --count) {
            Value pair = Value::List();
            pair.Append(Decode(type.members[0].type)).Append(Decode(type.members[1].type));
            const Value& key = pair.items[0];
            const auto* text = std::get_if<std::string>(&key.scalar);
            scalarKeys = scalarKeys && key.shape == Value::Shape::Scalar;
            if (scalarKeys) names.push_back(text != nullptr ? *text : ToText(key));
            pairs.Append(std::move(pair));
        }
        if (!scalarKeys || std::set<std::string_view>(names.begin(), names.end()).size() != names.size()) return pairs;
        Value object = Value::Object();
        for (std::size_t index = 0; index < names.size(); ++index) {
            object.Add(std::move(names[index]), std::move(pairs.items[index].items[1]));
        }
        return object;
    }

    Value DecodeVariant(const Type& type) {
        const auto index = reader.Get<std::uint32_t>();
        if (index >= type.members.size()) throw FormatError("a variant holds an alternative that it does not have");
        Value value = Value::Object();
        value.Add("index", index).Add("value", Decode(type.members[index].type));
        return value;
    }

    Value DecodeMatrix(const Type& type) {
        const auto rows = reader.Get<std::uint32_t>();
        const auto columns = reader.Get<std::uint32_t>();
        Value matrix = Value::List();
        for (std::size_t row = 0; row < rows && columns > 0; ++row)
            matrix.Append(DecodeList(type.members[0].type, columns));
        return matrix;
    }

    const Schema& schema;
    ByteReader& reader;
    std::size_t mostItems;
    std::optional<Skipper> skipper;
    std::size_t spent = 0;
    std::size_t depth = 0;
};

}  // namespace

Value Decode(const Schema& schema, TypeId type, ByteReader& reader, std::size_t mostItems) {
    return ValueDecoder{schema, reader, mostItems}.Decode(type);
}

namespace {

using Json = nlohmann::ordered_json;

Json BuildJson(const Value& value) {
    if (value.shape == Value::Shape::Scalar) {
        const auto convert = [&]<class T>(const T& scalar) -> Json {
            if constexpr (std::is_same_v<T, std::monostate>) {
                return nullptr;
            } else if constexpr (std::is_floating_point_v<T>) {
                if (!std::isfinite(scalar)) return ToText(value);
                // A float goes by way of its own shortest text, or 0.1f would print as 0.10000000149011612.
                return std::is_same_v<T, float> ? ParseReal(ToText(value)).value_or(scalar) : scalar;
            } else {
                return scalar;
            }
        };
        return std::visit(convert, value.scalar);
    }
    if (value.shape == Value::Shape::List) {
        Json list = Json::array();
        for (const Value& item : value.items) list.push_back(BuildJson(item));
        return list;
    }
    // Appended directly: inserting by name searches all the members each time.
    Json::object_t object;
    object.reserve(value.items.size());
    for (std::size_t item = 0; item < value.items.size(); ++item) {
        object.emplace_back(value.names[item], BuildJson(value.items[item]));
    }
    return object;
}

}  // namespace

std::string ToJson(const Value& value) { return BuildJson(value).dump(-1, ' ', true, Json::error_handler_t::replace); }

void AppendRun(std::vector<NumberRun>& runs, NumberRun run) {
    std::size_t width = 0;
    WithNumberType(run.type, [&](auto number) { width = sizeof number; });
    if (runs.empty() || runs.back().type != run.type || runs.back().offset + runs.back().count * width != run.offset)
        return runs.push_back(run);
    runs.back().count += run.count;
}

std::size_t FixedBytesOf(const Schema& schema, TypeId id) {
    const Type& type = schema[id];
    switch (type.kind) {
        case TypeKind::Bool: return 1;
        case TypeKind::Signed:
        case TypeKind::Unsigned:
        case TypeKind::Float: return type.size;
        case TypeKind::Enum: return FixedBytesOf(schema, type.members[0].type);
        case TypeKind::Array: return type.size * FixedBytesOf(schema, type.members[0].type);
        case TypeKind::Struct:
        case TypeKind::Vector: break;
        default: return 0;
    }
    std::size_t bytes = 0;
    for (const Member& member : type.members) {
        const std::size_t own = FixedBytesOf(schema, member.type);
        if (own == 0) return 0;
        bytes += own;
    }
    return bytes;
}

void NumberLayout::Place(const Schema& schema, TypeId id, std::size_t offset, bool givesShape) {
    const Type& type = schema[id];
    if (type.kind == TypeKind::Enum || type.kind == TypeKind::Struct) isArray = false;
    if (type.kind == TypeKind::Enum) return Place(schema, type.members[0].type, offset, false);
    if (type.members.empty()) {
        const NumberType number = type.kind == TypeKind::Bool    ? NumberType::Bool
                                  : type.kind != TypeKind::Float ? IntegerType(type.kind == TypeKind::Signed, type.size)
                                  : type.size == sizeof(float)   ? NumberType::Float
                                                                 : NumberType::Double;
        AppendRun(runs, {number, offset});
        isArray = isArray && runs.size() == 1;
        ++count;
        return;
    }
    const std::size_t items = type.kind == TypeKind::Array ? type.size : type.members.size();
    if (givesShape) shape.push_back(items);
    for (std::size_t item = 0; item < items; ++item) {
        const TypeId itemType = type.members[type.kind == TypeKind::Array ? 0 : item].type;
        if (itemType != type.members[0].type) isArray = false;
        Place(schema, itemType, offset, givesShape && item == 0);
        offset += FixedBytesOf(schema, itemType);
    }
}

std::vector<std::size_t> Numbers::Shape() const {
    std::vector<std::size_t> shape = outerShape;
    shape.insert(shape.end(), layout->shape.begin(), layout->shape.end());
    return shape;
}

}  // namespace tactus::detail
