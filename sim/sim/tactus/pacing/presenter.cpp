#include <algorithm>
#include <utility>

#include <boost/asio/post.hpp>

#include <tactus/pacing/presenter.hpp>

namespace tactus::detail {

Presenter::Presenter(const boost::asio::any_io_executor& executor, Session& session, FrontEnd* frontEnd,
                     std::function<void()> onEnd)
    : driver(executor, [this](Driver::Time& now) { return Advance(now); }),
      session(&session),
      frontEnd(frontEnd),
      onEnd(std::move(onEnd)) {
    Wake();
}

Presenter::~Presenter() {
    if (isOpen) frontEnd->Close();
}

void Presenter::Leave() {
    if (session != nullptr) session->Leave();
    Wake();
}

void Presenter::Switch(Session* next) {
    session = next;
    if (session != nullptr && lastResize) session->Take(*lastResize, driver.Now());
    Wake();
}

void Presenter::OpenIfReady() {
    if (isOpen || frontEnd == nullptr || !session->IsReady()) return;
    const auto send = [this](const Event& event) {
        Validate(event);
        if (event.kind == Event::Kind::Resize) lastResize = event;
        if (session != nullptr) session->Take(event, driver.Now());
        Wake();
    };
    const auto suspend = [this](bool away) {
        if (session != nullptr) session->SetSuspended(away, driver.Now());
        Wake();
    };
    frontEnd->Open({send, suspend, [this] { Leave(); }});
    isOpen = true;
}

std::optional<Driver::Time> Presenter::Advance(Driver::Time& now) {
    if (session == nullptr) return std::nullopt;
    OpenIfReady();
    if (isOpen) frontEnd->Poll();

    // Work that is already due is done a slice at a time, so that keys, signals and sockets get their turn.
    now = driver.Now();
    const std::chrono::nanoseconds sliceEnd = now + 4ms;
    std::optional<std::chrono::nanoseconds> wait = session->Advance(now);
    while (wait == 0ns && now < sliceEnd) wait = session->Advance(now = driver.Now());

    OpenIfReady();
    if (isOpen || frontEnd == nullptr) {
        for (const SceneOutput& output : session->TakeOutputs()) {
            if (isOpen) frontEnd->Hear(output);
        }
    }
    if (isOpen && session->TakeChange(now)) frontEnd->Show(*session);
    if (session->IsOver()) return onEnd(), std::nullopt;
    if (const auto poll = isOpen ? frontEnd->PollEvery() : std::nullopt) wait = std::min(wait.value_or(*poll), *poll);
    return wait;
}

}  // namespace tactus::detail
