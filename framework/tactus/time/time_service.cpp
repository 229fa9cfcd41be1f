
#include <tactus/time/time_service.hpp>
#include <tactus/time/timeline.hpp>

namespace tactus {

PauseHold::PauseHold(PauseHold&& other) noexcept
    : timeline(std::move(other.timeline)), id(std::exchange(other.id, 0)) {}

PauseHold& PauseHold::operator=(PauseHold&& other) noexcept {
    if (this != &other) {
        Release();
        timeline = std::move(other.timeline);
        id = std::exchange(other.id, 0);
    }
    return *this;
}

void PauseHold::Release() noexcept {
    if (const auto alive = std::exchange(timeline, {}).lock()) alive->ReleaseHold(id);
    id = 0;
}

std::uint64_t PauseHold::Id() const {
    const auto alive = timeline.lock();
    return alive && alive->HasHold(id) ? id : 0;
}

void StateAs<PauseHold>::Load(PauseHold& hold, std::uint64_t id, const LoadContext& context) {
    hold.Release();
    if (context.timeline != nullptr && context.timeline->HasHold(id)) hold.timeline = context.timeline->Link(id);
    hold.id = id;
}

}  // namespace tactus
