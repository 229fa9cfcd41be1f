#include <algorithm>
#include <unordered_map>

#include <boost/asio/post.hpp>
#include <fmt/format.h>

#include <tactus/engine/fetch_ahead.hpp>
#include <tactus/pacing/driver.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/pacing/host.hpp>

namespace tactus {

using detail::UInt128;
using std::chrono::nanoseconds;

/// Spreads the simulations over the slots of a frame, so that they do not all run at one moment. Each slot gets one
/// turn in each frame of the Host's own timeline, and a turn of every slot is a round. A round that begins late makes
/// up for several frames at once; how many is decided as it begins, so that all simulations fare alike.
class Host::Wheel : public std::enable_shared_from_this<Wheel> {
public:
    static constexpr std::size_t fetchStages = 5, fetchStride = 2;

    struct Entry {
        Entry(SceneManager& manager, Rate fps, HostedRun& run)
            : grid(manager, {.fps = fps, .until = run.until, .limits = run.limits}),
              onFrame(std::move(run.onFrame)),
              onEnd(std::move(run.onEnd)) {}

        bool ended = false;
        bool paused = false;
        /// Added or resumed since its slot's last turn, so the run does not make up for a late round.
        bool fresh = true;
        detail::FrameGrid grid;
        detail::FrameLoop frames{grid};
        std::function<void(const FrameResult&)> onFrame;
        RunResult result;
        std::function<void(const RunResult&)> onEnd;
        Id id = 0;
        std::size_t slot = 0;
    };

    Wheel(const boost::asio::any_io_executor& executor, const HostPacing& pacing, std::shared_ptr<TimeSource> given)
        : executor(executor),
          pacing(pacing),
          driver(executor, [this](nanoseconds& now) { return Advance(now); }, std::move(given)) {
        detail::Validate(Pacing{.speed = pacing.speed, .fps = pacing.fps});
        if (pacing.speed == flatOut) throw InputError("a host follows the wall clock, so it cannot run flat out");
        if (pacing.slots < 1 || pacing.slots > detail::limits::hostSlots) {
            throw InputError(
                fmt::format("a host has from 1 to {} slots, not {}", detail::limits::hostSlots, pacing.slots));
        }
        slots.resize(pacing.slots);
    }

    Id Add(SceneManager& manager, HostedRun run) {
        const auto entry = std::make_shared<Entry>(manager, pacing.fps, run);
        // One slot is filled until it is a sixteenth fuller than the emptiest. Simulations that were added together lie
        // together in memory, and so run faster in one turn.
        const auto emptiest = std::ranges::min_element(slots, {}, &Slot::live);
        if (slots[filling].live > emptiest->live + emptiest->live / 16)
            filling = static_cast<std::size_t>(emptiest - slots.begin());
        Slot& slot = slots[filling];
        entry->id = ++lastId;
        entry->slot = filling;
        slot.entries.push_back(entry);
        ++slot.live;
        byId.emplace(entry->id, entry);
        if (!std::exchange(turning, true)) Start();
        return entry->id;
    }

    [[nodiscard]] Entry* Find(Id id) const {
        const auto found = byId.find(id);
        return found == byId.end() ? nullptr : found->second.get();
    }

    void End(Entry& entry, bool cancelled) {
        if (std::exchange(entry.ended, true)) return;
        entry.result.cancelled = cancelled;
        --slots[entry.slot].live;
        // onEnd is posted, because a hook may remove a run in the middle of its frame, and that frame may still throw.
        boost::asio::post(executor, [weak = weak_from_this(), held = byId.extract(entry.id).mapped()] {
            const std::shared_ptr<Wheel> self = weak.lock();
            held->onFrame = nullptr;
            if (self && !self->stopped && held->onEnd) std::exchange(held->onEnd, nullptr)(held->result);
        });
    }

    void Feed(Entry& entry, Event event) {
        const bool followsWall = !entry.paused && !entry.fresh;
        entry.frames.Feed(std::move(event),
                          followsWall ? pace.InstantAt(driver.Now()) - slots[entry.slot].reached : 0ns);
    }

    void Stop() {
        stopped = true;
        driver.Stop();
    }

    std::unordered_map<Id, std::shared_ptr<Entry>> byId;
    HostLoad load;
    std::function<void(nanoseconds)> onOverload;

private:
    struct Slot {
        /// A run that has ended stays here until the slot's next turn is over.
        std::vector<std::shared_ptr<Entry>> entries;
        std::size_t live = 0;
        /// The instant of the Host's timeline at which the slot's last turn was due.
        nanoseconds reached{};
    };

    /// The instant of the Host's timeline at which `slot` is due to have run this many frames.
    [[nodiscard]] nanoseconds InstantOf(std::uint64_t frames, std::size_t slot = 0) const {
        return detail::EndOfFrames(pacing.fps, UInt128{frames} * slots.size() + slot, slots.size());
    }

    void Start() {
        pace.Anchor(driver.Now(), {}, pacing.speed);
        frame = 0;
        next = 0;
        isStarting = true;
        driver.Wake();
    }

    /// How long until the next turn. Empty slots are passed over, but for the first, whose turn begins a round.
    nanoseconds Wait(nanoseconds reading) {
        while (next != 0 && slots[next].entries.empty()) next = (next + 1) % slots.size();
        return pace.Wait(reading, next == 0 ? InstantOf(frame + 1) : InstantOf(frame, next));
    }

    std::optional<nanoseconds> Advance(nanoseconds& now) {
        if (std::exchange(isStarting, false)) return Wait(now);
        const std::shared_ptr<Wheel> self = shared_from_this();
        const nanoseconds reading = now;
        const bool beginsRound = next == 0;
        if (beginsRound) BeginRound(reading);
        RunSlot(slots[next]);
        if (stopped) return std::nullopt;
        load.busy += std::max(driver.Now() - reading, 0ns);
        next = (next + 1) % slots.size();
        turning = !byId.empty();
        if (!turning) {
            for (Slot& slot : slots) slot.entries.clear();
        }
        // The hook is posted, so that an exception from it does not stop the turns.
        if (beginsRound && lost > 0ns && onOverload) {
            boost::asio::post(executor, [weak = weak_from_this(), dropped = lost] {
                const std::shared_ptr<Wheel> alive = weak.lock();
                if (alive && !alive->stopped && alive->onOverload) std::function{alive->onOverload}(dropped);
            });
        }
        return turning ? std::optional{Wait(now = driver.Now())} : std::nullopt;
    }

    void BeginRound(nanoseconds reading) {
        const nanoseconds due = pace.InstantAt(reading);
        const std::uint64_t owed = std::max(detail::FramesBy(pacing.fps, due), frame + 1) - frame;
        const std::uint64_t frames = std::min(owed, detail::FramesBy(pacing.fps, detail::limits::frameLength));
        const bool isTooLate = pace.IsTooLate(due - InstantOf(frame));
        frame += frames;
        load.framesLeftOut += frames - 1;
        makeUp = frames == 1 ? 0ns : InstantOf(frames - 1);
        lost = owed > frames && isTooLate ? due - InstantOf(frame) : 0ns;
        load.dropped += lost;
        if (lost > 0ns) pace.Anchor(reading, InstantOf(frame), pacing.speed);
    }

    /// Follows one more pointer of a run each time that it comes `fetchStride` nearer. The manager of a run that has
    /// ended may be gone.
    static void PrefetchAfter(const std::shared_ptr<Entry>* running) {
        const auto fetch = [&](std::size_t stage, auto what) {
            if (Entry& entry = *running[stage * fetchStride]; !entry.ended) what(entry.grid.Manager());
        };
        detail::Prefetch<sizeof(Entry)>(running[fetchStages * fetchStride].get());
        fetch(4, [](const SceneManager& manager) { detail::Prefetch<1>(&manager); });
        fetch(3, [](const SceneManager& manager) { detail::PrefetchEngine(detail::SimulationOf(manager)); });
        fetch(2, [](const SceneManager& manager) { detail::PrefetchState(detail::SimulationOf(manager)); });
        fetch(1, [](const SceneManager& manager) { detail::PrefetchStack(detail::SimulationOf(manager)); });
    }

    // By index, because a hook may add a run to this slot.
    void RunSlot(Slot& slot) {
        slot.reached = InstantOf(frame, next);
        for (std::size_t index = 0, count = slot.entries.size(); index < count && !stopped; ++index) {
            if (index + fetchStages * fetchStride < count) PrefetchAfter(&slot.entries[index]);
            Entry& entry = *slot.entries[index];
            if (entry.ended || entry.paused) continue;
            try {
                RunFrame(entry);
            } catch (...) {
                entry.result.error = std::current_exception();
                End(entry, false);
            }
        }
        if (slot.live < slot.entries.size())
            std::erase_if(slot.entries, [](const auto& entry) { return entry->ended; });
    }

    void RunFrame(Entry& entry) {
        const bool fresh = std::exchange(entry.fresh, false);
        const auto report = [&](FrameResult result) {
            if (!fresh) result.dropped += lost;
            if (result.dropped > 0ns) entry.result.dropped += result.dropped;
            if (entry.onFrame && !entry.ended && !stopped) entry.onFrame(result);
            return false;
        };
        entry.frames.Run(report, fresh ? 0ns : makeUp);
        if (!entry.ended && !stopped && !entry.grid.NextEnd()) End(entry, false);
    }

    boost::asio::any_io_executor executor;
    HostPacing pacing;
    detail::Driver driver;
    detail::Pace pace;
    std::vector<Slot> slots;
    std::size_t filling = 0;
    Id lastId = 0;
    /// A turn is running, or is waited for.
    bool turning = false;
    bool isStarting = false;
    bool stopped = false;

    /// The frame that the running round brings every slot to, and the slot whose turn is next.
    std::uint64_t frame = 0;
    std::size_t next = 0;
    /// How much longer than one frame the round's frames are, and how much timeline it has dropped.
    nanoseconds makeUp{};
    nanoseconds lost{};
};

Host::Host(const boost::asio::any_io_executor& executor, const HostPacing& pacing, std::shared_ptr<TimeSource> time)
    : wheel(std::make_shared<Wheel>(executor, pacing, std::move(time))) {}

// NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer does not fail.
Host::~Host() { wheel->Stop(); }

Host::Id Host::Add(SceneManager& manager, HostedRun run) { return wheel->Add(manager, std::move(run)); }

void Host::Remove(Id id) {
    if (Wheel::Entry* entry = wheel->Find(id)) wheel->End(*entry, true);
}

bool Host::Has(Id id) const { return wheel->Find(id) != nullptr; }
std::size_t Host::Count() const { return wheel->byId.size(); }

void Host::Pause(Id id) {
    if (Wheel::Entry* entry = wheel->Find(id)) entry->paused = entry->fresh = true;
}

void Host::Resume(Id id) {
    if (Wheel::Entry* entry = wheel->Find(id)) entry->paused = false;
}

bool Host::IsPaused(Id id) const { return Has(id) && wheel->Find(id)->paused; }

void Host::Feed(Id id, Event event) {
    if (Wheel::Entry* entry = wheel->Find(id)) wheel->Feed(*entry, std::move(event));
}

// Multiples of the golden ratio, modulo 1, are evenly spread however many are taken.
nanoseconds Host::KeyframeOffset(Id id, Duration every) {
    const std::uint64_t fraction = id * 0x9E37'79B9'7F4A'7C15;
    const auto span = static_cast<std::uint64_t>(every.Nanoseconds().count());
    return nanoseconds{static_cast<std::int64_t>(UInt128{fraction} * span >> 64U)};
}

HostLoad Host::Load() const { return wheel->load; }
void Host::OnOverload(std::function<void(nanoseconds)> hook) { wheel->onOverload = std::move(hook); }

}  // namespace tactus
