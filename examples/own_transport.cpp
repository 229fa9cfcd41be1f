// A room and a guest over a transport of the game's own: here a queue that holds everything back for 100 ms, so the
// program needs no socket and no waiting. WebSockets or a platform's relay would take the same three functions.
#include <deque>
#include <iostream>
#include <random>

#include <tactus/net/guest.hpp>
#include <tactus/net/room.hpp>
#include <tactus/tactus.hpp>
using namespace tactus;
using std::chrono::milliseconds;

class Range : public Scene {
    void Start() override {}
    void FixedUpdate() override {
        if (Input(anyPlayer).Pressed(Key::Space)) Emit("shot", ++shots);
    }

    int shots = 0;
    TACTUS_STATE(Range, Scene, shots)
};

class SlowLink : public Link {
public:
    explicit SlowLink(const milliseconds& now) : now(now) {}

    void Send(std::string_view bytes) override { onTheWay.emplace_back(now + 100ms, bytes); }
    [[nodiscard]] std::size_t Queued() const override { return 0; }
    void Close() override {}

    std::string TakeArrived() {
        std::string bytes;
        for (; !onTheWay.empty() && onTheWay.front().first <= now; onTheWay.pop_front())
            bytes += onTheWay.front().second;
        return bytes;
    }

private:
    const milliseconds& now;
    std::deque<std::pair<milliseconds, std::string>> onTheWay;
};

int main() {
    Game game{"range"};
    game.AddScene<Range>("range");
    milliseconds now{};
    const auto up = std::make_shared<SlowLink>(now);
    const auto down = std::make_shared<SlowLink>(now);

    SceneManager manager{game};
    manager.LoadScene("range");
    std::random_device entropy;
    Room room{manager, std::ref(entropy), {.pacing = {.until = 2s}}};
    const Room::Id id = room.Connect(down, "the queue", now);

    milliseconds soundAfter = 1h;
    const auto hear = [&](const SceneOutput& output) {
        if (output.IsNew()) soundAfter = now - 1s;
        std::cout << output.name << (output.IsNew() ? " heard " : " settled ") << (now - 1s).count()
                  << " ms after the key\n";
    };
    Guest guest{game, up, now, {.name = "Kim", .onOutput = hear}};

    // A real loop sleeps for as long as Advance says, or until bytes come, and draws guest.Shown().
    for (; !guest.IsOver(); ++now) {
        room.Receive(id, up->TakeArrived(), now);
        if (!room.Advance(now)) room.Finish();

        if (now == 1s) guest.Send(Event::Press(Key::Space), now);
        guest.Receive(down->TakeArrived());
        while (guest.Advance(now) == 0ns) {
        }
    }
    std::cout << guest.GetVerdict().ToText() << '\n';
    return guest.Confirmed()->Hash() == manager.Hash() && soundAfter <= 17ms ? 0 : 1;
}
