#include <algorithm>
#include <iterator>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/replay/columns.hpp>

namespace tactus::detail {
namespace {

constexpr std::string_view everyIndex = "[*]";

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

std::vector<std::string> ExpandPath(const Value& state, const std::string& wanted) {
    const std::size_t star = wanted.find(everyIndex);
    if (star == std::string::npos) return {wanted};
    std::vector<std::string> paths;
    const std::string before = wanted.substr(0, star);
    const Value* const list = FindField(state, before);
    for (std::size_t item = 0; list != nullptr && item < list->items.size(); ++item) {
        // The key of a map may itself hold "[*]".
        const std::string element = list->PathTo(item, before);
        if (element.find(everyIndex) != std::string::npos) continue;
        std::ranges::move(ExpandPath(state, element + wanted.substr(star + everyIndex.size())),
                          std::back_inserter(paths));
    }
    return paths;
}

std::optional<Value> GatherField(const Value& state, const std::string& wanted) {
    const std::size_t star = wanted.find(everyIndex);
    const Value* const found = FindField(state, wanted.substr(0, star));
    if (found == nullptr) return std::nullopt;
    if (star == std::string::npos) return *found;
    Value list = Value::List();
    for (const std::string& path : ExpandPath(state, wanted)) {
        if (const Value* const element = FindField(state, path)) list.Append(*element);
    }
    return list;
}

std::vector<std::pair<std::string, Value>> ChooseScalars(const Value& state, const std::vector<std::string>& chosen) {
    std::vector<std::pair<std::string, Value>> scalars;
    const auto keep = [&](const std::string& path, const Value& scalar) { scalars.emplace_back(path, scalar); };
    if (chosen.empty()) ForEachScalar(state, "", keep);
    for (const std::string& wanted : chosen) {
        for (const std::string& path : ExpandPath(state, wanted)) {
            if (const Value* found = FindField(state, path)) ForEachScalar(*found, path, keep);
        }
    }
    return scalars;
}

void ExpectDeclared(const SceneManager& manager, const std::string& path) {
    const std::vector<std::string> meant = SceneFields{}.Corrections(manager, path);
    if (!meant.empty()) throw InputError(UnknownName("field", path, meant));
}

void ExpectFields(const SceneManager& manager, const std::vector<std::string>& chosen) {
    constexpr std::size_t mostListed = 50;
    SceneFields fields;
    for (const std::string& given : chosen) {
        const Value state = fields.Read(manager, {given});
        const std::vector<std::string> expanded = ExpandPath(state, given);
        const std::string wanted = expanded.empty() ? given.substr(0, given.find(everyIndex)) : expanded.front();
        std::string path;
        Follow(state, wanted, path);
        if (path == wanted) {
            // An empty list has no element to try the rest of the path on.
            if (expanded.empty()) ExpectDeclared(manager, given);
            continue;
        }
        const Value whole = path.empty() ? Value{} : fields.Read(manager, {path});
        const Value* const found = FindField(whole, path);
        const Value& reached = found != nullptr ? *found : whole;
        std::vector<std::string> valid;
        for (std::size_t item = 0; !path.empty() && item < std::min(reached.items.size(), mostListed); ++item) {
            valid.push_back(reached.PathTo(item, path));
        }
        throw InputError(UnknownName("field", given, valid.empty() ? fields.Roots(manager) : valid));
    }
}

bool HasNonFinite(std::string_view cell) {
    if (!cell.starts_with('[') && !cell.starts_with('{')) return cell == "nan" || cell == "inf" || cell == "-inf";
    bool inText = false;
    for (std::size_t at = 1; at + 3 < cell.size(); ++at) {
        if (inText && cell[at] == '\\') {
            ++at;
        } else if (cell[at] == '"') {
            inText = !inText;
        } else if (const std::string_view word = cell.substr(at, 3); !inText && (word == "nan" || word == "inf")) {
            const auto isOneOf = [](std::string_view marks, char mark) {
                return marks.find(mark) != std::string_view::npos;
            };
            if (isOneOf("[ -", cell[at - 1]) && isOneOf(",]}", cell[at + 3])) return true;
        }
    }
    return false;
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
