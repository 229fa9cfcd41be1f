#include <algorithm>
#include <utility>

#include <tactus/core/text.hpp>
#include <tactus/frames/launch.hpp>
#include <tactus/page/page_game.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::detail {

PageGame::PageGame(const Game& game, const std::string& scene, Settings settings, PageClock clock, Recorder::Sink sink)
    : clock(std::move(clock)), manager(game, std::move(settings)) {
    manager.OnOutput([this](const std::string& name, const std::string& value) { TakeOutput(name, value); });
    manager.LoadScene(scene);
    recorder.emplace(manager, std::move(sink), RecorderOptions{.isLive = true});
    // A browser tells no processor time, so the overlay's "work" counts only the time inside Show.
    session.emplace(manager, Launch{}.fps, [this] { return showing ? worked + this->clock() - *showing : worked; });
}

void PageGame::TakeOutput(const std::string& name, const std::string& value) {
    if (name == "warning") warning = Printable(value);
    if (std::ranges::count(manager.GetGame().SaveFiles(), name) > 0) saves[name] = Quote(value);
}

void PageGame::Take(const std::string& action) {
    if (session->IsOver()) return;
    for (const Event& event : ParseScript("0 " + action, "input").events) {
        if (event.kind == Event::Kind::Resize) canvas = CanvasFor(event.size);
        session->Take(event, clock());
    }
}

void PageGame::Stop() {
    session->Leave();
    recorder->Finish();
}

PageReply PageGame::Show() {
    PageReply reply;
    showing = clock();
    try {
        for (auto now = *showing; session->Advance(now) == 0ns && now - *showing < pageSlice;) now = clock();
        if (session->TakeChange(*showing)) {
            canvas.Clear();
            session->Draw(canvas);
            reply = PictureOf(canvas);
        }
    } catch (...) {
        reply.facts.Add("failure", Printable(DescribeFailure(std::current_exception())));
        session->Leave();
    }
    worked += clock() - *std::exchange(showing, std::nullopt);
    if (session->IsOver()) Stop();

    Value saved = Value::Object();
    for (const auto& [name, content] : std::exchange(saves, {})) saved.Add(name, content);
    reply.facts.Add("now", ToSeconds(manager.Now())).Add("isOver", session->IsOver());
    reply.facts.Add("saves", std::move(saved)).Add("warning", std::exchange(warning, {}));
    return reply;
}

}  // namespace tactus::detail
