#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace tactus {
namespace detail {
class Snapshots;
struct SnapshotContents;
}  // namespace detail

/// All that the future of a simulation depends on: its state, its settings, and the events that were waiting for their
/// instant. See SceneManager::Save. Copies share their memory.
class Snapshot {
public:
    /// An empty one, to save into. Reading it throws.
    Snapshot() = default;

    /// Those of the simulation when it was saved.
    [[nodiscard]] std::chrono::nanoseconds Now() const;
    [[nodiscard]] std::uint64_t Hash() const;

    /// To store, or to send to another process on any CPU.
    [[nodiscard]] std::string ToBytes() const;
    /// Throws InputError for bytes that are damaged, of a later format, or not a snapshot.
    static Snapshot FromBytes(std::string_view bytes);

private:
    friend class detail::Snapshots;

    [[nodiscard]] const detail::SnapshotContents& Contents() const;

    std::shared_ptr<detail::SnapshotContents> contents;
};

}  // namespace tactus
