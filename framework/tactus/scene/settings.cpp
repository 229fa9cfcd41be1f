#include <cmath>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/scene/settings.hpp>

namespace tactus {

// The sign of a NaN differs between CPUs.
TextValue::TextValue(double value) : text(std::isnan(value) ? "nan" : fmt::format("{}", value)) {}

namespace detail {
namespace {

[[noreturn]] void RefuseParam(std::string_view key, const std::string& text, const std::string& wanted) {
    throw InputError(fmt::format("parameter {} must be {}, not {}", Excerpt(key), wanted, Excerpt(text)));
}

template <class Integer>
Integer ReadIntegerParam(std::string_view key, const std::string& text, Integer least, Integer most) {
    const auto value = ParseInteger<Integer>(Trim(text));
    if (!value || *value < least || *value > most)
        RefuseParam(key, text, fmt::format("a whole number from {} to {}", least, most));
    return *value;
}

}  // namespace

bool ReadBoolParam(std::string_view key, const std::string& text) {
    const std::string word = Lower(Trim(text));
    if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
    if (word == "false" || word == "no" || word == "off" || word == "0") return false;
    RefuseParam(key, text, "true or false");
}

std::int64_t ReadSignedParam(std::string_view key, const std::string& text, std::int64_t least, std::int64_t most) {
    return ReadIntegerParam(key, text, least, most);
}

std::uint64_t ReadUnsignedParam(std::string_view key, const std::string& text, std::uint64_t most) {
    return ReadIntegerParam<std::uint64_t>(key, text, 0, most);
}

double ReadRealParam(std::string_view key, const std::string& text, double most) {
    const auto value = ParseReal(Trim(text));
    if (!value || std::fabs(*value) > most) RefuseParam(key, text, "a finite number such as 1.5");
    return *value;
}

}  // namespace detail
}  // namespace tactus
