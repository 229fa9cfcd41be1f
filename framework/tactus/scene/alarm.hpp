#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
#include <vector>

#include <tactus/scene/state_machine.hpp>
#include <tactus/tasks/job.hpp>

namespace tactus {
namespace detail {

/// What an Alarm or a Sequence is a member of: a scene, an object, or a state of a machine.
struct TaskOwner {
    TaskOwner(GameNode& node) : whole(&node), isState(false) {}
    TaskOwner(StateBase& state) : whole(&state), isState(true) {}

    Stateful* whole;
    bool isState;
};

/// Base of Alarm and Sequence: an owner, a clock, and jobs. Ended jobs are reused, so that a task which
/// is started again and again allocates nothing.
class SavedTask {
public:
    SavedTask(const SavedTask&) = delete;
    SavedTask& operator=(const SavedTask&) = delete;

private:
    friend class AlarmBase;
    friend class AlarmJob;
    friend class SceneStack;
    friend class PositionReader;
    friend class SequenceBase;
    friend struct SequenceCodec;
    friend class Branch;

    SavedTask(TaskOwner owner, std::optional<Clock> clock)
        : owner(owner.whole), clock(clock), ownerIsState(owner.isState) {}
    // NOLINTNEXTLINE(bugprone-exception-escape): ending a task can only run out of memory.
    ~SavedTask();

    /// True if its node's fields include it.
    [[nodiscard]] bool IsDeclared() const;
    [[nodiscard]] TaskOwner Owner() const {
        return ownerIsState ? TaskOwner{static_cast<StateBase&>(*owner)} : TaskOwner{static_cast<GameNode&>(*owner)};
    }
    [[nodiscard]] GameNode& Node() const;
    [[nodiscard]] Scheduler& GetScheduler() const;
    /// False if the change is to be ignored, because the simulation is being restored. Throws, naming `what`, if the
    /// owner has no simulation yet, or if the caller may not change the state.
    [[nodiscard]] bool AdmitChange(const char* what) const;
    /// The clock given at construction, or else the node's.
    [[nodiscard]] Clock ChosenClock() const { return clock ? *clock : Node().GetClock(); }

    /// An unused job. Hand it to Schedule, Begin or Readopt before asking for another.
    template <class JobClass>
    JobClass& Spare() {
        if (inUse == jobs.size()) jobs.emplace_back(new JobClass);
        return static_cast<JobClass&>(JobAt(inUse));
    }
    void Schedule(SavedJob& job, std::chrono::nanoseconds period, std::uint64_t firings, CallSite site);
    /// Runs the job up to its first wait. The task may have been destroyed by the time this returns.
    void Begin(SavedJob& job, Clock jobClock, CallSite site);
    /// For a job that is being restored.
    void Readopt(SavedJob& job, Clock jobClock, std::uint32_t rank);
    /// Called by a job that has ended and is not running.
    void TakeBack(SavedJob& job);
    void CancelJobs();

    [[nodiscard]] SavedJob& JobAt(std::size_t slot) const { return static_cast<SavedJob&>(*jobs[slot]); }
    void Use(SavedJob& job, Clock jobClock, CallSite site);
    /// Uses the job, and takes it back if `hand` throws before a scheduler has it.
    template <class Hand>
    void HandOver(SavedJob& job, Clock jobClock, CallSite site, Hand hand);

    Stateful* owner;
    std::optional<Clock> clock;
    /// The first `inUse` are active, or have ended and are still running.
    std::vector<JobRef> jobs;
    std::uint32_t inUse = 0;
    bool ownerIsState;

    /// Set when it is written or read as a field.
    mutable bool isDeclared = false;
};

/// A pending call of an Alarm as a snapshot stores it, without its arguments.
struct StoredCall {
    /// Calls that are due at one instant are made in this order.
    std::uint32_t order = 0;
    std::uint64_t firings = 0;
    StoredWait wait;
};
BOOST_DESCRIBE_STRUCT(StoredCall, (), (order, firings, wait))

class AlarmJob : public SavedJob {
protected:
    void Release() override;
};

/// All of an Alarm that does not depend on its arguments.
class AlarmBase : public SavedTask {
public:
    /// Cancels every pending call.
    void Cancel();
    /// False in the callback of its last call.
    [[nodiscard]] bool IsPending() const;
    /// Until the next call is due, in the time of that call's clock; 0 if none is waiting.
    [[nodiscard]] std::chrono::nanoseconds Remaining() const;

protected:
    AlarmBase(TaskOwner owner, std::optional<Clock> clock) : SavedTask(owner, clock) {}

    /// `fill` gives the job its arguments.
    template <class JobClass, class Fill>
    void Arm(Duration period, std::int64_t count, CallSite site, Fill fill) {
        if (!AdmitChange("an Alarm")) return;
        if (SavedJob* const running = RenewableJob()) {
            fill(static_cast<JobClass&>(*running));
            return Renew(*running, period, count, site);
        }
        auto& job = Spare<JobClass>();
        fill(job);
        Schedule(job, period.Nanoseconds(), static_cast<std::uint64_t>(count), site);
    }

    /// The stored form is a list of the waiting calls, oldest first, each followed by its arguments.
    void WriteCalls(ByteWriter& writer, void (*writeArguments)(ByteWriter&, const SavedJob&)) const;
    template <class JobClass, class ReadArguments>
    void ReadCalls(ByteReader& reader, ReadArguments readArguments) {
        isDeclared = true;
        CancelJobs();
        for (std::size_t count = reader.GetCount(Codec<StoredCall>::size); count > 0; --count) {
            auto& job = Spare<JobClass>();
            ReadCall(reader, job);
            readArguments(job);
        }
    }

private:
    /// The running job, if the alarm is re-armed from its last call. Reusing it is faster, as it is in the CPU cache.
    [[nodiscard]] SavedJob* RenewableJob() const;
    void Renew(SavedJob& job, Duration period, std::int64_t count, CallSite site);
    void ReadCall(ByteReader& reader, SavedJob& job);
};

}  // namespace detail

/// A callback that can be asked for later, as with After and Every, and that a snapshot can save. It is a member of a
/// scene, an object or a state, and is listed in its TACTUS_STATE:
///
///     Alarm<int> hurt{*this, [this](int damage) { health -= damage; }};
///
/// Any number of calls may wait, each with its own arguments, which must be able to be state. They end with the owner.
template <class... Arguments>
class Alarm : public detail::AlarmBase {
    static_assert((std::is_same_v<Arguments, std::remove_cvref_t<Arguments>> && ...),
                  "An Alarm keeps its arguments, so name them as plain values: Alarm<std::string>.");

public:
    /// Without a clock, each call waits on the clock that the node has when it is asked for.
    template <class Callback>
    Alarm(detail::TaskOwner owner, Callback given, std::optional<Clock> clock = {})
        : AlarmBase(owner, clock), callback(std::move(given)) {
        static_assert(
            !requires { typename std::invoke_result_t<Callback&, const Arguments&...>::promise_type; },
            "A coroutine would never run from here: use a Sequence.");
    }

    /// Adds a call, in the first step by which that much of the clock's time has passed, and never in the running one.
    void After(Duration delay, Arguments... arguments, detail::CallSite site = detail::CallSite::current()) {
        Arm<Ring>(delay, 1, site, [&](Ring& ring) { ring.arguments = {std::move(arguments)...}; });
    }
    /// Adds a call after each period, without drift, until it is cancelled or has been made `count` times.
    void Every(Duration period, Arguments... arguments, std::int64_t count = std::numeric_limits<std::int64_t>::max(),
               detail::CallSite site = detail::CallSite::current()) {
        detail::ExpectRepeatable(period, count);
        Arm<Ring>(period, count, site, [&](Ring& ring) { ring.arguments = {std::move(arguments)...}; });
    }

private:
    friend struct detail::Codec<Alarm>;
    using Stored = std::tuple<Arguments...>;
    static constexpr bool hasArguments = sizeof...(Arguments) > 0;

    struct Ring final : detail::AlarmJob {
        void Call() override {
            const auto& callback = static_cast<Alarm*>(task)->callback;
            // The callback of the last call may give this job new arguments.
            firings == 1 ? std::apply(callback, std::exchange(arguments, {})) : std::apply(callback, arguments);
        }
        void Release() override {
            // An argument may be a token, such as a PauseHold, that must not outlast its call.
            [[maybe_unused]] const Stored used = std::exchange(arguments, {});
            AlarmJob::Release();
        }

        [[no_unique_address]] Stored arguments{};
    };

    std::function<void(const Arguments&...)> callback;
};

template <class... Ts>
struct detail::Codec<Alarm<Ts...>> {
    using Whole = Alarm<Ts...>;
    using Ring = typename Whole::Ring;
    static constexpr std::size_t size = 0;

    static void Write(ByteWriter& writer, const Whole& alarm) {
        alarm.WriteCalls(writer, []([[maybe_unused]] ByteWriter& into, [[maybe_unused]] const SavedJob& job) {
            if constexpr (Whole::hasArguments) detail::Write(into, static_cast<const Ring&>(job).arguments);
        });
    }
    static void Read(ByteReader& reader, Whole& alarm) {
        alarm.template ReadCalls<Ring>(reader, [&]([[maybe_unused]] Ring& ring) {
            if constexpr (Whole::hasArguments) detail::Read(reader, ring.arguments);
        });
    }
    static Type Describe(SchemaBuilder& schema) {
        Type call = Codec<StoredCall>::Describe(schema);
        if constexpr (Whole::hasArguments)
            call.members.push_back({"arguments", detail::Describe<typename Whole::Stored>(schema)});
        return {TypeKind::List, 0, {{"", schema.Add(std::move(call))}}};
    }
};

}  // namespace tactus
