#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/page/game.hpp>
#include <tactus/page/page.hpp>
#include <tactus/page/viewer.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

namespace {

struct VerdictWords {
    const char* kind;
    std::string headline;
    std::string summary;
};

VerdictWords WordsFor(const Verdict& verdict) {
    const std::string place = fmt::format("frame {}, at {}", verdict.frame, FormatDuration(verdict.now));
    switch (verdict.kind) {
        case Verdict::Kind::Same:
            return {"same", "Verified", fmt::format("All {} frames are the same, bit for bit.", verdict.frame)};
        case Verdict::Kind::Differs:
            return {"differs", "Differs",
                    fmt::format("It first differs in {}, in scene {}.", place, Quote(verdict.scene))};
        case Verdict::Kind::Failed: return {"failed", "The game fails", fmt::format("It fails in {}.", place)};
        case Verdict::Kind::Damaged: break;
    }
    const bool isCutShort = verdict.notes.back().starts_with("the recording is cut short");
    return {"damaged", isCutShort ? "Cut short" : "Damaged", fmt::format("It is good up to {}.", place)};
}

Value DescribeVerdict(Player& player) {
    const Verdict& verdict = player.GetVerdict();
    Value fields = Value::List();
    for (const FieldDifference& field : verdict.fields)
        fields.Append(DescribeDifference(field, "recorded", "replayed"));
    Value notes = Value::List();
    for (const std::string& note : verdict.notes) notes.Append(Printable(note));
    for (const std::string& note : SimulationOf(player.Manager()).snapshots.Undeclared()) notes.Append(Printable(note));

    const VerdictWords words = WordsFor(verdict);
    Value facts = Value::Object();
    facts.Add("kind", words.kind).Add("headline", words.headline).Add("summary", words.summary);
    facts.Add("fieldsAt", FormatDuration(verdict.fieldsAt)).Add("fields", std::move(fields));
    facts.Add("notes", std::move(notes));
    return facts;
}

/// Checks a recording for a slice of time. Gives how far it has come and, at the end, the verdict in words.
PageReply ContinueCheck(Player& player, const PageClock& clock) {
    // Reading a browser's clock costs a good part of a light frame.
    constexpr int framesBetweenReadings = 16;
    for (const auto until = clock() + pageSlice; player.NextEnd() && clock() < until;) {
        for (int frame = 0; frame < framesBetweenReadings; ++frame) player.Step();
    }
    PageReply reply;
    reply.facts.Add("now", ToSeconds(player.GetVerdict().now));
    if (!player.NextEnd()) reply.facts.Add("verdict", DescribeVerdict(player));
    return reply;
}

}  // namespace

class Page::Job {
public:
    Job(Game game, PageClock clock, Recorder::Sink sink)
        : game(std::move(game)), clock(std::move(clock)), sink(std::move(sink)) {}

    PageReply Answer(std::string_view verb, std::string argument) {
        if (played) return AnswerInGame(verb, argument);
        if (watched) return AnswerInReplay(verb, argument);
        if (player) return AnswerWithRecording(verb, argument);

        if (verb == "describe") return {Describe()};
        if (verb == "preview") return Preview(argument);
        if (verb == "supply") {
            SupplySave(argument);
        } else if (verb == "play") {
            played = std::make_unique<PagePlay>(game, argument, settings, clock, sink);
        } else if (verb == "join") {
            auto joining = std::make_unique<PageGuest>(game, clock, sink);
            joining->Join(argument);
            guest = joining.get();
            played = std::move(joining);
        } else if (verb == "open") {
            stream = std::istringstream{std::move(argument)};
            player.emplace(game, stream);
        } else {
            Refuse(verb);
        }
        return {};
    }

private:
    [[noreturn]] static void Refuse(std::string_view verb) { throw Error(Excerpt(verb) + " cannot be asked for now"); }

    [[nodiscard]] Value Describe() const {
        Value scenes = Value::List();
        for (const std::string& key : game.SceneKeys())
            scenes.Append(Value::Object()
                              .Add("key", key)
                              .Add("title", game.SceneTitle(key).empty() ? key : game.SceneTitle(key))
                              .Add("description", game.SceneDescription(key)));
        Value facts = Value::Object();
        facts.Add("name", game.Name()).Add("scenes", std::move(scenes)).Add("saves", Value::ListOf(game.SaveFiles()));
        return facts;
    }

    /// The scene as it looks when left alone for 3 s, or for less if it is slow.
    [[nodiscard]] PageReply Preview(const std::string& scene) const {
        SceneManager manager{game};
        manager.LoadScene(scene);
        const auto until = clock() + 200ms;
        while (manager.Now() < 3s && !manager.HasQuit() && clock() < until) manager.RunFrame(50ms);
        Canvas canvas{80, 24};
        manager.Render(canvas);
        return PictureOf(canvas);
    }

    /// Takes a save as PageGame gave it: `name="content"`.
    void SupplySave(std::string_view line) {
        const std::size_t start = line.find("=\"");
        const std::string name{line.substr(0, start)};
        if (start == std::string_view::npos || line.size() < start + 3 || !line.ends_with('"'))
            throw InputError("the save " + Excerpt(name.substr(0, name.find('='))) + " in this browser is damaged");
        settings.assets[name] = Unescape(line.substr(start + 2, line.size() - start - 3));
    }

    PageReply AnswerInGame(std::string_view verb, const std::string& argument) {
        if (verb == "show") return played->Show();
        if (verb == "input") {
            played->Take(argument);
        } else if (verb == "suspend" || verb == "resume") {
            played->SetSuspended(verb == "suspend");
        } else if (verb == "stop") {
            played->Stop();
        } else if (guest != nullptr && verb == "join") {
            guest->Join(argument);
        } else if (guest != nullptr && verb == "receive") {
            guest->Receive(argument);
        } else if (guest != nullptr && verb == "closed") {
            guest->Disconnect(argument);
        } else {
            Refuse(verb);
        }
        return {};
    }

    /// The argument is a player's number, a space and a moment.
    PageReply TakeOver(const std::string& argument) {
        const std::size_t space = argument.find(' ');
        if (!resumption) {
            const Resumption::Options options{
                ParseDuration(argument.substr(space + 1)), {}, RecorderOptions{.isLive = true}};
            resumption =
                std::make_unique<Resumption>(game, std::make_unique<std::istringstream>(stream.str()), options);
        }
        const auto until = clock() + pageSlice;
        const bool isReady = resumption->Prepare([&] { return clock() < until; });
        PageReply reply{Value::Object().Add("isReady", isReady).Add("progress", resumption->Progress())};
        const int number = std::max(ParseInteger<int>(argument.substr(0, space)).value_or(1), 1);
        if (isReady) played = std::make_unique<PagePlay>(std::move(resumption), number, clock, sink);
        return reply;
    }

    PageReply AnswerWithRecording(std::string_view verb, const std::string& argument) {
        if (verb == "takeover") return TakeOver(argument);
        if (verb == "watch") return {watched.emplace(*player, stream, clock).Describe()};
        if (verb == "check") return ContinueCheck(*player, clock);
        if (verb != "plot") Refuse(verb);
        return (plot ? *plot : plot.emplace(*player, argument, clock)).Continue();
    }

    PageReply AnswerInReplay(std::string_view verb, const std::string& argument) {
        if (verb == "replay") return watched->Show();
        if (verb == "state") return {Value::Object().Add("rows", tree.Rows(player->Manager()))};
        if (verb == "toggle") {
            tree.Toggle(argument);
        } else if (verb == "find") {
            tree.Find(player->Manager(), argument);
        } else if (verb == "jump") {
            watched->JumpToInput(argument == "back");
        } else if (verb == "view") {
            watched->ChangeViewer();
        } else if (verb == "interrupt") {
            watched->Interrupt();
        } else if (verb == "seek") {
            watched->Seek(ParseDuration(argument));
        } else if (verb == "step") {
            watched->Step(argument == "back");
        } else if (verb == "speed") {
            watched->SetSpeed(argument == "max" ? flatOut : ParseReal(argument).value_or(0));
        } else if (verb == "pause" || verb == "run") {
            watched->SetPaused(verb == "pause");
        } else if (verb == "suspend" || verb == "resume") {
            watched->SetSuspended(verb == "suspend");
        } else {
            Refuse(verb);
        }
        return {};
    }

    Game game;
    PageClock clock;
    Recorder::Sink sink;
    Settings settings;
    std::unique_ptr<PageGame> played;
    /// The same, if it is a server's game.
    PageGuest* guest = nullptr;
    std::unique_ptr<Resumption> resumption;

    std::istringstream stream;
    std::optional<Player> player;
    std::optional<PageReplay> watched;
    StateTree tree;
    std::optional<PagePlot> plot;
};

Page::Page(Game game, PageClock clock, Recorder::Sink sink)
    : job(std::make_unique<Job>(std::move(game), std::move(clock), std::move(sink))) {}

Page::~Page() = default;

PageReply Page::Answer(std::string_view verb, std::string argument) {
    try {
        return job->Answer(verb, std::move(argument));
    } catch (...) {
        return {Value::Object().Add("error", Printable(DescribeFailure(std::current_exception())))};
    }
}

}  // namespace tactus::detail
