#include <cstdlib>
#include <deque>

#include <bench/stage.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fmt/format.h>

#include <tactus/pacing/host.hpp>
#include <tactus/pacing/runner.hpp>

namespace bench {
namespace {

using std::chrono::steady_clock;

struct Small : tactus::Scene {
    void Start() override {}
    void FixedUpdate() override {
        speed -= height * Dt();
        height += speed * Dt();
    }
    double height = 1, speed = 0;
    TACTUS_STATE(Small, Scene, height, speed)
};

template <class SceneClass>
struct Fleet {
    explicit Fleet(std::size_t count) {
        game.AddScene<SceneClass>("scene");
        managers.reserve(count);
        while (managers.size() < count) managers.emplace_back(game).LoadScene("scene");
    }

    /// Of all of them, in seconds.
    [[nodiscard]] double Simulated() const {
        double total = 0;
        for (const tactus::SceneManager& manager : managers)
            total += std::chrono::duration<double>{manager.Now()}.count();
        return total;
    }

    tactus::Game game{"bench"};
    std::vector<tactus::SceneManager> managers;
};

/// The processor's time for each frame's worth that was simulated.
double CostOfFrames(Fleet<Small>& fleet, boost::asio::io_context& context) {
    context.run_for(200ms);
    const double simulated = fleet.Simulated();
    const double start = ProcessorSeconds();
    context.run_for(1s);
    return (ProcessorSeconds() - start) / (60 * (fleet.Simulated() - simulated));
}

double CostOnHost(Fleet<Small>& fleet) {
    boost::asio::io_context context{1};
    tactus::Host host{context.get_executor()};
    for (tactus::SceneManager& manager : fleet.managers) host.Add(manager);
    return CostOfFrames(fleet, context);
}

double CostOnTimers(Fleet<Small>& fleet) {
    struct Ticker {
        void Wait() {
            timer.async_wait([this](boost::system::error_code) {
                manager.RunFrame(frame);
                timer.expires_at(timer.expiry() + frame);
                Wait();
            });
        }
        tactus::SceneManager& manager;
        boost::asio::steady_timer timer;
    };
    boost::asio::io_context context{1};
    std::deque<Ticker> tickers;
    tactus::Rng rng{1};
    for (tactus::SceneManager& manager : fleet.managers) {
        tickers.push_back({manager, boost::asio::steady_timer{context, 1ns * rng.Int(0, frame.count())}});
        tickers.back().Wait();
    }
    return CostOfFrames(fleet, context);
}

void MeasureLargeHost(Table& table) {
    Fleet<Small> fleet{50'000};
    boost::asio::io_context context{1};
    tactus::Host host{context.get_executor()};
    for (tactus::SceneManager& manager : fleet.managers) host.Add(manager);
    context.run_for(1s);
    const tactus::HostLoad before = host.Load();
    const double start = ProcessorSeconds();
    context.run_for(4s);
    const double share = (ProcessorSeconds() - start) / 4;
    const auto lost = static_cast<double>(host.Load().framesLeftOut - before.framesLeftOut);
    const double dropped = std::chrono::duration<double>{host.Load().dropped - before.dropped}.count();
    table.Add({"50,000 scenes on one core: seconds dropped in 4", fmt::format("{:.0f}% busy", 100 * share), "", dropped,
               AtMost(0)});
    table.Add({"50,000 scenes on one core: share of frames merged", fmt::format("{} of 240", lost), "", lost / 240,
               AtMost(0.05)});
}

void Servers(Table& table) {
    const std::size_t before = HeapBytes();
    const Fleet<Empty> empty{10'000};
    const double bytes = static_cast<double>(HeapBytes() - before) / 10'000;
    table.Add({"kB of an empty simulation", fmt::format("{:.0f} B", bytes), "", bytes / 1000, AtMost(4.4)});

    Fleet<Small> fleet{10'000};
    table.CompareTrials(
        "a frame of 10,000 scenes, against a timer each", AtMost(0.15), 5, [&] { return CostOnHost(fleet); },
        [&] { return CostOnTimers(fleet); });
    MeasureLargeHost(table);
}

/// The processor time of a server of `arena` for 10 s, with 100 players who are each a process.
double CostOfServing(const std::string& program) {
    const char* const script = R"(export XDG_STATE_HOME=$PWD; mkfifo log.$$
        { read -r line; for player in $(seq 100); do "$0" join "${line##* }" --headless & done; cat; wait; } <log.$$ &
        exec "$0" serve arena --listen 127.0.0.1:0 --players 100 --max-players 100 --for 10s 2>log.$$)";
    return RunProgram({"sh", "-c", script, program}).processorSeconds;
}

// TACTUS_EARLIER names the program of another release, such as one that used bare TCP.
void Serving(Table& table) {
    const double ours = CostOfServing(TACTUS_PROGRAM);
    table.Add({"share of a core that serves 100 players", AsTime(ours), "10 s", ours / 10, AtMost(0.25)});
    if (const char* const earlier = std::getenv("TACTUS_EARLIER")) {
        table.CompareTrials(
            "the same, against an earlier release", AtMost(1.3), 3, [] { return CostOfServing(TACTUS_PROGRAM); },
            [&] { return CostOfServing(earlier); });
    }
}

void Sweeps(Table& table) {
    const auto sweep = [](const char* scene, const char* length, const char* seeds, const char* jobs) {
        std::filesystem::remove("sweep.csv");
        return RunProgram(
            {TACTUS_PROGRAM, "sweep", scene, "--for", length, "--seeds", seeds, "--jobs", jobs, "-o", "sweep.csv"});
    };
    const double few = sweep("lander-flight", "20ms", "1..100000", "2").peakBytes;
    const double many = sweep("lander-flight", "20ms", "1..1000000", "2").peakBytes;
    table.Add({"memory of a sweep, 1,000,000 rows against 100,000", fmt::format("{:.1f} MB", many / 1e6),
               fmt::format("{:.1f} MB", few / 1e6), many / few, AtMost(1.1)});
    table.CompareTrials(
        "a sweep on two cores against one (speed)", AtLeast(1.8), 5,
        [&] { return sweep("orbits", "60s", "1..1000", "2").seconds; },
        [&] { return sweep("orbits", "60s", "1..1000", "1").seconds; });
}

// The three take turns within each frame of the same minute.
void Pacing(Table& table) {
    constexpr int frames = 3600;
    boost::asio::io_context context{1};
    const auto lateness = [](steady_clock::time_point due) {
        return std::chrono::duration<double>{steady_clock::now() - due}.count();
    };

    struct Paced {
        Stage<Empty> stage;
        std::optional<tactus::Runner> runner;
        steady_clock::time_point start;
        std::vector<double> late;
    };
    std::array<Paced, 2> runs;
    for (Paced& run : runs) {
        run.runner.emplace(context.get_executor(), run.stage.manager,
                           tactus::Pacing{.spin = &run == &runs[0] ? 0us : 300us, .until = 1min});
        run.runner->OnFrame(
            [&](const tactus::FrameResult&) { run.late.push_back(lateness(run.start + run.stage.manager.Now())); });
        run.start = steady_clock::now();
        run.runner->Start({});
        context.run_for(frame / 3);
    }
    std::vector<double> bare;
    boost::asio::steady_timer timer{context, frame};
    const std::function<void(boost::system::error_code)> tick = [&](boost::system::error_code) {
        bare.push_back(lateness(timer.expiry()));
        timer.expires_at(timer.expiry() + frame);
        if (bare.size() < frames) timer.async_wait(tick);
    };
    timer.async_wait(tick);
    context.run();

    const std::vector<double>& late = runs[0].late;
    const double drift = std::abs(Median({late.end() - 60, late.end()}) - Median({late.begin(), late.begin() + 60}));
    table.Add({"ms of drift in a minute at 60 Hz", AsTime(drift), "", drift * 1e3, AtMost(1)});
    for (const Paced& run : runs) {
        const bool spins = &run == &runs[1];
        table.Add({std::string{"us later than a bare timer"} + (spins ? ", with a spin" : ""), AsTime(Median(run.late)),
                   AsTime(Median(bare)), (Median(run.late) - Median(bare)) * 1e6, AtMost(spins ? 0 : 20)});
    }
}

const Group serversGroup("servers", Servers);
const Group servingGroup("serving", Serving);
const Group sweepsGroup("sweeps", Sweeps, Group::Turn::First);
const Group pacingGroup("pacing", Pacing);

}  // namespace
}  // namespace bench
