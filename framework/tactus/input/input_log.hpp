#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <tactus/core/edition.hpp>
#include <tactus/input/input_reader.hpp>
#include <tactus/input/input_state.hpp>

namespace tactus::detail {

/// Stands for Update where a function asks for the clock that reads.
inline constexpr Clock inUpdate{};

/// The events that have arrived, and how far each reader has got. Events are passing (see IsPassing) or lasting.
///
/// Each clock, and Update, is a reader: two counts, so a clock that is not stepping costs nothing when an event
/// arrives. Nodes read what their clock does. Only one that has fallen out of step with its clock, by changing clock or
/// by waiting under another scene, has a place of its own, and only until that clock next reads.
class InputLog {
public:
    InputLog(Edition edition, const std::vector<ControlRange>& declared) : edition(edition), controls(declared) {}

    [[nodiscard]] Controls& GetControls() { return controls; }
    [[nodiscard]] const Controls& GetControls() const { return controls; }

    [[nodiscard]] Roster& GetRoster() { return roster; }
    [[nodiscard]] const Roster& GetRoster() const { return roster; }

    void Deliver(Event&& event);
    /// As if no event had ever arrived, with a running reader for each of the first `clocks` slots.
    void Restart(std::size_t clocks);
    [[nodiscard]] InputPlace End() const { return {state.passing, state.lasting}; }
    /// A node that starts now reads with this horizon, so as to see no key from before.
    [[nodiscard]] std::uint64_t Horizon() const { return state.passing + state.lasting; }
    /// While this stays the same, a clock that has read has nothing more to read.
    [[nodiscard]] std::uint64_t Revision() const { return Horizon() + placesSet; }

    /// The batch is what the running step or Update sees: all that its reader had not.
    void BeginBatch(Clock clock);
    void BeginUpdateBatch() {
        if (updateReader.passing + updateReader.lasting != Horizon() || !places.empty()) [[unlikely]]
            BeginBatch(inUpdate);
    }
    void EndBatch() { hasBatch = false; }
    [[nodiscard]] bool HasBatch() const { return hasBatch; }
    [[nodiscard]] bool HasBatchOf(Clock clock) const { return hasBatch && batchClock == clock; }
    /// Differs from one batch to the next.
    [[nodiscard]] std::uint64_t BatchNumber() const { return batches; }
    /// Where the batch begins for one node; End() if there is none.
    [[nodiscard]] InputPlace BatchStart(NodeId scene, NodeId node) const {
        if (!hasBatch) return End();
        return batchPlaces.empty() ? batchStart : OwnBatchStart(scene, node);
    }
    /// True if the batch has such an event of a key, for this node to see.
    [[nodiscard]] bool HasInBatch(Event::Kind kind, Key key, int player, const ReadingNode& user) const {
        if (!hasBatch || (loggedKeys & BitOf(key)) == 0) return false;
        for (std::uint64_t back = state.passing - BatchStart(user.scene, user.node).passing; back > 0; --back) {
            const auto [event, order] = passing.Back(back);
            if (event.key == key && event.kind == kind && (event.player == player || player == anyPlayer) &&
                order >= user.horizon)
                return true;
        }
        return false;
    }
    /// Gives the event after `place`, which must not be End(), and moves `place` past it.
    EventHistory::Item Take(InputPlace& place) const;
    [[nodiscard]] InputReader ReaderFor(int player, const ReadingNode& user) const {
        if (player < 0 || player > limits::players) [[unlikely]]
            RefusePlayer(player);
        return {*this, player, user};
    }

    void AddReader(Clock clock, Motion motion);
    void SetMotion(Clock clock, Motion motion);
    void RemoveReader(Clock clock);
    /// Update's reader runs during frames. A program that only calls Advance must not have every event kept for it.
    void SetUpdateRunning(bool running) {
        const Motion motion = running ? Motion::Running : Motion::ScaledToZero;
        if (!running && updateReader.passing != state.passing && updateReader.motion == motion &&
            rules::AdvancesDropOldKeys(edition)) {
            SetMotion(inUpdate, Motion::Paused);
        }
        if (updateReader.motion != motion) [[unlikely]]
            SetMotion(inUpdate, motion);
    }

    [[nodiscard]] bool KeepsPlaces() const { return rules::NodesKeepTheirPlaceInInput(edition); }
    /// Where the node goes on from when its clock next reads.
    [[nodiscard]] InputPlace PlaceOf(const PlaceKey& key) const;
    /// Keeps nothing if that is where the node would go on from anyway.
    void SetPlace(const PlaceKey& key, InputPlace place);
    void ForgetPlace(const PlaceKey& key) { places.erase(key); }
    /// For a node that comes to the running step's clock in time to run in that step.
    void SetBatchStart(const PlaceKey& key, InputPlace place);
    /// A covered scene's nodes keep their place, as if their clocks were paused.
    void SetCovered(NodeId scene, bool isCovered);
    void ForgetScene(NodeId scene);
    /// Each inactive object holds back the lasting events from where it stopped reading, up to the limit for a reader.
    void HoldBack(std::uint64_t count);
    void EndHoldBack();
    /// A count of lasting events, moved past those that were not kept for a reader which had stopped there.
    [[nodiscard]] std::uint64_t KeptFrom(std::uint64_t count) const;

    [[nodiscard]] const InputState& State() const { return state; }
    /// Drops the events that no reader will see, and saves the rest.
    void Save(UnreadState& unread);
    /// Adds the places of Update, or those of the clocks.
    void Save(std::vector<StoredPlace>& stored, bool ofUpdate) const;
    /// Leaves the old state in `newState`, and no scene covered and no place. Throws FormatError, after which only
    /// destroying is safe.
    void Load(InputState& newState, const UnreadState& unread);
    /// After Load and SetCovered, for a place that has passed ExpectEventsFrom.
    void Load(const StoredPlace& stored) {
        places.insert_or_assign(stored, InputPlace{stored.passing, stored.lasting});
    }
    /// Throws FormatError unless the log has all the events from that place on.
    void ExpectEventsFrom(InputPlace place) const;

    /// What nodes have asked about since the last call. Before the first call, nothing is noted.
    AskedInput TakeAsked();
    /// Null unless someone wants to know.
    [[nodiscard]] AskedLog* Asked() const { return asked.get(); }

private:
    using Places = std::map<PlaceKey, InputPlace>;

    static std::uint64_t BitOf(Key key) { return std::uint64_t{1} << static_cast<unsigned>(key) % 64; }

    [[noreturn]] static void RefusePlayer(int player);
    [[nodiscard]] InputPlace OwnBatchStart(NodeId scene, NodeId node) const;
    [[nodiscard]] ReaderState& ReaderOf(Clock clock);
    [[nodiscard]] const ReaderState& ReaderOf(Clock clock) const;
    [[nodiscard]] Motion MotionOf(const PlaceKey& key) const;
    /// The place, moved past what its reader is never to see because it is not running.
    [[nodiscard]] InputPlace CaughtUp(InputPlace place, Motion motion) const;
    [[nodiscard]] InputPlace CaughtUp(const ReaderState& reader) const;
    /// The places of the top scene's nodes on this clock.
    [[nodiscard]] std::pair<Places::iterator, Places::iterator> UncoveredPlaces(Clock clock);

    void Track(const Event& event);
    void Trim();

    InputState state;
    ReaderState updateReader{.exists = true};
    std::uint64_t placesSet = 0;
    /// Has the bit of the key of every event that is kept, and perhaps others.
    std::uint64_t loggedKeys = 0;
    bool hasBatch = false;
    Edition edition;
    Places places;
    Controls controls;

    std::unique_ptr<AskedLog> asked;

    Clock batchClock;
    InputPlace batchStart;
    std::uint64_t batches = 0;
    /// The places that the batch has taken out of `places`, in the same order.
    std::vector<std::pair<PlaceKey, InputPlace>> batchPlaces;

    /// In order of id, which is from the bottom of the stack up.
    std::vector<NodeId> covered;
    std::size_t holdBacks = 0;
    std::uint64_t heldFrom = 0;

    EventHistory passing;
    EventHistory lasting;
    std::size_t trimAt = 0;
    Roster roster;
};

}  // namespace tactus::detail
