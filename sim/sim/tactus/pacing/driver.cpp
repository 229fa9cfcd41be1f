#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include <tactus/pacing/driver.hpp>

#ifdef _WIN32
#include <timeapi.h>
#endif

namespace tactus::detail {
namespace {

class SteadyTime final : public TimeSource {
public:
    SteadyTime(const boost::asio::any_io_executor& executor, std::chrono::nanoseconds spin)
        : timer(executor), spin(spin) {
#ifdef _WIN32
        // Otherwise a timer may be 16 ms late, which is a whole frame.
        timeBeginPeriod(1);
    }
    ~SteadyTime() override {
        timeEndPeriod(1);
#endif
    }

    std::chrono::nanoseconds Now() override { return Steady::now().time_since_epoch(); }

    void Wait(std::chrono::nanoseconds from, std::chrono::nanoseconds delay, std::function<void()> wake) override {
        const Steady::time_point deadline{from + delay};
        timer.expires_at(deadline - spin);
        timer.async_wait([deadline, wake = std::move(wake)](boost::system::error_code error) {
            if (error) return;
            while (Steady::now() < deadline) {
            }
            wake();
        });
    }

    void CancelWait() override { timer.cancel(); }

private:
    using Steady = std::chrono::steady_clock;

    boost::asio::steady_timer timer;
    std::chrono::nanoseconds spin;
};

}  // namespace

/// Pending handlers hold a weak pointer to the state, and lock it while they run.
struct Driver::State : std::enable_shared_from_this<State> {
    void Stop() {
        ++epoch;
        isAwake = false;
        time->CancelWait();
    }

    void Wake() {
        Stop();
        isAwake = true;
        if (std::exchange(isPosted, true)) return;
        boost::asio::post(executor, [weak = weak_from_this()] {
            const std::shared_ptr<State> self = weak.lock();
            if (!self) return;
            self->isPosted = false;
            if (std::exchange(self->isAwake, false)) self->Turn();
        });
    }

    void Turn() {
        const std::uint64_t began = epoch;
        Time now = time->Now();
        const std::optional<Time> wait = advance(now);
        if (!wait || epoch != began) return;
        if (wait->count() == 0) return Wake();
        time->Wait(now, *wait, [weak = weak_from_this(), began] {
            if (const std::shared_ptr<State> self = weak.lock(); self && self->epoch == began) self->Turn();
        });
    }

    boost::asio::any_io_executor executor;
    Advance advance;
    std::shared_ptr<TimeSource> time;
    /// Grows with each Wake and Stop, so that a wait that they have replaced does nothing.
    std::uint64_t epoch = 0;
    bool isPosted = false;
    bool isAwake = false;
};

Driver::Driver(const boost::asio::any_io_executor& executor, Advance advance, std::shared_ptr<TimeSource> time,
               Time spin)
    : state(std::make_shared<State>()) {
    state->executor = executor;
    state->advance = std::move(advance);
    state->time = time ? std::move(time) : std::make_shared<SteadyTime>(executor, spin);
}

Driver::Time Driver::Now() const { return state->time->Now(); }
void Driver::Wake() { state->Wake(); }
void Driver::Stop() { state->Stop(); }

}  // namespace tactus::detail
