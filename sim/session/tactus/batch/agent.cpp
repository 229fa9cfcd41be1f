#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <tactus/batch/agent.hpp>
#include <tactus/core/text.hpp>
#include <tactus/scene/game_object.hpp>

namespace tactus::detail {

Actions::Actions(const Game& game, const BatchOptions& options) : keySets(options.keys) {
    if (options.controls.empty() == options.keys.empty())
        throw InputError("give either controls or keys, to say what an action is");
    for (const std::string& name : options.controls) {
        if (std::ranges::count(options.controls, name) > 1)
            throw InputError(fmt::format("the control {} is given twice", Excerpt(name)));
        atRest.push_back(controls.emplace_back(FindControl(game.Controls(), name)).Rest());
    }
    if (keySets.empty()) return;
    for (std::vector<Key>& keys : keySets) {
        std::ranges::sort(keys);
        keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
        if (std::ranges::any_of(keys, [](Key key) { return KeyName(key).empty(); }))
            throw InputError("an action holds a key that does not exist");
    }
    atRest.push_back(static_cast<double>(keySets.size()));
    keySets.emplace_back();
}

void Actions::Expect(std::span<const double> actions, std::size_t environments) const {
    if (actions.size() != environments * Size()) {
        throw InputError(fmt::format("the actions must be {} numbers, {} for each environment, and not {}",
                                     environments * Size(), Size(), actions.size()));
    }
    const double choices = atRest[0];
    const auto isNan = [](double value) { return std::isnan(value); };
    const auto isNoChoice = [&](double value) {
        return !(value >= 0 && value < choices) || value != static_cast<double>(static_cast<std::int64_t>(value));
    };
    const auto bad = keySets.empty() ? std::ranges::find_if(actions, isNan) : std::ranges::find_if(actions, isNoChoice);
    if (bad == actions.end()) return;
    const auto place = static_cast<std::size_t>(bad - actions.begin());
    const std::string whose =
        environments > 1 ? fmt::format("the action of environment {}", place / Size()) : "the action";
    throw InputError(keySets.empty()
                         ? fmt::format("{} has NaN for the control {}", whose, Quote(controls[place % Size()].name))
                         : fmt::format("{} must be a whole number from 0 to {}, not {}", whose, choices - 1, *bad));
}

void Actions::Feed(SceneManager& manager, double* inForce, const double* next) const {
    if (!keySets.empty()) return FeedKeys(manager, std::exchange(*inForce, *next), *next);
    for (std::size_t index = 0; index < controls.size(); ++index) {
        const double value = controls[index].Clamp(next[index]);
        if (std::exchange(inForce[index], value) != value) manager.Feed(Event::Control(controls[index].name, value));
    }
}

void Actions::FeedKeys(SceneManager& manager, double from, double to) const {
    const std::vector<Key>& held = keySets[static_cast<std::size_t>(from)];
    const std::vector<Key>& wanted = keySets[static_cast<std::size_t>(to)];
    if (&held == &wanted) return;
    for (const Key key : held) {
        if (!std::ranges::binary_search(wanted, key)) manager.Feed(Event::Release(key));
    }
    for (const Key key : wanted) {
        if (!std::ranges::binary_search(held, key)) manager.Feed(Event::Press(key));
    }
}

namespace {

bool AppendNumbers(const Value& value, std::vector<double>& numbers) {
    if (value.shape != Value::Shape::Scalar)
        return std::ranges::all_of(value.items, [&](const Value& item) { return AppendNumbers(item, numbers); });
    const auto append = [&]<class Scalar>(const Scalar& scalar) {
        if constexpr (std::is_arithmetic_v<Scalar>) numbers.push_back(static_cast<double>(scalar));
        return std::is_arithmetic_v<Scalar>;
    };
    return std::visit(append, value.scalar);
}

}  // namespace

ObservationReader::ObservationReader(const BatchOptions& options, const SceneManager& example) {
    if (!options.reward.empty()) Add(options.reward, Reward, example);
    if (!options.score.empty()) Add(options.score, Score, example);
    if (!options.done.empty()) Add(options.done, Done, example);
    if (options.observe.empty())
        throw InputError("observe needs at least one field path; the fields are: " +
                         Printable(Join(FieldRoots(example))));
    for (const std::string& path : options.observe) Add(path, std::nullopt, example);
    PlanPackedReading(example);
}

void ObservationReader::Add(const std::string& path, std::optional<Signal> signal, const SceneManager& example) {
    Source source{FieldPath{path}, signal};
    if (const Numbers* const numbers = source.path.FindNumbers(example)) {
        source.count = numbers->Count();
        source.isInObject = source.path.FoundObject() != 0;
    } else {
        source.path.Expect(example);
        if (!Decode(example, source.path))
            throw InputError(fmt::format("{} holds text or nothing, where numbers are needed", Excerpt(path)));
        source.count = decoded.size();
    }
    if (source.count == 0) throw InputError(fmt::format("{} holds no numbers when the scene starts", Excerpt(path)));
    if (signal && source.count != 1) {
        throw InputError(
            fmt::format("{} holds {} numbers, and reward, score and done each take one", Excerpt(path), source.count));
    }
    if (!signal) observationSize += source.count;
    sources.push_back(std::move(source));
}

void ObservationReader::PlanPackedReading(const SceneManager& example) {
    constexpr std::size_t mostPackedBytes = 512;
    const Scene& scene = *example.GetCurrentScene();
    for (Source& source : sources) {
        const Numbers* const numbers = source.path.FindNumbers(example);
        const auto offset = numbers != nullptr ? source.path.OffsetInScene(mostPackedBytes) : std::nullopt;
        if (!offset) return;
        for (NumberRun run : numbers->layout->runs) {
            run.offset += *offset;
            source.signal ? void(packedSignals.emplace_back(*source.signal, run)) : AppendRun(packedObservation, run);
        }
    }
    packedType = &typeid(scene);
}

bool ObservationReader::Decode(const SceneManager& manager, FieldPath& path) {
    decoded.clear();
    const std::optional<Value> value = path.Read(manager);
    return value && AppendNumbers(*value, decoded);
}

template <class Out>
bool ObservationReader::ReadOne(const SceneManager& manager, Source& source, Out* out) {
    const Numbers* const numbers = source.path.FindNumbers(manager);
    const std::size_t count = numbers != nullptr ? numbers->Count() : Decode(manager, source.path) ? decoded.size() : 0;
    if (count != source.count) {
        if (misfit.empty()) {
            misfit = fmt::format("the count of numbers at {} has changed from {} to {}, and it must stay the same",
                                 Excerpt(source.path.Text()), source.count, count);
        }
        return false;
    }
    if (numbers != nullptr) {
        numbers->CopyTo(out);
    } else {
        std::ranges::transform(decoded, out, [](double number) { return static_cast<Out>(number); });
    }
    return true;
}

bool ObservationReader::HasSignalsInObjects() const {
    return std::ranges::any_of(sources, [](const Source& source) { return source.signal && source.isInObject; });
}

void ObservationReader::ReadFrom(const GameObject& object, Signals& signals) {
    for (Source& source : sources) {
        if (!source.signal || signals[*source.signal].object != object.Id()) continue;
        const Numbers* const numbers = source.path.FindNumbersIn(object);
        if (numbers != nullptr && numbers->Count() == 1) numbers->CopyTo(&signals[*source.signal].value);
    }
}

void ObservationReader::ExpectFinite(const Signals& signals, float* observation) const {
    // A product with 0 is NaN only for NaN and the infinities, so one test covers them all.
    double probe = 0;
    for (const Reading& reading : signals) probe += 0 * reading.value;
    for (const float number : std::span{observation, observationSize}) probe += 0 * static_cast<double>(number);
    if (probe == 0) return;
    const Source* first = nullptr;
    for (const Source& source : sources) {
        bool isFinite = !source.signal || std::isfinite(signals[*source.signal].value);
        for (std::size_t left = source.signal ? 0 : source.count; left > 0; --left, ++observation) {
            if (!std::isfinite(*observation)) isFinite = false, *observation = 0;
        }
        if (!isFinite && first == nullptr) first = &source;
    }
    throw Error(fmt::format("the field {} holds NaN or an infinity{}", Excerpt(first->path.Text()),
                            first->signal ? "" : ", or a number too large for a float32"));
}

bool ObservationReader::Read(const SceneManager& manager, Signals& signals, float* observation) {
    if (const Scene& scene = *manager.GetCurrentScene(); &typeid(scene) == packedType) {
        packed.Clear();
        FieldVisitor::WriteFields(packed, scene);
        const char* const bytes = packed.Bytes().data();
        for (const auto& [signal, run] : packedSignals) {
            WithNumberType(run.type, [&, &out = signals[signal].value, at = bytes + run.offset]<class Number>(Number) {
                ConvertNumbers<Number>(&out, at, 1);
            });
        }
        if (observation == nullptr) return true;
        for (const NumberRun& run : packedObservation) observation = run.CopyTo(observation, bytes);
        return true;
    }
    misfit.clear();
    for (Source& source : sources) {
        if (source.signal && source.isInObject) {
            // While there is no such object, nothing is earned.
            Reading& reading = signals[*source.signal] = {};
            const Numbers* const numbers = source.path.FindNumbers(manager);
            if (numbers == nullptr || numbers->Count() != 1) continue;
            numbers->CopyTo(&reading.value);
            reading.object = source.path.FoundObject();
        } else if (source.signal) {
            ReadOne(manager, source, &signals[*source.signal].value);
        } else if (observation != nullptr) {
            ReadOne(manager, source, std::exchange(observation, observation + source.count));
        }
    }
    return misfit.empty();
}

}  // namespace tactus::detail
