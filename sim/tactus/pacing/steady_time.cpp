#include <boost/asio/steady_timer.hpp>

#include <tactus/pacing/steady_time.hpp>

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

std::shared_ptr<TimeSource> MakeSteadyTime(const boost::asio::any_io_executor& executor,
                                           std::chrono::nanoseconds spin) {
    return std::make_shared<SteadyTime>(executor, spin);
}

}  // namespace tactus::detail
