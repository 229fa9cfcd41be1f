#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

/// What tactus refuses. docs/limits.md lists the same figures.
namespace tactus::detail::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr std::chrono::nanoseconds timelineEnd{std::int64_t{1} << 62};
inline constexpr std::chrono::nanoseconds frameLength = std::chrono::milliseconds{250};
inline constexpr std::uint32_t hertz = 100'000;
inline constexpr double scale = 1000;
inline constexpr std::size_t clocks = 1'000'000;
inline constexpr std::size_t clockDepth = 64;
/// Or one step of the clock, if that is longer.
inline constexpr std::chrono::seconds clockPhase{1};

inline constexpr int players = 255;
inline constexpr int coordinate = 32'767;
inline constexpr std::size_t nameBytes = 256;
inline constexpr std::size_t eventBytes = mebibyte;
inline constexpr std::size_t pendingEvents = 10'000'000;
inline constexpr std::size_t idleReaderEvents = 1024;
inline constexpr std::size_t controls = 256;

inline constexpr int canvasSide = 2000;

inline constexpr std::size_t sceneDepth = 256;
inline constexpr std::size_t sceneChain = 1000;
inline constexpr std::size_t objects = 10'000'000;
inline constexpr std::size_t tasks = 10'000'000;
inline constexpr std::size_t roundsWithoutWait = 1'000'000;
inline constexpr std::size_t sequenceRestarts = 100;
inline constexpr std::size_t threads = 1024;
inline constexpr std::size_t motionDepth = 32;

inline constexpr std::size_t stateBytes = 256 * mebibyte;
inline constexpr std::size_t stateDepth = 200;
inline constexpr std::size_t printedValues = 16'000'000;

inline constexpr std::size_t fileBytes = 64 * mebibyte;
inline constexpr std::size_t lineBytes = 8 * mebibyte;
inline constexpr std::size_t lineFields = 1000;

inline constexpr std::size_t sequenceBytes = 1024;
inline constexpr std::size_t pastePieceBytes = 65'536;
inline constexpr std::size_t undeliveredBytes = 16 * mebibyte;
inline constexpr std::size_t keptRecordings = 10;

inline constexpr std::chrono::hours checkLength{24};
inline constexpr double checkFrames = 10'000'000;
inline constexpr std::size_t goals = 256;
/// What a search keeps of states. Past this it keeps only those that show new progress, without their snapshots.
inline constexpr std::size_t searchBytes = 512 * mebibyte;
/// A search ends early after so many of its attempts have crashed, or have hung.
inline constexpr std::size_t searchCrashes = 300, searchHangs = 10;
/// How long a program may take to answer SIGINT or SIGTERM.
inline constexpr std::chrono::seconds stopPatience{2};
/// How long one call of the game may take under `check`, unless it is told otherwise.
inline constexpr std::chrono::seconds checkPatience{30};

inline constexpr std::uint64_t sweepRuns = 1'000'000'000'000;
inline constexpr std::size_t sweepValues = 1'000'000;
inline constexpr std::size_t sweepColumns = 900;
inline constexpr std::size_t sweepShards = 1000;
inline constexpr std::size_t sweepJobs = 1024;

/// What a replay keeps of snapshots, so that going back is quick.
inline constexpr std::size_t checkpointBytes = 256 * mebibyte;

inline constexpr std::size_t hostSlots = 1024;

inline constexpr std::size_t batchEnvironments = 1'000'000;
inline constexpr std::uint64_t batchRepeat = 1'000'000;
/// The elements of a slice that get columns in a trace before they exist.
inline constexpr std::size_t traceSlots = 10'000;
inline constexpr std::size_t batchChoices = 65'535, batchSlots = 1'000'000;
/// The actions that one episode keeps: this divided by the environments, but at least the second.
inline constexpr std::size_t batchActionBytes = 1024 * mebibyte, leastActionBytes = 65'536;
/// How much of the timeline an action waits for a scene that is held or covered.
inline constexpr std::chrono::minutes batchWait{10};

inline constexpr std::size_t connectionsPerSecond = 640;
inline constexpr std::size_t loggedRefusalsPerMinute = 60;
inline constexpr std::size_t clientMessageBytes = 16'384;
inline constexpr std::size_t serverMessageBytes = 65'536;
inline constexpr std::size_t clientBytesPerSecond = 65'536;
inline constexpr std::size_t clientBacklogBytes = 4 * mebibyte;
inline constexpr std::size_t catchUpBytes = 64 * mebibyte;
inline constexpr std::size_t frameEventBytes = 128 * mebibyte;
/// The request line and the headers of one HTTP request.
inline constexpr std::size_t requestBytes = 8192;
inline constexpr std::size_t leastTokenBytes = 16;
inline constexpr std::size_t tokenBytes = 256;
inline constexpr std::chrono::seconds handshake{5};
inline constexpr std::chrono::seconds silence{10};
inline constexpr std::chrono::seconds linger{2};

}  // namespace tactus::detail::limits
