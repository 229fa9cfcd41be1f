#include <deque>
#include <vector>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/net/guest.hpp>
#include <tactus/net/prediction.hpp>
#include <tactus/net/replica.hpp>
#include <tactus/net/room.hpp>

namespace tactus {

namespace limits = detail::limits;
using detail::Encode;
using detail::FormatDuration;
using detail::FormatError;

namespace {

GuestOptions Checked(GuestOptions options) {
    if (options.name.size() > limits::nameBytes)
        throw InputError(fmt::format("a name can have at most {} bytes", limits::nameBytes));
    if (options.delay < 0ns || options.delay > limits::stampAhead)
        throw InputError(fmt::format("the delay must be from 0 to {}", FormatDuration(limits::stampAhead)));
    if (options.window < 0ns || options.window > limits::predictionWindow)
        throw InputError(fmt::format("the window must be from 0 to {}", FormatDuration(limits::predictionWindow)));
    options.predicts = options.predicts && !options.watches;
    return options;
}

void ExpectOnTimeline(std::chrono::nanoseconds instant) {
    if (instant < 0ns || instant > limits::timelineEnd) throw FormatError("its time is off the timeline");
}

}  // namespace

/// The client's side of the protocol. Its readings count from when it was made.
class Guest::Client {
public:
    Client(const Game& game, std::shared_ptr<Link> link, Time began, GuestOptions given)
        : began(began), game(game), options(Checked(std::move(given))), link(std::move(link)) {
        const detail::Hello hello{options.token, game.Name(),    game.Version(),
                                  options.name,  options.secret, options.watches};
        this->link->Send(detail::MakeGreeting() + Encode(hello));
    }

    Time Advance(Time now) {
        const bool hasWorked = !over && Step(now);
        if (!hasWorked) ExpectServer(now);
        SendEvents(now);
        Time wait = SendPing(now);
        if (hasWorked) {
            wait = 0ns;
        } else if (IsPredicting()) {
            wait = std::min(wait, clock->Wait(prediction->RunTo(clock->InstantAt(now))));
        }
        TellOutputs();
        return wait;
    }

    bool Send(const Event& event, Time now) {
        constexpr std::size_t mostWaiting = 1000;
        detail::Validate(event);
        detail::ExpectKnownControl(game.Controls(), event);
        if (event.kind == Event::Kind::Join || event.kind == Event::Kind::Leave)
            throw Error("a guest cannot send a join or a leave, which only the room makes");
        if (options.watches || (!started && !detail::HeldInput::Concerns(event))) return true;
        const std::size_t bytes = Encode(event).size();
        if (bytes > limits::clientMessageBytes || outbox.size() >= mostWaiting) return false;
        outbox.emplace_back(event, bytes);
        SendEvents(now);
        return true;
    }

    void Leave() {
        if (!over && seat) link->Send(Encode(detail::Goodbye{}));
        End();
        TellOutputs();
    }

    [[nodiscard]] const SceneManager* Confirmed() const {
        return replica.HasBegun() ? &replica.GetReplayer().Manager() : nullptr;
    }

    [[nodiscard]] const SceneManager* Shown() const {
        // Until the round trip is known there is no lead, and to show a picture without one would end in a jump.
        if (!over && options.predicts && !(clock && clock->RoundTrip())) return nullptr;
        const SceneManager* const predicted = IsPredicting() ? prediction->Shown() : nullptr;
        return predicted != nullptr ? predicted : Confirmed();
    }

    [[nodiscard]] const Verdict& GetVerdict() const {
        return replica.HasBegun() ? replica.GetReplayer().GetVerdict() : noVerdict;
    }

    [[nodiscard]] GuestStats Stats() const {
        GuestStats stats{.sentEvents = sentEvents, .unsentEvents = outbox.size()};
        if (clock) stats.roundTrip = clock->RoundTrip().value_or(0ns);
        if (!prediction) return stats;
        prediction->Report(stats);
        if (clock->IsSet() && stats.obstacle.empty()) stats.lead = clock->Lead();
        return stats;
    }

    const Time began;
    detail::MessageReader reader{limits::serverMessageBytes};
    std::optional<std::string> loss;
    std::optional<GuestSeat> seat;
    std::optional<Lobby> lobby;
    bool over = false;
    bool isLost = false;

private:
    [[nodiscard]] bool IsPredicting() const {
        return !over && prediction && clock->IsSet() && GetVerdict().kind == Verdict::Kind::Same;
    }

    /// Acts on one message or record that has come; false if there was none.
    bool Step(Time now) {
        constexpr std::size_t longestReason = 500;
        std::string fault;
        try {
            if (!Follow(now)) {
                const std::optional<detail::NetMessage> message = reader.Next();
                if (!message) return false;
                if (const auto* farewell = std::get_if<detail::Goodbye>(&*message)) {
                    isLost = farewell->isSeatKept;
                    fault = fmt::format("the server {} this client: {}", seat ? "dropped" : "refused",
                                        detail::Printable(farewell->reason.substr(0, longestReason)));
                } else {
                    std::visit([&](const auto& known) { Handle(known, now); }, *message);
                }
            }
        } catch (const Error& error) {
            fault = fmt::format("the server cannot be followed: {}", error.what());
        }
        if (!fault.empty()) Fail(fault);
        lastHeard = now;
        return true;
    }

    void Handle(const auto& /*message*/, Time /*now*/) { ExpectInPlace(false); }

    void Handle(const detail::Welcome& welcome, Time /*now*/) {
        ExpectInPlace(!seat && (welcome.player == 0) == options.watches);
        ExpectOnTimeline(welcome.now);
        detail::Validate(Pacing{.speed = welcome.speed, .fps = welcome.fps});
        if (welcome.speed == flatOut) throw FormatError("it has no speed");
        if (welcome.secret.size() > limits::secretBytes) throw FormatError("a secret is too long");
        seat = {welcome.player, welcome.secret, welcome.now};
        ledger.SetJoinedAt(welcome.now);
        fps = welcome.fps;
        clock.emplace(welcome.speed, options.delay);
    }

    void Handle(const Lobby& count, Time /*now*/) {
        ExpectInPlace(seat.has_value());
        lobby = count.present < count.needed && !started ? std::optional{count} : std::nullopt;
    }

    void Handle(const detail::StreamPart& part, Time /*now*/) {
        ExpectInPlace(seat.has_value());
        replica.Push(part.bytes);
    }

    void Handle(const detail::Pong& pong, Time now) {
        ExpectInPlace(seat && pong.sent >= 0ns && pong.sent <= now);
        ExpectOnTimeline(pong.arrived);
        clock->NoteRoundTrip(now - pong.sent);
        if (started) clock->NoteArrival(pong.sent, pong.arrived);
    }

    void Handle(const detail::Acknowledgement& acknowledgement, Time now) {
        if (unacknowledged.empty()) throw FormatError("it acknowledges an event that was not sent");
        unstamped > 0 ? void(--unstamped) : prediction->Acknowledge(acknowledgement.at);
        allowance.Spend(unacknowledged.front(), now);
        unacknowledgedCost -= unacknowledged.front() + detail::Allowance::overhead;
        unacknowledged.pop_front();
    }

    static void ExpectInPlace(bool isInPlace) {
        if (!isInPlace) throw FormatError("a message is out of place");
    }

    /// Acts on one record of the stream; false if there was none.
    bool Follow(Time now) {
        using Progress = detail::Replica::Progress;
        const Progress progress = replica.Step();
        if (progress == Progress::None) return false;
        if (progress == Progress::Begun) Begin();
        ConfirmOutputs();
        if (progress == Progress::Frame) AfterFrame(now);
        if (replica.HasBegun() && replica.GetReplayer().IsSettled()) End();
        return true;
    }

    void Begin() {
        replica.GetReplayer().OnOutput([this](const std::string& name, const std::string& value) {
            unchecked.push_back({name, value, Confirmed()->Now()});
        });
        if (options.predicts) prediction.emplace(replica, fps, options, ledger);
    }

    /// Call once a record has been checked against the server's hash.
    void ConfirmOutputs() {
        if (GetVerdict().kind != Verdict::Kind::Differs) {
            for (const auto& [name, value, at] : unchecked) ledger.Confirm(name, value, at);
        } else if (!std::exchange(hasDiffered, true)) {
            ledger.CancelAll();
            const detail::Mismatch mismatch{GetVerdict().now};
            link->Send(Encode(mismatch));
            replica.GetReplayer().Explain(Explain(mismatch));
            if (options.log) options.log(fmt::format("differs from the server since frame {}", GetVerdict().frame));
        }
        unchecked.clear();
    }

    void AfterFrame(Time now) {
        // A message sent a round trip ago would have arrived as the first frame left, so the game can start with a
        // lead.
        if (!std::exchange(started, true) && clock->RoundTrip())
            clock->NoteArrival(now - *clock->RoundTrip(), std::max(Confirmed()->Now(), seat->joinedAt));
        lobby.reset();
        if (prediction && GetVerdict().kind == Verdict::Kind::Same) prediction->Confirm();
        ledger.Expire(Confirmed()->Now());
    }

    void SendEvents(Time now) {
        if (!seat || over) return;
        // Until the lead is known, an event goes without a stamp and is not predicted.
        const bool stamps = prediction && clock->IsSet();
        for (; !outbox.empty() && CanSend(outbox.front().second, now); outbox.pop_front()) {
            Event event = outbox.front().first.From(seat->player);
            event.at = {};
            link->Send(Encode(stamps ? prediction->Stamp(event, clock->InstantAt(now)) : event));
            if (!stamps) ++unstamped;
            unacknowledgedCost += unacknowledged.emplace_back(outbox.front().second) + detail::Allowance::overhead;
            ++sentEvents;
        }
    }

    /// After a stall, all events that are on their way reach the server at once, so the allowance must cover them all.
    [[nodiscard]] bool CanSend(std::size_t bytes, Time now) const {
        return HasRoom() && detail::Allowance{allowance}.Spend(unacknowledgedCost + bytes, now);
    }

    /// Returns how long it can wait for the next call.
    Time SendPing(Time now) {
        if (over || !seat) return detail::timeoutCheckEvery;
        if (now >= nextPing) {
            if (HasRoom()) link->Send(Encode(detail::Ping{now}));
            nextPing = now + (options.predicts ? 50ms : 1000ms);
        }
        return std::min<Time>(nextPing - now, detail::timeoutCheckEvery);
    }

    [[nodiscard]] bool HasRoom() const { return link->Queued() < limits::serverMessageBytes; }

    void TellOutputs() {
        while (const std::optional<SceneOutput> output = ledger.TakeNews()) {
            if (options.onOutput) options.onOutput(*output);
        }
    }

    void ExpectServer(Time now) {
        if (over) return;
        const Time patience = seat ? limits::silence : limits::handshake;
        isLost = loss || now - lastHeard >= patience;
        if (loss) return Fail("the connection ended before the game did: " + *loss);
        if (isLost) Fail(fmt::format("the server was silent for {}", FormatDuration(patience)));
    }

    void Fail(const std::string& why) {
        End(why);
        if (!replica.HasBegun()) throw InputError(why);
    }

    void End(const std::string& damage = {}) {
        if (std::exchange(over, true)) return;
        replica.End(damage);
        ledger.CancelAll();
        link->Close();
    }

    const Game& game;
    GuestOptions options;
    std::shared_ptr<Link> link;
    detail::OutputLedger ledger{options.window};
    detail::Replica replica{game};
    Verdict noVerdict;
    /// `fps` and `clock` are set when the seat is granted.
    Rate fps;
    std::optional<detail::LeadClock> clock;
    std::optional<detail::Prediction> prediction;
    /// Half of what the server allows, which leaves room for pings. An event is paid for once it is acknowledged.
    detail::Allowance allowance{limits::clientBytesPerSecond / 2};
    /// Unsent events, each with the size of its message.
    std::deque<std::pair<Event, std::size_t>> outbox;
    /// The size of each event that is on its way, and what they count for together in an allowance.
    std::deque<std::size_t> unacknowledged;
    std::size_t unacknowledgedCost = 0;
    /// How many unacknowledged events, from the oldest, were sent without a stamp.
    std::size_t unstamped = 0;
    struct Emitted {
        std::string name, value;
        Time at;
    };
    /// What the confirmed simulation has emitted in the record that is being run.
    std::vector<Emitted> unchecked;
    std::uint64_t sentEvents = 0;
    Time lastHeard{};
    Time nextPing{};
    bool started = false;
    bool hasDiffered = false;
};

Guest::Guest(const Game& game, std::shared_ptr<Link> link, Time now, GuestOptions options)
    : client(std::make_unique<Client>(game, std::move(link), now, std::move(options))) {}

Guest::~Guest() = default;

void Guest::Receive(std::string_view bytes) {
    if (!client->over) client->reader.Push(bytes);
}

void Guest::Disconnect(std::string why) { client->loss = std::move(why); }
Guest::Time Guest::Advance(Time now) { return client->Advance(now - client->began); }
bool Guest::Send(const Event& event, Time now) { return client->Send(event, now - client->began); }
void Guest::Leave() { client->Leave(); }
bool Guest::IsOver() const { return client->over; }
bool Guest::IsLost() const { return client->isLost; }
const SceneManager* Guest::Shown() const { return client->Shown(); }
const SceneManager* Guest::Confirmed() const { return client->Confirmed(); }
const Verdict& Guest::GetVerdict() const { return client->GetVerdict(); }
const std::optional<GuestSeat>& Guest::Seat() const { return client->seat; }
std::optional<Lobby> Guest::Waiting() const { return client->lobby; }
GuestStats Guest::Stats() const { return client->Stats(); }

}  // namespace tactus
