#include <algorithm>

#include <fmt/format.h>

#include <tactus/cli/reload.hpp>
#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/replayer.hpp>

namespace tactus::detail {

Option ReloadOption() { return {"--reload", "", "Carry on in the new program or --asset file whenever one changes"}; }

std::optional<Handoff> ReadReload(const Invocation& invocation) {
    if (!invocation.arguments.Has("--reload")) return std::nullopt;
    if (const Handoff* const earlier = invocation.handoff.get())
        return Handoff{.words = invocation.words, .program = earlier->program, .recordings = earlier->recordings};
    return Handoff{.words = invocation.words, .program = PathOfProgram()};
}

namespace {

/// An asset of the game's own replaces the running one only if it has changed, since that may be a recording's.
void TakeNewAssets(const Game& game, Handoff& handoff) {
    Assets& assets = handoff.scenario.header.settings.assets;
    for (const auto& [name, file] : game.Defaults().assets) {
        const auto old = handoff.ownAssets.find(name);
        if (old == handoff.ownAssets.end() || old->second != Digest(file.Content())) assets[name] = file;
    }
    for (const auto& [name, file] : handoff.files) assets[name] = file;
}

/// Throws unless this build can restore the state, run on from it, and draw it.
void ExpectToCarryOn(const Game& game, const Scenario& scenario) {
    ExpectReplayable(game, scenario.header);
    SceneManager manager = ManagerFor(game, scenario.header);
    scenario.Open(manager);
    if (scenario.frames.empty()) manager.RunFrame(17ms);
    for (const PlannedFrame& frame : scenario.frames) RunPlannedFrame(manager, scenario.events, frame);
    RenderOffScreen(manager);
}

}  // namespace

void ReceiveHandoff(Invocation& invocation) {
    const std::optional<Inheritance> inheritance = TakeInheritance();
    if (!inheritance) return;
    std::string fault;
    try {
        auto handoff = FromBytes<Handoff>(inheritance->message);
        TakeNewAssets(invocation.game, handoff);
        if (inheritance->isTrial) ExpectToCarryOn(invocation.game, handoff.scenario);
        invocation.handoff = std::make_shared<const Handoff>(std::move(handoff));
    } catch (...) {
        if (!inheritance->isTrial) throw;
        fault = DescribeFailure(std::current_exception());
    }
    if (inheritance->isTrial) EndTrial(fault);
}

std::string DescribeStart(const Invocation& invocation, std::vector<std::string> notes) {
    if (invocation.handoff) notes.insert(notes.begin(), "reloaded");
    return Printable(Join(notes, "; "));
}

Reloader::Reloader(Invocation& invocation, EventLoop& loop, Display& display, Session& session, Handoff handoff,
                   std::function<void(Handoff&)> complete)
    : invocation(invocation),
      display(display),
      session(session),
      handoff(std::move(handoff)),
      complete(std::move(complete)),
      assetPaths(invocation.arguments.Pairs("--asset")),
      timer(std::make_shared<boost::asio::steady_timer>(loop.Executor())) {
    for (const auto& [name, file] : invocation.game.Defaults().assets)
        this->handoff.ownAssets[name] = Digest(file.Content());
    Poll();
}

// Asking costs microseconds and, unlike a notification, works on a shared folder and after the build's is made anew.
void Reloader::Poll() {
    Stamps stamps{StampOf(handoff.program)};
    for (const auto& [name, path] : assetPaths) stamps.push_back(StampOf(path));
    const bool isSame = std::exchange(seen, stamps) == stamps;
    if (!isSame) seenSince = SteadyNow();
    // An editor or a linker may remove a file before it writes it.
    const bool isAllThere = std::ranges::count(stamps, std::optional<FileStamp>{}) == 0;
    const bool isSettled = isSame && stamps.front() && (isAllThere || SteadyNow() - seenSince > 1s);
    if (isSettled && stamps != tried && !session.IsOver() && Attempt()) tried = stamps;
    timer->expires_after(3ms);
    timer->async_wait([this, weak = std::weak_ptr{timer}](boost::system::error_code /*error*/) {
        if (!weak.expired()) Poll();
    });
}

bool Reloader::Attempt() {
    try {
        const Assets loaded = SimulationOf(session.Manager()).settings.All().assets;
        bool hasChanged = seen.front() != running;
        for (const auto& [name, path] : assetPaths) {
            const AssetFile& file = handoff.files[name] = ReadWhole(path);
            hasChanged = hasChanged || !loaded.contains(name) || loaded.at(name).Content() != file.Content();
        }
        if (!hasChanged) return true;
        complete(handoff);
    } catch (const Error& error) {
        if (!std::exchange(isWaiting, true)) Tell(std::string{"the reload waits: "} + error.what());
        return false;
    }
    isWaiting = false;
    session.SetSuspended(true, SteadyNow());
    bool isDone = true;
    try {
        const Scenario& scenario = handoff.scenario;
        invocation.successor =
            TrySuccessor(handoff.program, ToBytes(handoff), limits::checkPatience + scenario.End() - scenario.Start());
        isDone = invocation.successor != nullptr;
    } catch (const Error& error) {
        Tell(std::string{"not reloaded: "} + error.what());
    }
    invocation.successor ? session.Leave() : session.SetSuspended(false, SteadyNow());
    display.Wake();
    return isDone;
}

void Reloader::Tell(const std::string& sentence) {
    session.Note(Printable(sentence));
    display.Wake();
}

}  // namespace tactus::detail
