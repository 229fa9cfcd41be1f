#pragma once

#include <functional>

#include <boost/asio/any_io_executor.hpp>

#include <tactus/pacing/driver.hpp>
#include <tactus/pacing/time_source.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// Joins a session to the steady clock and to a front end, on an executor. Exceptions leave the executor's `run`. Do
/// not run the executor once it is destroyed.
class Presenter {
public:
    /// With no front end, nothing is shown. `onEnd` is called when the session is over.
    Presenter(const boost::asio::any_io_executor& executor, Session& session, FrontEnd* frontEnd,
              std::function<void()> onEnd);
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    ~Presenter();

    /// Call after anything else has given the session work.
    void Wake() { driver.Wake(); }
    void Leave();
    /// Once a session is over, goes on with another on the same front end; with null, with none.
    void Switch(Session* next);

private:
    std::optional<Driver::Time> Advance(Driver::Time& now);
    void OpenIfReady();

    Driver driver;
    Session* session;
    std::optional<Event> lastResize;
    FrontEnd* frontEnd;
    std::function<void()> onEnd;
    bool isOpen = false;
};

}  // namespace tactus::detail
