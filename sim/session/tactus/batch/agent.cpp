#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <tactus/batch/agent.hpp>
#include <tactus/core/text.hpp>
#include <tactus/scene/game_object.hpp>

namespace tactus::detail {

Actions::Actions(const Game& game, const BatchOptions& options) : keySets(options.keys) {
    if (options.controls.empty() && options.keys.empty())
        throw InputError("give controls, keys or both, to say what an action is");
    if (options.keys.size() > limits::batchChoices)
        throw InputError(fmt::format("there can be at most {} choices of keys", limits::batchChoices));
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

void Actions::Expect(std::span<const double> actions, std::size_t rows, std::size_t players) const {
    if (actions.size() != rows * Size()) {
        throw InputError(fmt::format("the actions must be {} numbers, {} for each environment, and not {}",
                                     rows * Size(), Size(), actions.size()));
    }
    const auto whose = [&](std::size_t place) {
        const std::size_t row = place / Size();
        return "the action" + (players > 1 ? fmt::format(" of player {}", row % players + 1) : "") +
               (rows > players ? fmt::format(" of environment {}", row / players) : "");
    };
    for (std::size_t place = controls.size(); !keySets.empty() && place < actions.size(); place += Size()) {
        const double choice = actions[place], choices = atRest.back();
        if (!(choice >= 0 && choice < choices) || choice != static_cast<double>(static_cast<int>(choice))) {
            throw InputError(
                fmt::format("{} must be a whole number from 0 to {}, not {}", whose(place), choices - 1, choice));
        }
    }
    for (std::size_t place = 0; !controls.empty() && place < actions.size(); ++place) {
        if (std::isnan(actions[place]))
            throw InputError(
                fmt::format("{} has NaN for the control {}", whose(place), Quote(controls[place % Size()].name)));
    }
}

void Actions::Unpack(ByteReader& bytes, double* action) const {
    for (std::size_t count = controls.size(); count > 0; --count) *action++ = bytes.Get<double>();
    if (!keySets.empty()) *action = bytes.Get<std::uint16_t>();
}

void Actions::Infer(int player, const KeySet& down, const Controls& set, double* action) const {
    for (const ControlRange& control : controls) *action++ = set.ValueOf(control, player);
    if (keySets.empty()) return;
    std::vector<Key> held;
    for (std::size_t code = 0; code < down.size(); ++code) {
        const auto key = static_cast<Key>(code);
        if (down[code] && std::ranges::any_of(keySets, [&](const auto& keys) { return Has(keys, key); }))
            held.push_back(key);
    }
    const auto found = std::find(keySets.begin(), keySets.end() - 1, held);
    *action = found != keySets.end() - 1 ? static_cast<double>(found - keySets.begin()) : -1;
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

ObservationReader::ObservationReader(const AgentFields& fields, const SceneManager& example) {
    for (const auto& [path, signal] :
         {std::pair{&fields.reward, Reward}, {&fields.score, Score}, {&fields.done, Done}}) {
        if (!path->empty()) sources.push_back(Resolve(*path, signal, example));
    }
    if (fields.observe.empty())
        throw InputError("observe needs at least one field path; the fields are: " +
                         Printable(Join(FieldRoots(example))));
    for (const std::string& path : fields.observe)
        observationSize += sources.emplace_back(Resolve(path, std::nullopt, example)).count;
    for (const std::string& path : fields.info) infos.push_back(Resolve(path, std::nullopt, example));
    PlanDirectReading(example);
}

ObservationReader::Source ObservationReader::Resolve(const std::string& path, std::optional<Signal> signal,
                                                     const SceneManager& example) {
    Source source{FieldPath{path}, signal};
    const std::optional<PathSlice> slice = FindSlice(path);
    source.slots = slice ? slice->count : 0;
    if (source.slots > limits::batchSlots)
        throw InputError(fmt::format("{}: a slice can have at most {} slots", Excerpt(path), limits::batchSlots));
    // Of one element.
    std::size_t width = 0;
    if (const Numbers* const numbers = source.path.FindNumbers(example)) {
        source.count = numbers->Count();
        source.isInObject = source.path.FoundObject() != 0 && !slice;
        width = numbers->layout->count;
        for (std::size_t side = 1; side < numbers->outerShape.size(); ++side) width *= numbers->outerShape[side];
    } else {
        source.path.Expect(example);
        source.isDecoded = true;
        FieldPath first{slice ? slice->PathTo(slice->first) : path};
        if (!Decode(example, first)) {
            throw InputError(
                slice ? fmt::format("the elements of {} must each be numbers of a fixed count", Excerpt(path))
                      : fmt::format("{} holds text or nothing, where numbers are needed", Excerpt(path)));
        }
        width = source.count = decoded.size();
    }
    if (slice) source.count = width > 0 ? source.slots * (1 + width) : 0;
    if (source.count == 0) {
        throw InputError(
            fmt::format("{} holds no numbers when the scene starts; for a list that grows, take a slice such as [:8]",
                        Excerpt(path)));
    }
    if (signal && source.count != 1) {
        throw InputError(
            fmt::format("{} holds {} numbers, and reward, score and done each take one", Excerpt(path), source.count));
    }
    return source;
}

std::vector<std::size_t> ObservationReader::InfoSizes() const {
    std::vector<std::size_t> sizes(infos.size());
    std::ranges::transform(infos, sizes.begin(), &Source::count);
    return sizes;
}

void ObservationReader::PlanDirectReading(const SceneManager& example) {
    for (Source& source : sources) {
        const std::optional<std::ptrdiff_t> offset = source.path.OffsetInScene(example);
        if (!offset || *offset < 0) return;
        for (NumberRun run : source.path.FindNumbers(example)->layout->runs) {
            run.offset += static_cast<std::size_t>(*offset);
            source.signal ? void(directSignals.emplace_back(*source.signal, run.offset, run.type))
                          : AppendRun(directObservation, run);
        }
    }
    const Scene& scene = *example.GetCurrentScene();
    directType = &typeid(scene);
}

bool ObservationReader::Decode(const SceneManager& manager, FieldPath& path) {
    decoded.clear();
    const std::optional<Value> value = path.Read(manager);
    return value && AppendNumbers(*value, decoded);
}

std::size_t ObservationReader::ReadOne(const SceneManager& manager, Source& source, double* out) {
    const Numbers* const numbers = source.path.FindNumbers(manager);
    if (source.slots > 0) {
        // A list that is gone counts as empty, but not one of another scene.
        if (numbers == nullptr && !source.path.Explain(manager, true).empty()) return 0;
        const std::size_t width = source.count / source.slots - 1;
        decoded.resize(numbers != nullptr ? numbers->Count() : 0);
        if (!decoded.empty()) numbers->CopyTo(decoded.data());
        if (numbers == nullptr && source.isDecoded) Decode(manager, source.path);
        const std::size_t filled =
            numbers != nullptr ? numbers->outerShape[0] : std::min(decoded.size() / width, source.slots);
        if (decoded.size() != filled * width) return 0;
        for (std::size_t slot = 0; slot < filled; ++slot) {
            *out++ = 1;
            out = std::copy_n(&decoded[slot * width], width, out);
        }
        std::fill_n(out, (source.slots - filled) * (1 + width), 0);
        return source.count;
    }
    const std::size_t count = numbers != nullptr ? numbers->Count() : Decode(manager, source.path) ? decoded.size() : 0;
    if (count == source.count) numbers != nullptr ? numbers->CopyTo(out) : void(std::ranges::copy(decoded, out));
    return count;
}

void ObservationReader::ReadInfo(const SceneManager& manager, double* info) {
    for (Source& source : infos) {
        if (ReadOne(manager, source, info) != source.count)
            std::fill_n(info, source.count, std::numeric_limits<double>::quiet_NaN());
        info += source.count;
    }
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

void ObservationReader::RefuseNumbers(const Signals& signals, double* observation, double largest) const {
    const Source* first = nullptr;
    for (const Source& source : sources) {
        bool isFinite = !source.signal || std::isfinite(signals[*source.signal].value);
        for (std::size_t left = source.signal ? 0 : source.count; left > 0; --left, ++observation) {
            if (!(std::fabs(*observation) <= largest)) isFinite = false, *observation = 0;
        }
        if (!isFinite && first == nullptr) first = &source;
    }
    throw Error(fmt::format(
        "the field {} holds NaN or an infinity{}", Excerpt(first->path.Text()),
        first->signal || largest == std::numeric_limits<double>::max() ? "" : ", or a number too large for a float32"));
}

bool ObservationReader::ReadPaths(const SceneManager& manager, Signals& signals, double* observation) {
    misfit.clear();
    const auto read = [&](Source& source, double* out) {
        const std::size_t count = ReadOne(manager, source, out);
        if (count == source.count || !misfit.empty()) return;
        misfit = fmt::format("the count of numbers at {} has changed from {} to {}, and it must stay the same{}",
                             Excerpt(source.path.Text()), source.count, count,
                             source.signal ? "" : "; a slice such as [:8] is padded");
    };
    for (Source& source : sources) {
        if (source.signal && source.isInObject) {
            // While there is no such object, nothing is earned.
            Reading& reading = signals[*source.signal] = {};
            const Numbers* const numbers = source.path.FindNumbers(manager);
            if (numbers == nullptr || numbers->Count() != 1) continue;
            numbers->CopyTo(&reading.value);
            reading.object = source.path.FoundObject();
        } else if (source.signal) {
            read(source, &signals[*source.signal].value);
        } else if (observation != nullptr) {
            read(source, std::exchange(observation, observation + source.count));
        }
    }
    return misfit.empty();
}

}  // namespace tactus::detail
