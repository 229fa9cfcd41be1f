#include <numeric>

#include <fmt/format.h>

#include <tactus/batch/episode.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {

std::vector<AgentFields> FieldsOfPlayers(const Game& game, const BatchOptions& options) {
    if (options.players.empty()) return {{options.observe, options.reward, options.score, options.done, options.info}};
    if (!options.observe.empty() || !options.info.empty() || !(options.reward + options.score + options.done).empty())
        throw InputError("with several players, give the field paths for each of them");
    const std::optional<PlayerRange> range = game.Players(options.scene);
    if (const int most = range ? range->most : limits::players; std::cmp_greater(options.players.size(), most)) {
        throw InputError(fmt::format("the scene {} takes at most {} players, and not {}", Excerpt(options.scene), most,
                                     options.players.size()));
    }
    return options.players;
}

Agents::Agents(const std::vector<AgentFields>& fields, const SceneManager& example, bool isExact)
    : largest(isExact ? std::numeric_limits<double>::max() : double{std::numeric_limits<float>::max()}) {
    for (const AgentFields& own : fields) {
        const ObservationReader& reader = seats.emplace_back(Seat{{own, example}}).reader;
        const std::vector<std::size_t> infos = reader.InfoSizes();
        observationSize = std::max(observationSize, reader.ObservationSize());
        infoSize = std::max(infoSize, std::reduce(infos.begin(), infos.end()));
        readsObjects = readsObjects || reader.HasSignalsInObjects();
    }
}

void Episode::Watch(SceneManager& watched, std::size_t sceneDepth, bool readsObjects) {
    using Edge = SceneStack::Edge;
    manager = &watched;
    simulation = &SimulationOf(watched);
    depth = sceneDepth;
    Stop();
    simulation->scenes.WatchEdges([this](const std::string& /*key*/, Edge edge) {
        if (agents == nullptr || sceneHasEnded) return;
        const std::size_t scenes = simulation->scenes.Scenes().size();
        if (edge == Edge::WillChange && scenes == depth) ReadSeats(true);
        sceneHasEnded = edge == Edge::HasEnded && scenes < depth;
    });
    if (!readsObjects) return;
    simulation->objects.WatchEnds([this](const GameObject& object) {
        if (agents == nullptr) return;
        for (Agents::Seat& seat : agents->seats) seat.reader.ReadFrom(object, seat.ofSameObjects);
    });
}

bool Episode::Begin(Agents& readers, const Rows& given) {
    last.resize(readers.seats.size());
    BeginAction(readers, given);
    for (Agents::Seat& seat : agents->seats) seat.signals = seat.ofSameObjects = {};
    const bool allFit = ReadSeats(true), isDone = IsDone();
    EndAction();
    if (!allFit) misfit->RefuseMisfit();
    for (std::size_t row = 0; row < last.size(); ++row) {
        last[row] = readers.seats[row].signals;
        readers.seats[row].reader.ExpectFinite(last[row], rows.observations + row * readers.observationSize,
                                               readers.largest);
    }
    return isDone;
}

void Episode::ReadObjectsAndInfo(bool observes) {
    for (double* info = rows.infos; Agents::Seat & seat : agents->seats) {
        for (std::size_t signal = 0; agents->readsObjects && signal < seat.ofSameObjects.size(); ++signal) {
            if (const GameObject* const object = simulation->objects.Table()->Find(seat.ofSameObjects[signal].object))
                seat.reader.ReadFrom(*object, seat.ofSameObjects);
        }
        if (observes) seat.reader.ReadInfo(*manager, std::exchange(info, info + agents->infoSize));
    }
}

}  // namespace tactus::detail
