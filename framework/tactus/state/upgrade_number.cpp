#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <tactus/state/codec.hpp>
#include <tactus/state/upgrade_number.hpp>

namespace tactus::detail {
namespace {

// NOLINTNEXTLINE(modernize-use-using): g++ accepts __extension__ before a typedef only.
__extension__ typedef __int128 Int128;

std::optional<double> FloatIn(const Value& number) {
    if (const auto* narrow = std::get_if<float>(&number.scalar)) return *narrow;
    if (const auto* wide = std::get_if<double>(&number.scalar)) return *wide;
    return std::nullopt;
}

std::optional<Int128> WholeIn(const Value& number) {
    if (const auto* flag = std::get_if<bool>(&number.scalar)) return *flag ? 1 : 0;
    if (const auto* integer = std::get_if<std::int64_t>(&number.scalar)) return *integer;
    if (const auto* natural = std::get_if<std::uint64_t>(&number.scalar)) return *natural;
    const std::optional<double> real = FloatIn(number);
    if (real && std::fabs(*real) <= 0x1p64 && std::floor(*real) == *real) return static_cast<Int128>(*real);
    return std::nullopt;
}

template <class Float>
bool WriteAsFloat(const Value& number, ByteWriter& writer) {
    if (const std::optional<double> real = FloatIn(number)) {
        if (std::isfinite(*real) && std::fabs(*real) > std::numeric_limits<Float>::max()) return false;
        Write(writer, static_cast<Float>(*real));
        return true;
    }
    const Int128 whole = WholeIn(number).value_or(0);
    if (static_cast<Int128>(static_cast<Float>(whole)) != whole) return false;
    Write(writer, static_cast<Float>(whole));
    return true;
}

}  // namespace

std::string NameOfType(const Type& type) {
    const auto sized = [&](const char* noun) {
        return fmt::format("{} {}-bit {}", type.size == 1 ? "an" : "a", 8 * type.size, noun);
    };
    switch (type.kind) {
        case TypeKind::Bool: return "a bool";
        case TypeKind::Signed: return sized("integer");
        case TypeKind::Unsigned: return sized("unsigned integer");
        case TypeKind::Float: return type.size == 4 ? "a float" : "a double";
        case TypeKind::String: return "a string";
        case TypeKind::Enum: return "an enum";
        case TypeKind::Struct: return "a struct";
        case TypeKind::Vector: return fmt::format("a vector or tuple of {}", type.members.size());
        case TypeKind::Array: return fmt::format("an array of {}", type.size);
        case TypeKind::List: return "a list";
        case TypeKind::Map: return "a map";
        case TypeKind::Optional: return "an optional";
        case TypeKind::Variant: return "a variant";
        case TypeKind::Unhashed: return "an Unhashed";
        case TypeKind::Matrix: break;
    }
    return "a matrix";
}

bool IsNumeric(const Type& type) { return type.kind <= TypeKind::Float || type.kind == TypeKind::Enum; }

bool WriteNumberAs(const Value& number, const Type& type, ByteWriter& writer) {
    if (type.kind == TypeKind::Float) {
        return type.size == 4 ? WriteAsFloat<float>(number, writer) : WriteAsFloat<double>(number, writer);
    }
    const bool isBool = type.kind == TypeKind::Bool;
    const Int128 range = isBool ? 2 : Int128{1} << (8 * type.size);
    const Int128 least = type.kind == TypeKind::Signed ? -range / 2 : 0;
    const std::optional<Int128> whole = WholeIn(number);
    if (!whole || *whole < least || *whole >= least + range) return false;
    writer.PutBytes(ToBytes(static_cast<std::uint64_t>(*whole)).substr(0, isBool ? 1 : type.size));
    return true;
}

}  // namespace tactus::detail
