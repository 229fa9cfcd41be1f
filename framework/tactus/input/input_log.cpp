#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/input/input_log.hpp>
#include <tactus/time/timeline.hpp>

namespace tactus::detail {

namespace {

/// Of the bytes that Write gives. Nearly every event is short enough to need no allocation.
std::uint64_t DigestOfEvent(const Event& event, std::uint64_t before) {
    constexpr std::size_t mostText = 64;
    if (event.name.size() + event.text.size() > mostText) return Digest(ToBytes(event), before);
    std::array<char, sizeof(Event) + mostText> bytes;
    RawWriter raw{bytes.data()};
    std::apply([&](const auto&... number) { (Write(raw, number), ...); },
               std::tie(event.kind, event.key, event.modifiers, event.player, event.at, event.position, event.size,
                        event.notches));
    const auto put = [&](const std::string& text) {
        raw.Put(static_cast<std::uint32_t>(text.size()));
        if (!text.empty()) raw.at += text.copy(raw.at, mostText);
    };
    put(event.name);
    put(event.text);
    return Digest({bytes.data(), raw.at}, before);
}

}  // namespace

void InputLog::Restart(std::size_t clocks) {
    state.digest = state.passing = state.lasting = 0;
    state.readers.assign(clocks, {.exists = true});
    state.players.clear();
    updateReader = {.exists = true};
    passing.KeepNewest(0);
    lasting.KeepNewest(0);
    controls.Clear();
    roster.Clear();
    places.clear();
    covered.clear();
    loggedKeys = holdBacks = trimAt = 0;
}

void InputLog::Deliver(Event&& event) {
    if (passing.Count() + lasting.Count() >= trimAt) Trim();
    state.digest = DigestOfEvent(event, state.digest);
    Track(event);
    if (event.kind >= Event::Kind::Blur) controls.Track(event);
    if (event.kind == Event::Kind::Join || event.kind == Event::Kind::Leave) roster.Track(event);

    loggedKeys |= BitOf(event.key);
    const bool isPassing = IsPassing(event);
    (isPassing ? passing : lasting).Add(std::move(event), Horizon());
    ++(isPassing ? state.passing : state.lasting);
}

void InputLog::Track(const Event& event) {
    const auto number = static_cast<std::size_t>(event.player);
    if (state.players.size() < number) state.players.resize(number);
    if (event.kind >= Event::Kind::Message) return;
    PlayerState& player = state.players[number - 1];
    if (HasPosition(event)) player.mouse = event.position;
    const auto place = std::ranges::lower_bound(player.held, event.key);
    const bool held = place != player.held.end() && *place == event.key;
    if (event.kind == Event::Kind::Press && !held) player.held.insert(place, event.key);
    if (event.kind == Event::Kind::Release && held) player.held.erase(place);
    if (event.kind == Event::Kind::Resize) player.screen = event.size;
    if (event.kind == Event::Kind::Leave || (LosesKeys(event) && rules::BlurLetsGoOfKeys(edition))) player.held.clear();
}

void InputLog::BeginBatch(Clock clock) {
    ReaderState& reader = ReaderOf(clock);
    batchClock = clock;
    batchStart = {reader.passing, reader.lasting};
    ++batches;
    batchPlaces.clear();
    if (!places.empty()) {
        const auto [first, last] = UncoveredPlaces(clock);
        batchPlaces.assign(first, last);
        places.erase(first, last);
    }
    hasBatch = batchStart != End() || !batchPlaces.empty();
    if (reader.lasting != state.lasting) {
        for (const NodeId scene : covered) places.try_emplace({clock, scene}, batchStart);
    }
    reader.passing = state.passing;
    reader.lasting = state.lasting;
}

InputPlace InputLog::OwnBatchStart(NodeId scene, NodeId node) const {
    for (const PlaceKey key : {PlaceKey{batchClock, scene, node}, PlaceKey{batchClock, scene}}) {
        const auto own = std::ranges::lower_bound(batchPlaces, key, {}, [](const auto& entry) { return entry.first; });
        if (own != batchPlaces.end() && own->first == key) return own->second;
    }
    return batchStart;
}

void InputLog::SetBatchStart(const PlaceKey& key, InputPlace place) {
    if (!hasBatch) {
        if (place == End()) return;
        BeginBatch(key.clock);
        hasBatch = true;
    }
    const auto after = std::ranges::lower_bound(batchPlaces, key, {}, [](const auto& entry) { return entry.first; });
    batchPlaces.emplace(after, key, place);
}

EventHistory::Item InputLog::Take(InputPlace& place) const {
    const std::uint64_t passingLeft = state.passing - place.passing;
    const std::uint64_t lastingLeft = state.lasting - place.lasting;
    const bool passingIsNext =
        lastingLeft == 0 || (passingLeft > 0 && passing.Back(passingLeft).order < lasting.Back(lastingLeft).order);
    ++(passingIsNext ? place.passing : place.lasting);
    return passingIsNext ? passing.Back(passingLeft) : lasting.Back(lastingLeft);
}

void InputLog::RefusePlayer(int player) {
    throw Error(fmt::format("a player's number must be from 1 to {}, or anyPlayer, not {}", limits::players, player));
}

AskedInput InputLog::TakeAsked() {
    if (!asked) asked = std::make_unique<AskedLog>();
    return asked->Take();
}

ReaderState& InputLog::ReaderOf(Clock clock) {
    return clock == inUpdate ? updateReader : state.readers[Timeline::SlotOf(clock)];
}

const ReaderState& InputLog::ReaderOf(Clock clock) const {
    return clock == inUpdate ? updateReader : state.readers[Timeline::SlotOf(clock)];
}

void InputLog::AddReader(Clock clock, Motion motion) {
    // Most simulations have only the three clocks that always exist, and growing would make room for four.
    state.readers.reserve(3);
    state.readers.resize(std::max<std::size_t>(state.readers.size(), Timeline::SlotOf(clock) + 1));
    ReaderOf(clock) = {state.passing, state.lasting, motion, true};
}

void InputLog::SetMotion(Clock clock, Motion motion) {
    ReaderState& reader = ReaderOf(clock);
    for (auto [own, last] = UncoveredPlaces(clock); own != last; ++own)
        own->second = CaughtUp(own->second, reader.motion);
    const InputPlace place = CaughtUp(reader);
    reader = {place.passing, place.lasting, motion, true};
}

void InputLog::RemoveReader(Clock clock) {
    ReaderOf(clock) = {};
    places.erase(places.lower_bound({clock}), UncoveredPlaces(clock).second);
}

std::uint64_t InputLog::KeptFrom(std::uint64_t count) const {
    return state.lasting - std::min<std::uint64_t>(state.lasting - count, limits::idleReaderEvents);
}

InputPlace InputLog::CaughtUp(InputPlace place, Motion motion) const {
    if (motion == Motion::Running) return place;
    const std::uint64_t keptPassing = motion == Motion::Paused ? 0 : limits::idleReaderEvents;
    return {state.passing - std::min(state.passing - place.passing, keptPassing), KeptFrom(place.lasting)};
}

InputPlace InputLog::CaughtUp(const ReaderState& reader) const {
    return CaughtUp({reader.passing, reader.lasting}, reader.motion);
}

Motion InputLog::MotionOf(const PlaceKey& key) const {
    return !covered.empty() && key.scene <= covered.back() ? Motion::Paused : ReaderOf(key.clock).motion;
}

std::pair<InputLog::Places::iterator, InputLog::Places::iterator> InputLog::UncoveredPlaces(Clock clock) {
    return {places.lower_bound({clock, covered.empty() ? 0 : covered.back() + 1}),
            places.lower_bound({clock, ~NodeId{0}})};
}

InputPlace InputLog::PlaceOf(const PlaceKey& key) const {
    auto own = places.find(key);
    if (own == places.end()) own = places.find({key.clock, key.scene});
    return own == places.end() ? CaughtUp(ReaderOf(key.clock)) : CaughtUp(own->second, MotionOf(key));
}

void InputLog::SetPlace(const PlaceKey& key, InputPlace place) {
    places.erase(key);
    if (CaughtUp(place, MotionOf(key)) == CaughtUp(PlaceOf(key), MotionOf(key))) return;
    places.emplace(key, place);
    ++placesSet;
}

void InputLog::SetCovered(NodeId scene, bool isCovered) {
    if (!KeepsPlaces()) return;
    if (isCovered) return covered.push_back(scene);
    covered.pop_back();
    for (auto& [key, place] : places) {
        if (key.scene != scene) continue;
        place = CaughtUp(place, Motion::Paused);
        ++placesSet;
    }
}

void InputLog::ForgetScene(NodeId scene) {
    std::erase(covered, scene);
    std::erase_if(places, [&](const auto& own) { return own.first.scene == scene; });
}

void InputLog::HoldBack(std::uint64_t count) { heldFrom = holdBacks++ == 0 ? count : std::min(heldFrom, count); }

void InputLog::EndHoldBack() { --holdBacks; }

// Trimming changes no reader, so its timing cannot affect the hash.
void InputLog::Trim() {
    InputPlace oldest = CaughtUp(updateReader);
    const auto keepFrom = [&](InputPlace place) {
        oldest = {std::min(oldest.passing, place.passing), std::min(oldest.lasting, place.lasting)};
    };
    for (const ReaderState& reader : state.readers) {
        // A paused clock is owed no passing event.
        const bool isBehind = reader.lasting != state.lasting || reader.motion != Motion::Paused;
        if (reader.exists && isBehind) keepFrom(CaughtUp(reader));
    }
    for (const auto& [key, place] : places) keepFrom(CaughtUp(place, MotionOf(key)));
    if (holdBacks > 0) keepFrom({state.passing, KeptFrom(heldFrom)});
    passing.KeepNewest(state.passing - oldest.passing);
    lasting.KeepNewest(state.lasting - oldest.lasting);
    if (passing.Count() == 0) loggedKeys = 0;
    constexpr std::size_t spare = 4;
    trimAt = 2 * (passing.Count() + lasting.Count()) + (state.readers.size() + places.size()) / 8 + spare;
}

void InputLog::Save(UnreadState& unread) {
    Trim();
    passing.Save(unread.passing);
    lasting.Save(unread.lasting);
    unread.updateReader = updateReader;
}

void InputLog::Save(std::vector<StoredPlace>& stored, bool ofUpdate) const {
    for (const auto& [key, own] : places) {
        if ((key.clock == inUpdate) != ofUpdate) continue;
        const InputPlace place = CaughtUp(own, MotionOf(key));
        stored.push_back({key, place.passing, place.lasting});
    }
}

void InputLog::Load(InputState& newState, const UnreadState& unread) {
    std::swap(state, newState);
    passing.Load(unread.passing);
    lasting.Load(unread.lasting);
    updateReader = unread.updateReader;
    places.clear();
    covered.clear();
    holdBacks = trimAt = 0;
    loggedKeys = ~std::uint64_t{0};
    const auto expectFit = [&](const ReaderState& reader) {
        if (reader.motion > Motion::Paused || reader.passing > state.passing || reader.lasting > state.lasting)
            throw FormatError("its input does not fit together");
        ExpectEventsFrom(CaughtUp(reader));
    };
    if (!updateReader.exists || state.players.size() > limits::players ||
        std::max(state.passing, state.lasting) > blockedHorizon / 4) {
        throw FormatError("its input does not fit together");
    }
    expectFit(updateReader);
    for (const ReaderState& reader : state.readers) {
        if (reader.exists) expectFit(reader);
    }
}

void InputLog::ExpectEventsFrom(InputPlace place) const {
    if (place.passing > state.passing || state.passing - place.passing > passing.Count() ||
        place.lasting > state.lasting || state.lasting - place.lasting > lasting.Count()) {
        throw FormatError("its input does not fit together");
    }
}

}  // namespace tactus::detail
