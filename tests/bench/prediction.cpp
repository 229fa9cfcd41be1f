#include <bench/stage.hpp>
#include <fmt/format.h>
#include <session/net/network_model.hpp>

#include <tactus/replay/recorder.hpp>

namespace bench {
namespace {

using tactus::Event;
using tactus::Key;
using tactus::test::NetworkModel;

/// Counts presses, among so many objects.
struct Field : tactus::Scene {
    void Start() override {
        for (int count = Param("objects", 0); count > 0; --count) Spawn<Mover>();
    }
    void FixedUpdate() override { presses += Input(tactus::anyPlayer).Pressed(Key::X) ? 1 : 0; }

    int presses = 0;
    TACTUS_STATE(Field, Scene, presses)
};

struct Pitch {
    explicit Pitch(int objects) {
        game.AddScene<Field>("field");
        game.AddObject<Mover>("mover");
        manager.LoadScene("field", {{"objects", std::to_string(objects)}});
    }

    tactus::Game game{"bench"};
    tactus::SceneManager manager{game};
};

/// One guest, a round trip of 200 ms from its server, once its lead has settled.
struct OnlinePitch : Pitch {
    explicit OnlinePitch(int objects, std::chrono::nanoseconds jitter = {})
        : Pitch(objects), peer(model.Join({200ms, jitter})) {
        model.Run(2s);
        model.aroundGuest = [this](const std::function<void()>& work) {
            const std::uint64_t rollbacks = peer.guest->Stats().rollbacks;
            const double seconds = SecondsOf(work);
            guestSeconds += seconds;
            if (peer.guest->Stats().rollbacks != rollbacks) rollbackSeconds.push_back(seconds);
        };
    }

    static double SecondsOf(const std::function<void()>& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
    }
    [[nodiscard]] int ShownPresses() const {
        return static_cast<const Field&>(*peer.guest->Shown()->GetCurrentScene()).presses;
    }

    NetworkModel model{manager, {.keyframeEvery = 1h}, 1};
    NetworkModel::Peer& peer;
    double guestSeconds = 0;
    std::vector<double> rollbackSeconds;
};

void MeasureKeys(Table& table) {
    constexpr int keys = 2000;
    OnlinePitch pitch{0, 20ms};
    std::int64_t mostFrames = 0;
    for (int key = 0; key < keys; ++key) {
        pitch.model.Run(400ms + 1us * pitch.model.rng.Int(0, 100'000));
        const auto before = pitch.peer.guest->Shown()->Now();
        pitch.model.Send(pitch.peer, Event::Press(Key::X));
        while (pitch.ShownPresses() == key) pitch.model.Run(1ms);
        mostFrames = std::max(mostFrames, (pitch.peer.guest->Shown()->Now() - before + frame / 2) / frame);
    }
    pitch.model.Run(1s);
    const std::uint64_t onTime = keys - pitch.peer.guest->Stats().lateEvents;
    table.Add({"frames until a player's own key shows, at worst", fmt::format("{} keys", keys), "",
               static_cast<double>(mostFrames), AtMost(1)});
    table.Add({"keys applied at their stamp, in 20 ms of jitter", fmt::format("{} of {}", onTime, keys), "",
               static_cast<double>(onTime) / keys, AtLeast(0.99)});
}

void MeasureFrames(Table& table) {
    constexpr int objects = 1000, frames = 120;
    OnlinePitch online{objects};
    Pitch recorded{objects};
    const tactus::Recorder recorder{recorded.manager, [](std::string_view) {}, {.keyframeEvery = 1h}};
    const auto secondsForEach = [](Pitch& pitch) {
        return OnlinePitch::SecondsOf([&] {
                   for (int count = 0; count < frames; ++count) pitch.manager.RunFrame(frame);
               }) /
               frames;
    };
    table.CompareTrials(
        "a rightly predicted frame, against a recorded one", AtMost(2), 15,
        [&] {
            online.guestSeconds = 0;
            online.model.Run(frames * frame);
            return online.guestSeconds / frames;
        },
        [&] { return secondsForEach(recorded); });

    // A rollback is timed with the new frame that follows it.
    Pitch plain{objects};
    const int other = online.model.room.AddLocalPlayer("other");
    table.CompareTrials(
        "a rollback of 1,000 objects, against its frames", AtMost(2), 15,
        [&] {
            online.rollbackSeconds.clear();
            for (int count = 0; count < 20; ++count) {
                online.model.room.Feed(Event::Press(Key::X).From(other), online.model.now);
                online.model.Run(50ms);
            }
            return Median(online.rollbackSeconds);
        },
        [&] {
            const tactus::GuestStats stats = online.peer.guest->Stats();
            return secondsForEach(plain) *
                   (1 + static_cast<double>(stats.framesRunAgain) / static_cast<double>(stats.rollbacks));
        });
}

void Prediction(Table& table) {
    MeasureKeys(table);
    MeasureFrames(table);
}

const Group predictionGroup("prediction", Prediction);

}  // namespace
}  // namespace bench
