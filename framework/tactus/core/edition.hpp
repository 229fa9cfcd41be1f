#pragma once

#include <cstdint>
#include <utility>

// Every rule that differs between editions. A recording replays under the edition that it names, so a rule that has
// been released is never changed, only joined by another. docs/determinism.md has a row for each.

namespace tactus {
namespace detail {

/// The values are part of the file format.
enum class Edition : std::uint32_t { First = 1, Second = 2, Third = 3 };

inline constexpr Edition newestEdition = Edition::Third;

/// The edition of the simulation whose code this thread is running; outside any, the newest. It belongs to the thread
/// because a constructor, a widget or a table has no way to its simulation. Only EditionScope and the engine set it,
/// and both put it back.
inline thread_local Edition runningEdition = newestEdition;

/// Code that runs while this exists follows the given edition, and so does any simulation that it makes.
class EditionScope {
public:
    explicit EditionScope(Edition edition) : outer(std::exchange(runningEdition, edition)) {}
    EditionScope(const EditionScope&) = delete;
    EditionScope& operator=(const EditionScope&) = delete;
    ~EditionScope() { runningEdition = outer; }

private:
    Edition outer;
};

namespace rules {

/// A delay counts from the call, left-over time passes from any wait to the next, and rounding to a nanosecond never
/// costs a step. Before, a delay counted from its clock's last step.
constexpr bool DelaysAreExact(Edition edition) { return edition >= Edition::Second; }

/// A node keeps its place in the input when it changes clock, is inactive or is covered. Before, it read its clock's.
constexpr bool NodesKeepTheirPlaceInInput(Edition edition) { return edition >= Edition::Second; }

/// Blur lets go of the player's keys, and it and Leave end the dragging of a Slider. Before, only Leave let go of keys.
constexpr bool BlurLetsGoOfKeys(Edition edition) { return edition >= Edition::Second; }

/// A destroyed object's state machines get no more calls. Before, they ran until the step ended.
constexpr bool MachinesEndWithTheirOwner(Edition edition) { return edition >= Edition::Second; }

/// A restored hold of the program's ends unless a PauseHold still refers to it. Before, it paused its clock for good.
constexpr bool RestoreEndsAbandonedHolds(Edition edition) { return edition >= Edition::Second; }

/// A loop over FindAll finds its place again after destroyed objects are cleared away. Before, it passed some over.
inline bool SearchesKeepTheirPlace() { return runningEdition >= Edition::Second; }

/// A Slider's values are the nearest doubles to their decimals. Before, they were a sum of two rounded numbers.
inline bool SlidersCountInDecimals() { return runningEdition >= Edition::Second; }

/// A table of one column takes its decimal mark from its numbers. Before, it always counted as having semicolons.
inline bool OneColumnImpliesNoSeparator() { return runningEdition >= Edition::Second; }

/// SplitRows keeps spaces at the end of a row, and rows of nothing else. Before, the village's map lost both.
inline bool RowsKeepTheirSpaces() { return runningEdition >= Edition::Second; }

/// A cell holds the longest emoji, and wide characters up to Unicode 17 take two columns. Before, a cell held 29 bytes,
/// and those after Unicode 15 took one column.
inline bool CellsHoldEveryEmoji() { return runningEdition >= Edition::Second; }

/// Asset gives a save's latest Emit. Before, it gave what the run began with.
constexpr bool SavesAreCurrent(Edition edition) { return edition >= Edition::Third; }

/// A task ends with its own clock even while it waits for another. Before, it went on until it used that clock.
constexpr bool TasksEndWithTheirOwnClock(Edition edition) { return edition >= Edition::Third; }

/// The message of an exception from a state names the state and its owner. A recording of a failure holds that message.
constexpr bool FailuresNameTheState(Edition edition) { return edition >= Edition::Third; }

/// When one Advance follows another, Update loses the keys and controls that it has not read. Before, it kept 1024.
constexpr bool AdvancesDropOldKeys(Edition edition) { return edition >= Edition::Third; }

}  // namespace rules

}  // namespace detail

/// The edition of the rules that the calling scene runs under: the newest, unless an older recording is being replayed.
/// A game can make a change only from some edition on, so that its older recordings still verify.
inline int RunningEdition() { return static_cast<int>(detail::runningEdition); }

}  // namespace tactus
