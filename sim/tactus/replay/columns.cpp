#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <tactus/core/text.hpp>
#include <tactus/replay/columns.hpp>

namespace tactus::detail {
namespace {

bool LeadsTo(const std::string& path, const std::string& wanted) {
    return wanted.starts_with(path) &&
           (wanted.size() == path.size() || wanted[path.size()] == '.' || wanted[path.size()] == '[');
}

/// Goes as far along `wanted` as the state does, and leaves that much of it in `path`.
const Value& Follow(const Value& value, const std::string& wanted, std::string& path) {
    if (path != wanted && value.names.empty()) {
        const std::string_view rest = std::string_view{wanted}.substr(path.size() + 1);
        const auto item = ParseInteger<std::size_t>(rest.substr(0, rest.find(']')));
        if (item && *item < value.items.size() && LeadsTo(value.PathTo(*item, path), wanted)) {
            return Follow(value.items[*item], wanted, path = value.PathTo(*item, path));
        }
    }
    for (std::size_t item = 0; item < value.names.size() && path != wanted; ++item) {
        if (LeadsTo(value.PathTo(item, path), wanted))
            return Follow(value.items[item], wanted, path = value.PathTo(item, path));
    }
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter): it is never a temporary.
}

}  // namespace

const Value* FindField(const Value& state, const std::string& wanted) {
    std::string path;
    const Value& found = Follow(state, wanted, path);
    return path == wanted ? &found : nullptr;
}

std::vector<std::pair<std::string, Value>> ChooseScalars(const Value& state, const std::vector<std::string>& chosen) {
    std::vector<std::pair<std::string, Value>> scalars;
    const auto keep = [&](const std::string& path, const Value& scalar) { scalars.emplace_back(path, scalar); };
    if (chosen.empty()) ForEachScalar(state, "", keep);
    for (const std::string& wanted : chosen) {
        if (const Value* found = FindField(state, wanted)) ForEachScalar(*found, wanted, keep);
    }
    return scalars;
}

void ExpectFields(const Value& state, const std::vector<std::string>& chosen) {
    constexpr std::size_t mostListed = 50;
    for (const std::string& wanted : chosen) {
        std::string path;
        const Value& reached = Follow(state, wanted, path);
        if (path == wanted) continue;
        std::vector<std::string> valid;
        for (std::size_t item = 0; item < std::min(reached.items.size(), mostListed); ++item) {
            valid.push_back(reached.PathTo(item, path));
        }
        throw InputError(UnknownName("field", wanted, valid.empty() ? state.names : valid));
    }
}

std::string CsvCell(const Value& scalar) {
    if (std::holds_alternative<std::monostate>(scalar.scalar)) return {};
    const auto* given = std::get_if<std::string>(&scalar.scalar);
    if (given == nullptr) return ToText(scalar);
    std::string text = Printable(*given);
    if (Trim(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
    if (text.find_first_of(",;\"") == std::string::npos) return text;
    return '"' + boost::algorithm::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string FormatHash(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace tactus::detail
