#include <set>

#include <fmt/format.h>

#include <tactus/cli/command.hpp>
#include <tactus/core/duration.hpp>
#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

std::vector<std::string> Arguments::All(const std::string& name) const {
    const auto found = given.find(name);
    return found == given.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Arguments::Text(const std::string& name) const {
    const std::vector<std::string> values = All(name);
    return values.empty() ? std::nullopt : std::optional{values.back()};
}

std::optional<std::chrono::nanoseconds> Arguments::Time(const std::string& name) const {
    return Parsed(name, ParseDuration);
}

std::optional<std::uint64_t> Arguments::Count(const std::string& name, std::uint64_t least, std::uint64_t most) const {
    return Parsed(name, [&](const std::string& text) {
        const auto count = ParseInteger<std::uint64_t>(Trim(text));
        if (count && *count >= least && *count <= most) return *count;
        throw InputError(fmt::format("{} is not a whole number from {} to {}", Excerpt(text), least, most));
    });
}

std::optional<double> Arguments::Speed(const std::string& name) const {
    return Parsed(name, [](const std::string& text) {
        std::string word = Lower(Trim(text));
        if (word == "max") return flatOut;
        if (word.ends_with('x')) word.pop_back();
        const std::optional<double> speed = ParseReal(word);
        if (!speed) throw InputError(fmt::format("{} is not a speed; write it like 0.25, 8 or max", Excerpt(text)));
        ValidateSpeed(*speed);
        return *speed;
    });
}

std::vector<std::string> Arguments::List(const std::string& name) const {
    std::vector<std::string> items;
    for (const std::string& value : All(name)) {
        for (const Field& field : SplitFields(value, {.separators = ",", .skipEmpty = true}))
            items.push_back(field.text);
    }
    return items;
}

std::vector<std::pair<std::string, std::string>> Arguments::Pairs(const std::string& name) const {
    std::vector<std::pair<std::string, std::string>> pairs;
    std::set<std::string> keys;
    for (const std::string& value : All(name)) {
        const std::size_t equals = value.find('=');
        const std::string key{Trim(std::string_view{value}.substr(0, equals))};
        if (equals == std::string::npos || key.empty()) {
            throw InputError(fmt::format("{} takes a name, = and a value, not {}", name, Excerpt(value)));
        }
        if (!keys.insert(key).second) throw InputError(fmt::format("{} gives {} twice", name, Excerpt(key)));
        pairs.emplace_back(key, value.substr(equals + 1));
    }
    return pairs;
}

Status StatusOf(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(CauseOf(exception));
    } catch (const DamagedRecording&) {
        return Status::Damaged;
    } catch (const InputError&) {
        return Status::BadInput;
    } catch (...) {
        return Status::Failed;
    }
}

}  // namespace tactus::detail
