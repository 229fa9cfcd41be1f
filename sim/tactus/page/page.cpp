#include <optional>
#include <sstream>
#include <utility>

#include <tactus/core/text.hpp>
#include <tactus/page/page.hpp>
#include <tactus/page/page_check.hpp>
#include <tactus/page/page_game.hpp>
#include <tactus/page/page_plot.hpp>
#include <tactus/page/page_replay.hpp>

namespace tactus::detail {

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
            played.emplace(game, argument, settings, clock, sink);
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
        } else {
            Refuse(verb);
        }
        return {};
    }

    PageReply AnswerWithRecording(std::string_view verb, const std::string& argument) {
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
    std::optional<PageGame> played;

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
