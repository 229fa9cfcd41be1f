#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <tactus/page/reply.hpp>
#include <tactus/replay/recorder.hpp>

namespace tactus::detail {

/// Answers the requests of one browser worker, which either plays a scene or a server's game, or watches, checks or
/// plots a recording. sim/page/browser/protocol.ts lists the requests.
class Page {
public:
    /// The sink gets the recording of the scene that is played, or else what is to be sent to the server.
    Page(Game game, PageClock clock, Recorder::Sink sink);
    ~Page();

    /// It never throws: a reply with only an `error` says what went wrong.
    PageReply Answer(std::string_view verb, std::string argument);

private:
    class Job;
    std::unique_ptr<Job> job;
};

}  // namespace tactus::detail
