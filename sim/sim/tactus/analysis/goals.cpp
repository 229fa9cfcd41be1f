#include <algorithm>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include <tactus/analysis/goals.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/tracer.hpp>

namespace tactus::detail {
namespace {

std::optional<double> AsNumber(const Value& value) {
    const auto convert = []<class Scalar>(const Scalar& scalar) -> std::optional<double> {
        if constexpr (std::is_arithmetic_v<Scalar>) return static_cast<double>(scalar);
        return std::nullopt;
    };
    return std::visit(convert, value.scalar);
}

std::optional<double> ParseNumberOrFlag(const std::string& text) {
    return text == "true" ? 1 : text == "false" ? 0 : ParseReal(text);
}

/// The declared type at a path, in the first scene that has it. Throws InputError if none has.
FieldPath::Declared DeclaredAt(FieldPath& path, const SceneManager& start, const std::string& option) {
    const std::optional<SceneManager> other = StartSceneWith(start, path, true);
    if (const std::string fault = other ? "" : path.Explain(start, true); !fault.empty())
        throw InputError(option + ": " + fault);
    return path.Declaration(other ? *other : start);
}

}  // namespace

NumberField::NumberField(const std::string& option, const std::string& text, const SceneManager& start)
    : path(std::string{Trim(text)}) {
    using enum FieldPath::Declared::Kind;
    const auto kind = DeclaredAt(path, start, option).kind;
    if (kind == Text || kind == Compound || NamesMany(text))
        throw InputError(fmt::format("{} needs one number, and {} is not that", option, Excerpt(text)));
}

std::optional<double> NumberField::Read(const SceneManager& manager) {
    double number = 0;
    if (const Numbers* const numbers = path.FindNumbers(manager); numbers != nullptr && numbers->Count() == 1) {
        numbers->CopyTo(&number);
    } else {
        number = AsNumber(path.Read(manager).value_or(Value{})).value_or(Goals::unknown);
    }
    return std::isfinite(number) ? std::optional{number} : std::nullopt;
}

Goals::Goals(const SceneManager& start, const std::string& scene, const std::vector<std::string>& given) {
    const std::vector<Goal>& all = start.GetGame().Goals();
    for (std::size_t index = 0; index < all.size(); ++index) {
        const auto isHere = [&](const std::string& key) {
            return key == scene || std::ranges::any_of(SimulationOf(start).scenes.Scenes(),
                                                       [&](const auto& open) { return open->type->key == key; });
        };
        if (!all[index].fromScenes.empty() && std::ranges::none_of(all[index].fromScenes, isHere)) continue;
        declared.push_back(index);
        names.push_back(all[index].name);
    }
    for (const std::string& condition : given) {
        std::vector<std::string> parts;
        boost::algorithm::split(parts, condition, boost::algorithm::is_any_of(",&"),
                                boost::algorithm::token_compress_on);
        conditions.emplace_back();
        for (const std::string& part : parts) conditions.back().push_back(Parse(part, start));
        names.push_back(condition);
    }
    if (names.size() > limits::goals)
        throw InputError(fmt::format("a search can have at most {} goals", limits::goals));
}

Goals::Comparison Goals::Parse(std::string_view text, const SceneManager& start) {
    using enum FieldPath::Declared::Kind;
    const auto refuse = [&](const std::string& why) {
        return InputError(fmt::format("--until {}: {}", Excerpt(text), why));
    };
    const std::size_t from = std::min(text.find_first_of("<>=!"), text.size());
    const std::size_t to = std::min(text.find_first_not_of("<>=!", from), text.size());
    // A path alone asks for a flag to be set.
    const std::string_view sign = from < to ? text.substr(from, to - from) : "=";
    std::string_view wanted = from < to ? Trim(text.substr(to)) : "true";
    if (std::ranges::count(std::array{"=", "==", "!=", "<", "<=", ">", ">="}, sign) == 0 || wanted.empty())
        throw refuse("write a field, one of = != < <= > >=, and a value");
    if (wanted.size() >= 2 && wanted.front() == '"' && wanted.back() == '"')
        wanted = wanted.substr(1, wanted.size() - 2);

    Comparison made{.path = FieldPath{std::string{Trim(text.substr(0, from))}},
                    .ifLess = sign[0] == '<' || sign == "!=",
                    .ifEqual = sign.ends_with('=') && sign != "!=",
                    .ifGreater = sign[0] == '>' || sign == "!=",
                    .text = std::string{wanted}};
    made.isOfSceneKey = made.path.Text() == "scene" && !made.path.Read(start);
    const FieldPath::Declared field = made.isOfSceneKey ? FieldPath::Declared{Text, start.GetGame().SceneKeys()}
                                                        : DeclaredAt(made.path, start, "--until");
    if (field.kind == Compound) throw refuse("that field has several values; name one of them");
    if (from == to && field.kind != Flag) throw refuse("that field is no flag, so give it a value, as in score>100");

    const std::string lower = Lower(wanted);
    if (field.kind != Text) made.number = ParseNumberOrFlag(lower);
    if (field.kind == Flag && made.number && *made.number != 0 && *made.number != 1)
        throw refuse("that field holds true or false");
    if (made.number) return made;
    if (field.kind != Text && field.kind != Unknown) {
        throw refuse(fmt::format("that field holds {}, and {} is text",
                                 field.kind == Flag ? "true or false" : "a number", Excerpt(wanted)));
    }
    if (made.ifLess != made.ifGreater) throw refuse("that field holds text, which is neither less nor greater");
    if (field.choices.empty()) return made;
    const auto choice = std::ranges::find(field.choices, lower, Lower);
    if (choice == field.choices.end()) throw refuse(UnknownName("value", wanted, field.choices));
    made.text = *choice;
    return made;
}

double Goals::Comparison::DistanceOf(const Value& scalar) const {
    if (!number) {
        const auto* const own = std::get_if<std::string>(&scalar.scalar);
        return own != nullptr && (*own == text) == ifEqual ? reached : unknown;
    }
    std::optional<double> own = AsNumber(scalar);
    if (!own || std::isnan(*own)) return unknown;
    // A float is compared as one, so that 0.1 equals what is printed as 0.1.
    const double wanted = std::holds_alternative<float>(scalar.scalar) ? static_cast<float>(*number) : *number;
    if (*own < wanted ? ifLess : *own > wanted ? ifGreater : ifEqual) return reached;
    return std::holds_alternative<bool>(scalar.scalar) ? unknown : std::fabs(*own - wanted);
}

double Goals::Comparison::Distance(const SceneManager& manager) {
    if (isOfSceneKey) return (manager.GetCurrentSceneKey() == text) == ifEqual ? reached : unknown;
    const Numbers* const numbers = path.FindNumbers(manager);
    const bool isOneNumber = numbers != nullptr && numbers->Count() == 1;
    double now = 0;
    if (isOneNumber) numbers->CopyTo(&now);
    if (isOneNumber && last && last->first == now && lastLayout == numbers->layout) return last->second;
    lastLayout = isOneNumber ? numbers->layout : nullptr;

    double least = unknown;
    path.ForEachScalar(manager, [&](const std::string& /*path*/, const Value& scalar) {
        least = std::min(least, DistanceOf(scalar));
    });
    last = {now, least};
    return least;
}

void Goals::Watch(SceneManager& manager) {
    Simulation& simulation = SimulationOf(manager);
    simulation.calls.Caller().watchesGoals = true;
    simulation.goalDistances.assign(manager.GetGame().Goals().size(), unknown);
}

double Goals::DistanceOf(SceneManager& manager, std::size_t goal) {
    if (goal < declared.size()) return std::exchange(SimulationOf(manager).goalDistances[declared[goal]], unknown);
    double sum = reached;
    for (Comparison& part : conditions[goal - declared.size()]) {
        if (const double distance = part.Distance(manager); distance != reached) sum = std::max(sum, 0.0) + distance;
    }
    return sum;
}

}  // namespace tactus::detail
