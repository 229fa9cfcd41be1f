#include <algorithm>
#include <utility>

#include <boost/asio/post.hpp>

#include <tactus/pacing/presenter.hpp>
#include <tactus/pacing/steady_time.hpp>

namespace tactus::detail {

Presenter::Presenter(const boost::asio::any_io_executor& executor, Session& session, FrontEnd* frontEnd,
                     std::function<void()> onEnd)
    : executor(executor),
      time(MakeSteadyTime(executor, {})),
      session(session),
      frontEnd(frontEnd),
      onEnd(std::move(onEnd)) {
    Wake();
}

Presenter::~Presenter() {
    if (isOpen) frontEnd->Close();
}

void Presenter::Wake() {
    if (std::exchange(isWaking, true)) return;
    boost::asio::post(executor, [this] {
        isWaking = false;
        Turn();
    });
}

void Presenter::Leave() {
    session.Leave();
    Wake();
}

void Presenter::OpenIfReady() {
    if (isOpen || frontEnd == nullptr || !session.IsReady()) return;
    const auto send = [this](const Event& event) {
        Validate(event);
        session.Take(event, time->Now());
        Wake();
    };
    const auto suspend = [this](bool away) {
        session.SetSuspended(away, time->Now());
        Wake();
    };
    frontEnd->Open({send, suspend, [this] { Leave(); }});
    isOpen = true;
}

void Presenter::Turn() {
    OpenIfReady();
    if (isOpen) frontEnd->Poll();

    // Work that is already due is done a slice at a time, so that keys, signals and sockets get their turn.
    std::chrono::nanoseconds now = time->Now();
    const std::chrono::nanoseconds sliceEnd = now + 4ms;
    std::optional<std::chrono::nanoseconds> wait = session.Advance(now);
    while (wait == 0ns && now < sliceEnd) wait = session.Advance(now = time->Now());

    OpenIfReady();
    if (isOpen || frontEnd == nullptr) {
        for (const SceneOutput& output : session.TakeOutputs()) {
            if (isOpen) frontEnd->Hear(output);
        }
    }
    if (isOpen && session.TakeChange(now)) frontEnd->Show(session);
    if (session.IsOver()) return onEnd();
    if (const auto poll = isOpen ? frontEnd->PollEvery() : std::nullopt) wait = std::min(wait.value_or(*poll), *poll);
    if (wait == 0ns) return Wake();
    if (wait) time->Wait(now, *wait, [this] { Turn(); });
}

}  // namespace tactus::detail
