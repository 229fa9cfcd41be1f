#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include <tactus/batch/senses.hpp>
#include <tactus/core/text.hpp>
#include <tactus/replay/columns.hpp>
#include <tactus/scene/game_object.hpp>

namespace tactus::detail {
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

Senses::Senses(const BatchOptions& options, const SceneManager& example) {
    if (!options.reward.empty()) Add(options.reward, Reward, example);
    if (!options.score.empty()) Add(options.score, Score, example);
    if (!options.done.empty()) Add(options.done, Done, example);
    if (options.observe.empty())
        throw InputError("observe needs at least one field path; the fields are: " +
                         Printable(Join(FieldRoots(example))));
    for (const std::string& path : options.observe) Add(path, std::nullopt, example);
    PlanPackedReading(example);
}

void Senses::Add(const std::string& path, std::optional<Signal> signal, const SceneManager& example) {
    Sense sense{FieldPath{path}, signal};
    if (const Numbers* const numbers = sense.path.FindNumbers(example)) {
        sense.count = numbers->Count();
        sense.isInObject = sense.path.FoundObject() != 0;
    } else {
        sense.path.Expect(example);
        if (!Decode(example, sense.path))
            throw InputError(fmt::format("{} holds text or nothing, where numbers are needed", Excerpt(path)));
        sense.count = decoded.size();
    }
    if (sense.count == 0) throw InputError(fmt::format("{} holds no numbers when the scene starts", Excerpt(path)));
    if (signal && sense.count != 1) {
        throw InputError(
            fmt::format("{} holds {} numbers, and reward, score and done each take one", Excerpt(path), sense.count));
    }
    if (!signal) observationSize += sense.count;
    senses.push_back(std::move(sense));
}

void Senses::PlanPackedReading(const SceneManager& example) {
    constexpr std::size_t mostPackedBytes = 512;
    const Scene& scene = *example.GetCurrentScene();
    for (Sense& sense : senses) {
        const Numbers* const numbers = sense.path.FindNumbers(example);
        const auto offset = numbers != nullptr ? sense.path.OffsetInScene(mostPackedBytes) : std::nullopt;
        if (!offset) return;
        for (NumberRun run : numbers->layout->runs) {
            run.offset += *offset;
            sense.signal ? void(packedSignals.emplace_back(*sense.signal, run)) : AppendRun(packedObservation, run);
        }
    }
    packedType = &typeid(scene);
}

bool Senses::Decode(const SceneManager& manager, FieldPath& path) {
    decoded.clear();
    const std::optional<Value> value = path.Read(manager);
    return value && AppendNumbers(*value, decoded);
}

template <class Out>
bool Senses::ReadOne(const SceneManager& manager, Sense& sense, Out* out) {
    const Numbers* const numbers = sense.path.FindNumbers(manager);
    const std::size_t count = numbers != nullptr ? numbers->Count() : Decode(manager, sense.path) ? decoded.size() : 0;
    if (count != sense.count) {
        if (misfit.empty()) {
            misfit = fmt::format("the count of numbers at {} has changed from {} to {}, and it must stay the same",
                                 Excerpt(sense.path.Text()), sense.count, count);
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

bool Senses::HasSignalsInObjects() const {
    return std::ranges::any_of(senses, [](const Sense& sense) { return sense.signal && sense.isInObject; });
}

void Senses::ReadFrom(const GameObject& object, Signals& signals) {
    for (Sense& sense : senses) {
        if (!sense.signal || signals[*sense.signal].object != object.Id()) continue;
        const Numbers* const numbers = sense.path.FindNumbersIn(object);
        if (numbers != nullptr && numbers->Count() == 1) numbers->CopyTo(&signals[*sense.signal].value);
    }
}

void Senses::ExpectFinite(const Signals& signals, float* observation) const {
    // A product with 0 is NaN only for NaN and the infinities, so one test covers them all.
    double probe = 0;
    for (const Reading& reading : signals) probe += 0 * reading.value;
    for (const float number : std::span{observation, observationSize}) probe += 0 * static_cast<double>(number);
    if (probe == 0) return;
    const Sense* first = nullptr;
    for (const Sense& sense : senses) {
        bool isFinite = !sense.signal || std::isfinite(signals[*sense.signal].value);
        for (std::size_t left = sense.signal ? 0 : sense.count; left > 0; --left, ++observation) {
            if (!std::isfinite(*observation)) isFinite = false, *observation = 0;
        }
        if (!isFinite && first == nullptr) first = &sense;
    }
    throw Error(fmt::format("the field {} holds NaN or an infinity{}", Excerpt(first->path.Text()),
                            first->signal ? "" : ", or a number too large for a float32"));
}

bool Senses::Read(const SceneManager& manager, Signals& signals, float* observation) {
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
    for (Sense& sense : senses) {
        if (sense.signal && sense.isInObject) {
            // While there is no such object, nothing is earned.
            Reading& reading = signals[*sense.signal] = {};
            const Numbers* const numbers = sense.path.FindNumbers(manager);
            if (numbers == nullptr || numbers->Count() != 1) continue;
            numbers->CopyTo(&reading.value);
            reading.object = sense.path.FoundObject();
        } else if (sense.signal) {
            ReadOne(manager, sense, &signals[*sense.signal].value);
        } else if (observation != nullptr) {
            ReadOne(manager, sense, std::exchange(observation, observation + sense.count));
        }
    }
    return misfit.empty();
}

}  // namespace tactus::detail
