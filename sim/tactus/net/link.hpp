#pragma once

#include <cstddef>
#include <string_view>

namespace tactus {

/// The way from a Room to one guest, or from a Guest to its room: any reliable, ordered stream of bytes. None of these
/// may call the room or the guest.
class Link {
public:
    virtual ~Link() = default;

    virtual void Send(std::string_view bytes) = 0;
    /// Bytes that were given to Send and have not yet left. A room sends no more while there are many, and drops a
    /// guest that falls far behind.
    [[nodiscard]] virtual std::size_t Queued() const = 0;
    /// What is queued should still go, for a short while.
    virtual void Close() = 0;
};

}  // namespace tactus
