#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/frames/frame_loop.hpp>
#include <tactus/net/guest.hpp>

namespace tactus::detail {
namespace {

void ExpectSendable(const Game& game, const GuestOptions& options) {
    if (options.name.size() > limits::nameBytes) {
        throw InputError(fmt::format("a name can have at most {} bytes", limits::nameBytes));
    }
    if (options.watches && options.script->Count() > 0) throw InputError("a client that watches can send no events");
    for (std::size_t index = 0; index < options.script->Count(); ++index) {
        const Event event = options.script->At(index);
        const auto refuse = [&](const std::string& why) {
            throw InputError(fmt::format("the script's event at {} {}", FormatDuration(event.at), why));
        };
        ExpectKnownControl(game.Controls(), event);
        if (event.player != 1) refuse("names a player, and a client acts only as the one that the server makes it");
        if (event.kind == Event::Kind::Join || event.kind == Event::Kind::Leave) {
            refuse("is a join or a leave, which only the server makes");
        }
        if (Encode(event).size() > limits::clientMessageBytes) {
            refuse(fmt::format("is over the limit of {} KiB for a message", limits::clientMessageBytes / 1024));
        }
    }
}

}  // namespace

Guest::Guest(const Game& game, GuestOptions given, std::shared_ptr<Link> link, Time now)
    : game(game), options(std::move(given)), link(std::move(link)), lastHeard(now), lastSent(now) {
    ExpectSendable(game, options);
    this->link->Send(MakeGreeting() +
                     Encode(Hello{options.token, game.Name(), game.Version(), options.name, options.watches}));
}

bool Guest::Step(Time now) {
    if (over) return false;
    std::optional<Farewell> farewell;
    try {
        if (std::optional<Record> record = decoder.Next()) {
            Apply(std::move(*record));
        } else if (std::optional<NetMessage> message = reader.Next()) {
            if (const auto* last = std::get_if<Farewell>(&*message)) farewell = *last;
            if (!farewell) Handle(std::move(*message));
        } else {
            return false;
        }
    } catch (const Error& error) {
        Fail(fmt::format("the server cannot be followed: {}", error.what()));
    }
    if (farewell) {
        constexpr std::size_t longestReason = 500;
        Fail(fmt::format("the server {} this client: {}", welcome ? "dropped" : "refused",
                         Printable(farewell->reason.substr(0, longestReason))));
    }
    lastHeard = now;
    SendWhatIsDue(now);
    return true;
}

void Guest::Handle(NetMessage message) {
    if (const auto* seat = std::get_if<Welcome>(&message); seat != nullptr && !welcome) {
        if (seat->now < 0ns || seat->now > limits::timelineEnd) throw FormatError("its time is off the timeline");
        welcome = *seat;
    } else if (const auto* part = std::get_if<StreamPart>(&message); part != nullptr && welcome) {
        decoder.Push(part->bytes);
    } else if (const auto* count = std::get_if<Lobby>(&message); count != nullptr && welcome) {
        lobby = count->present < count->needed && !started ? std::optional{*count} : std::nullopt;
    } else if (!std::holds_alternative<Ping>(message) || !welcome) {
        throw FormatError("a message is out of place");
    }
}

void Guest::Apply(Record record) {
    if (auto* header = std::get_if<RecordingHeader>(&record)) {
        replayer.emplace(game, std::move(*header), true);
        return;
    }
    if (std::holds_alternative<RecordingEnd>(record)) return Leave();
    if (const auto* event = std::get_if<Event>(&record)) {
        frameEventBytes += sizeof(Event) + event->name.size() + event->text.size();
        if (frameEventBytes > limits::frameEventBytes) throw FormatError("a frame has more events than the limit");
    }
    const auto* const frame = std::get_if<RecordedFrame>(&record);
    if (frame != nullptr) {
        // An Advance can be years long.
        if (!frame->isFrame) throw FormatError("it moves the timeline without a frame");
        if (frame->length > 0ns) frameEventBytes = 0;
        started = true;
        lobby.reset();
    }
    replayer->Take(std::move(record));
    // The decoder gives a keyframe first.
    hasKeyframe = true;
    FrameLoop{*replayer}.RunToEnd();
    const bool hasStayed = frame != nullptr && replayer->Manager().Now() - welcome->now >= options.stay;
    if (replayer->IsSettled() || (hasStayed && !replayer->IsSeekingFields())) Leave();
}

bool Guest::Send(const Event& event, Time now) {
    constexpr std::size_t mostWaiting = 1000;
    if (options.watches || (!started && event.kind != Event::Kind::Resize)) return true;
    std::string bytes = Encode(event);
    if (!started) outbox.clear();
    if (bytes.size() > limits::clientMessageBytes || outbox.size() >= mostWaiting) return false;
    outbox.push_back(std::move(bytes));
    SendWhatIsDue(now);
    return true;
}

void Guest::SendWhatIsDue(Time now) {
    if (!started || over) return;
    const Time stayed = replayer->Manager().Now() - welcome->now;
    for (;; outbox.pop_front()) {
        if (outbox.empty() && scripted < options.script->Count() && options.script->InstantOf(scripted) <= stayed) {
            outbox.push_back(Encode(options.script->At(scripted++)));
        }
        if (outbox.empty() || link->Queued() >= limits::serverMessageBytes) return;
        if (!allowance.Spend(outbox.front().size(), now)) return;
        link->Send(outbox.front());
        lastSent = now;
    }
}

void Guest::Patrol(Time now) {
    if (over) return;
    const Time patience = welcome ? limits::silence : limits::handshake;
    if (now - lastHeard >= patience) return Fail(fmt::format("the server was silent for {}", FormatDuration(patience)));
    SendWhatIsDue(now);
    if (now - lastSent < pingEvery || link->Queued() > 0) return;
    link->Send(Encode(Ping{}));
    lastSent = now;
}

void Guest::Disconnect(const std::string& why) {
    if (!over) Fail("the connection ended before the game did: " + why);
}

void Guest::Fail(const std::string& why) {
    if (hasKeyframe) replayer->End(why);
    Leave();
    if (!hasKeyframe) throw InputError(why);
}

void Guest::Leave() {
    if (std::exchange(over, true)) return;
    if (hasKeyframe) replayer->End();
    link->Close();
}

}  // namespace tactus::detail
