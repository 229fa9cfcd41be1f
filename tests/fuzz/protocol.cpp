#include <fuzz/edits.hpp>
#include <support/toy.hpp>

#include <tactus/net/guest.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/net/room.hpp>

using namespace toy;

namespace {

struct Tap : Link {
    void Send(std::string_view sent) override { bytes += sent; }
    [[nodiscard]] std::size_t Queued() const override { return 0; }
    void Close() override {}
    std::string bytes;
};

/// What a server says to a client that says this, a part in each of its frames. Nothing may make it throw, or keep
/// another guest from following the game.
std::string Serve(std::string_view said) {
    constexpr int frames = 4;
    SceneManager manager = Start();
    Room room{manager, [] { return 7U; }};
    const auto link = std::make_shared<Tap>();
    const auto up = std::make_shared<Tap>();
    const auto down = std::make_shared<Tap>();
    Guest watcher{TheGame(), up, 0s, {.watches = true}};
    room.Receive(room.Connect(down, "watcher", 0s), up->bytes, 0s);

    const Room::Id id = room.Connect(link, "peer", 0s);
    const std::size_t part = said.size() / (frames - 1) + 1;
    for (int frame = 0; frame < frames; ++frame) {
        room.Receive(id, said.substr(0, part), frame * 20ms);
        said.remove_prefix(std::min(part, said.size()));
        room.Advance(frame * 20ms);
    }
    room.Finish();

    watcher.Receive(down->bytes);
    while (!watcher.IsOver()) Require(watcher.Advance(0s) == 0s);
    Require(watcher.GetVerdict().kind == Verdict::Kind::Same && watcher.Confirmed()->Hash() == manager.Hash());
    return link->bytes;
}

/// A guest that predicts, and whose player types, hears this from its server, a little at a time.
void Visit(std::string_view heard) {
    constexpr std::size_t part = 32;
    Guest guest{TheGame(), std::make_shared<Tap>(), 0s};
    try {
        for (auto now = 0ms; !heard.empty() && !guest.IsOver(); now += 5ms) {
            guest.Receive(heard.substr(0, part));
            heard.remove_prefix(std::min(part, heard.size()));
            while (guest.Advance(now) == 0s) {
            }
            guest.Send(Event::Text("b"), now);
            if (guest.Shown() != nullptr) static_cast<void>(guest.Stats());
        }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): anything else is a fault.
    }
}

std::string MakeGoodCall() {
    const std::string ping = detail::Encode(detail::Ping{});
    Event ahead = Event::Text("a");
    ahead.at = 90ms;
    return detail::MakeGreeting() + detail::Encode(detail::Hello{.game = "toy", .name = "Kim", .secret = "0"}) + ping +
           ping + ping + ping + detail::Encode(Event::Wheel(1, 2, 3)) + ping + detail::Encode(ahead) + ping;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::string goodCall = MakeGoodCall();
    static const std::string goodAnswer = Serve(goodCall);
    const std::string_view bytes = AsText(data, size);
    Serve(size % 2 == 0 ? Edited(goodCall, bytes) : goodCall + std::string{bytes});
    Visit(Edited(goodAnswer, bytes));
    return 0;
}
