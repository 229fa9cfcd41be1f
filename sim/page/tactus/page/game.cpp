#include <algorithm>
#include <utility>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/page/game.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/replay/tracer.hpp>

namespace tactus::detail {
namespace {

constexpr int usualColumns = 80;

/// True if the scenes draw the same on a wider screen, and some of it lies past this one's edge.
bool IsCroppedBy(const SceneManager& manager, int viewer, Size screen) {
    std::array canvases{CanvasFor(screen), CanvasFor({usualColumns, screen.height})};
    for (Canvas& canvas : canvases) {
        canvas.SetViewer(viewer);
        manager.Render(canvas);
    }
    bool losesText = false;
    for (int y = 0; y < canvases[0].Height(); ++y) {
        const auto narrow = canvases[0].Row(y), wide = canvases[1].Row(y);
        // The last column may hold half of a wide character.
        if (!std::ranges::equal(narrow.first(narrow.size() - 1), wide.first(narrow.size() - 1), {}, &Cell::Text,
                                &Cell::Text))
            return false;
        losesText = losesText || std::ranges::any_of(wide.subspan(narrow.size()),
                                                     [](const Cell& cell) { return cell.Text() != " "; });
    }
    return losesText;
}

}  // namespace

void PageGame::Take(const std::string& action) {
    for (const Event& event : ParseScript("0 " + action, "input").events) {
        if (event.kind == Event::Kind::Resize) {
            screen = event.size;
            isCropped.reset();
            FitScreen();
        } else if (GetSession().IsReady() && !GetSession().IsOver()) {
            GetSession().Take(event, clock());
        }
    }
}

void PageGame::FitScreen() {
    Session& session = GetSession();
    if (!session.IsReady() || session.IsOver()) return;
    const std::string_view top = session.Manager().GetCurrentSceneKey();
    if (std::exchange(scene, top) != top) asked = {}, isCropped.reset();
    if (!screen) return;
    if (!isCropped)
        isCropped = screen->width < usualColumns && IsCroppedBy(session.Manager(), session.Viewer(), *screen);
    const Size size =
        *isCropped ? Size{usualColumns, screen->height * usualColumns / std::max(screen->width, 1)} : *screen;
    if (std::exchange(sentSize, size) == size) return;
    canvas = CanvasFor(size);
    session.Take(Event::Resize(size.width, size.height), clock());
}

void PageGame::Advance() {
    try {
        for (auto began = clock(), now = began;
             !failure && GetSession().Advance(now) == 0ns && now - began < pageSlice;)
            now = clock();
    } catch (...) {
        failure = Printable(DescribeFailure(std::current_exception()));
    }
    GetSession().TakeOutputs();
}

PageReply PageGame::Show() {
    Session& session = GetSession();
    PageReply reply;
    showing = clock();
    Advance();
    try {
        if (!failure) FitScreen();
        if (!failure && session.IsReady() && session.TakeChange(*showing)) {
            canvas.Clear();
            session.Draw(canvas);
            reply = PictureOf(canvas);
        }
    } catch (...) {
        failure = Printable(DescribeFailure(std::current_exception()));
    }
    worked += clock() - *std::exchange(showing, std::nullopt);
    const bool isOver = failure || session.IsOver();
    if (failure) reply.facts.Add("failure", *failure);
    AddFacts(reply.facts);
    if (isOver) Stop();

    reply.facts.Add("now", session.IsReady() ? ToSeconds(session.Manager().Now()) : 0.0).Add("isOver", isOver);
    reply.facts.Add("warning", std::exchange(warning, {}));
    if (session.IsReady()) reply.facts.Add("asked", DescribeAsked());
    return reply;
}

Value PageGame::DescribeAsked() {
    const SceneManager& manager = GetSession().Manager();
    if (std::exchange(askedSecond, manager.Now() / 1s) < askedSecond) asked = {AskedInput{}, asked[0], asked[1]};
    const auto add = [](AskedInput& sum, const AskedInput& more) {
        sum = {sum.keys | more.keys, sum.controls | more.controls, sum.text || more.text};
    };
    add(asked[0], SimulationOf(manager).input.TakeAsked());
    AskedInput lately;
    for (const AskedInput& second : asked) add(lately, second);

    Value keys = Value::List(), controls = Value::List();
    for (std::size_t code = 0; code < lately.keys.size(); ++code) {
        if (const auto key = static_cast<Key>(code); lately.keys[code] && !IsMouseButton(key))
            keys.Append(KeyName(key));
    }
    for (std::size_t place = 0; const ControlRange& range : manager.GetGame().Controls()) {
        if (lately.controls[place++])
            controls.Append(Value::Object().Add("name", range.name).Add("least", range.least).Add("most", range.most));
    }
    Value facts = Value::Object();
    facts.Add("keys", std::move(keys)).Add("controls", std::move(controls)).Add("text", lately.text);
    return facts;
}

PagePlay::PagePlay(const Game& game, const std::string& scene, Settings settings, PageClock clock, Recorder::Sink sink)
    : PageGame(std::move(clock)), own(std::in_place, game, std::move(settings)) {
    own->OnOutput([this](const std::string& name, const std::string& value) {
        if (name == "warning") warning = Printable(value);
        if (std::ranges::count(own->GetGame().SaveFiles(), name) > 0) saves[name] = Quote(value);
    });
    own->LoadScene(scene);
    recorder = &ownRecorder.emplace(*own, std::move(sink), RecorderOptions{.isLive = true});
    StartSession(*own, 1);
}

PagePlay::PagePlay(std::unique_ptr<Resumption> given, int player, PageClock clock, Recorder::Sink sink)
    : PageGame(std::move(clock)), resumption(std::move(given)), recorder(&resumption->RecordTo(std::move(sink))) {
    if (!resumption->Notes().empty()) warning = Printable(resumption->Notes().front());
    LetGo(resumption->Manager());
    StartSession(resumption->Manager(), player);
}

// A browser tells no processor time, so the overlay's "work" counts only the time inside Show.
void PagePlay::StartSession(SceneManager& manager, int player) {
    session.emplace(manager, Launch{}.fps, [this] { return showing ? worked + clock() - *showing : worked; }, player);
}

void PagePlay::Stop() {
    session->Leave();
    recorder->Finish();
}

void PagePlay::AddFacts(Value& facts) {
    Value saved = Value::Object();
    for (const auto& [name, content] : std::exchange(saves, {})) saved.Add(name, content);
    facts.Add("saves", std::move(saved));
}

namespace {

/// A browser's WebSocket takes all that it is given, and the page closes it.
class SinkLink final : public Link {
public:
    explicit SinkLink(Recorder::Sink sink) : sink(std::move(sink)) {}

    void Send(std::string_view bytes) override { sink(bytes); }
    [[nodiscard]] std::size_t Queued() const override { return 0; }
    void Close() override { sink({}); }

private:
    Recorder::Sink sink;
};

}  // namespace

void PageGuest::Join(const std::string& words) {
    const std::size_t first = words.find('\n'), second = words.find('\n', first + 1);
    if (first == std::string::npos || second == std::string::npos)
        throw Error("a join needs a token, a secret and a name");
    GuestOptions options{.token = words.substr(0, first),
                         .name = words.substr(second + 1),
                         .secret = words.substr(first + 1, second - first - 1)};
    session.emplace(game, std::make_shared<SinkLink>(sink), clock(), JoinedOptions{.guest = std::move(options)});
    failure.reset();
    ForgetScreen();
}

void PageGuest::Receive(std::string_view bytes) {
    session->Receive(bytes);
    Advance();
}

void PageGuest::AddFacts(Value& facts) {
    const Guest& guest = session->GetGuest();
    facts.Add("isLost", guest.IsLost());
    if (!guest.Seat()) return;
    Value match = Value::Object();
    match.Add("player", guest.Seat()->player).Add("secret", Printable(guest.Seat()->secret));
    match.Add("roundTrip", ToSeconds(guest.Stats().roundTrip));
    if (const std::optional<Lobby> lobby = guest.Waiting())
        match.Add("lobby", Value::Object().Add("present", lobby->present).Add("needed", lobby->needed));
    Value players = Value::List();
    if (const SceneManager* const confirmed = guest.Confirmed(); confirmed != nullptr && !guest.Waiting()) {
        for (const PlayerInfo& player : confirmed->Players())
            players.Append(player.name.empty() ? "player " + std::to_string(player.number) : Printable(player.name));
        if (guest.IsOver()) match.Add("hash", FormatHash(confirmed->Hash()));
    }
    match.Add("players", std::move(players));
    if (const Verdict& verdict = guest.GetVerdict(); guest.IsOver()) {
        const bool isCutShort = verdict.kind == Verdict::Kind::Damaged && !verdict.notes.empty();
        match.Add("ending", isCutShort ? Printable(verdict.notes.front()) : verdict.ToText());
        match.Add("isSame", verdict.kind == Verdict::Kind::Same);
    }
    facts.Add("match", std::move(match));
}

}  // namespace tactus::detail
