// Includes no header of tactus that is not installed; .ci/package compiles it against an installed copy.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include <tactus/program.hpp>
#include <tactus/tactus.hpp>

using namespace tactus;

namespace {

struct Marker : GameObject {
    explicit Marker(int number = 0) : number(number) {}

    int number;
    TACTUS_STATE(Marker, GameObject, number)
};

/// Counts the presses of Space, leaves a marker for each, and quits at Escape.
struct Tally : Scene {
    void Start() override { Emit("music", "on"); }
    void FixedUpdate() override {
        for (const Event& event : Input(anyPlayer).Events()) {
            if (event.kind != Event::Kind::Press || event.key != Key::Space) continue;
            Spawn<Marker>(++taps);
            Emit("tap", taps);
        }
        if (Input(anyPlayer).Pressed(Key::Escape)) Quit();
    }
    void Render(Canvas& canvas) const override {
        canvas.Text(0, 0, "taps " + std::to_string(taps));
        if (Time().Ticks(GetClock()) > 0) canvas.Text(0, 1, "running");
    }

    int taps = 0;
    TACTUS_STATE(Tally, Scene, taps)
};

/// Takes the steps of a plan in turn. Each waits until it has seen or heard some words, and then does something.
class PlannedFrontEnd final : public FrontEnd {
public:
    struct Step {
        std::string words;
        std::function<void()> then;
    };

    void Open(FrontEndHooks given) override {
        hooks = std::move(given);
        hooks.send(Event::Resize(100, 10));
        ++opened;
    }
    void Poll() override {
        if (++polls > 15'000) throw std::runtime_error{"the plan is stuck at this picture:\n" + picture};
        if (done < plan.size() && (picture + heard).find(plan[done].words) != std::string::npos) plan[done++].then();
    }
    void Hear(const SceneOutput& output) override {
        const bool isConfirmed = output.status == SceneOutput::Status::Confirmed;
        heard += output.name + '=' + output.value + (isConfirmed ? "! " : "? ");
    }
    void Show(SessionView& view) override {
        Canvas canvas{100, 10};
        view.Draw(canvas);
        picture = canvas.ToText();
        instant = view.Manager().Now();
        nodes.clear();
        view.Manager().VisitInDrawOrder([&](const GameNode& node) {
            const auto* marker = dynamic_cast<const Marker*>(&node);
            nodes += marker != nullptr ? ' ' + std::to_string(marker->number) : "scene";
        });
    }
    void Close() noexcept override { ++closed; }

    [[nodiscard]] std::function<void()> Taps(Key key) {
        return [this, key] {
            hooks.send(Event::Press(key));
            hooks.send(Event::Release(key));
        };
    }

    std::vector<Step> plan;
    std::size_t done = 0;
    FrontEndHooks hooks;
    std::string picture;
    std::string heard;
    std::string nodes;
    std::chrono::nanoseconds instant{};
    int polls = 0;
    int opened = 0;
    int closed = 0;
};

struct ProgramRig {
    ProgramRig() {
        game.AddScene<Tally>("tally");
        game.AddObject<Marker>("marker");
        std::filesystem::create_directory(folder);
        setenv("XDG_STATE_HOME", folder.c_str(), 1);
    }
    ProgramRig(const ProgramRig&) = delete;
    ProgramRig& operator=(const ProgramRig&) = delete;
    ~ProgramRig() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    /// Returns the exit status, and keeps what was printed.
    int Run(const std::vector<std::string>& words) {
        std::vector<const char*> arguments{"tally"};
        for (const std::string& word : words) arguments.push_back(word.c_str());
        const std::ostringstream text;
        std::streambuf* const out = std::cout.rdbuf(text.rdbuf());
        std::streambuf* const err = std::cerr.rdbuf(text.rdbuf());
        const int status = Main(game, static_cast<int>(arguments.size()), arguments.data(), frontEnd, commands);
        std::cout.rdbuf(out);
        std::cerr.rdbuf(err);
        printed = text.str();
        return status;
    }
    [[nodiscard]] boost::test_tools::assertion_result Printed(const std::string& words) const {
        boost::test_tools::assertion_result result{printed.find(words) != std::string::npos};
        result.message() << "it printed:\n" << printed;
        return result;
    }

    Game game{"tally"};
    PlannedFrontEnd frontEnd;
    std::vector<ProgramCommand> commands;
    std::string printed;
    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("tactus-front-end-" + std::to_string(getpid()));
    std::string recording = folder / "game.tactus";
};

/// `serve` in a child process, on a loopback port that the system chooses.
class ChildServer {
public:
    explicit ChildServer(const Game& game) {
        std::array<int, 2> ends{};
        BOOST_TEST_REQUIRE(pipe(ends.data()) == 0);
        child = fork();
        if (child == 0) {
            dup2(ends[1], STDOUT_FILENO);
            dup2(ends[1], STDERR_FILENO);
            const std::array words{"tally", "serve", "tally", "--listen", "127.0.0.1:0", "--for", "5m"};
            _exit(Main(game, words.size(), words.data()));
        }
        close(ends[1]);
        log = ends[0];
        const std::string lead = "listening on ";
        std::string text;
        for (char byte = 0; !(text.find(lead) != std::string::npos && byte == '\n') && read(log, &byte, 1) == 1;)
            text += byte;
        BOOST_TEST_REQUIRE(text.find(lead) != std::string::npos, text);
        text.pop_back();
        address = text.substr(text.find(lead) + lead.size());
    }
    ChildServer(const ChildServer&) = delete;
    ChildServer& operator=(const ChildServer&) = delete;
    ~ChildServer() {
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
        close(log);
    }

    std::string address;

private:
    pid_t child = 0;
    int log = -1;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(own_front_end, ProgramRig)

BOOST_AUTO_TEST_CASE(it_plays_and_the_recording_verifies) {
    frontEnd.plan = {{"taps 0", frontEnd.Taps(Key::Space)},
                     {"taps 1", frontEnd.Taps(Key::Space)},
                     {"taps 2", frontEnd.Taps(Key::F3)},
                     {"Gameplay", frontEnd.Taps(Key::Escape)}};
    BOOST_TEST(Run({"play", "tally", "--record", recording}) == 0, printed);
    BOOST_TEST(frontEnd.done == 4U);
    BOOST_TEST(frontEnd.heard == "music=on! tap=1! tap=2! ");
    BOOST_TEST(Run({"verify", recording}) == 0, printed);
    BOOST_TEST(Run({"replay", recording, "--headless"}) == 0);
    BOOST_TEST(Printed("taps = 2"));
    BOOST_TEST(frontEnd.opened == 1);
    BOOST_TEST(frontEnd.closed == 1);
}

BOOST_AUTO_TEST_CASE(closing_it_leaves_a_whole_recording) {
    frontEnd.plan = {{"taps 0", frontEnd.Taps(Key::Space)}, {"taps 1", [&] { frontEnd.hooks.leave(); }}};
    BOOST_TEST(Run({"play", "tally", "--record", recording}) == 0, printed);
    BOOST_TEST(Run({"verify", recording}) == 0, printed);
}

BOOST_AUTO_TEST_CASE(it_replays_and_seeks_both_ways) {
    const std::string script = folder / "taps.txt";
    std::ofstream{script} << "5s tap space\n15s tap space\n25s tap space\n";
    BOOST_TEST_REQUIRE(Run({"run", "tally", "--inputs", script, "--for", "30s", "--record", recording}) == 0, printed);

    std::string seen;
    const auto look = [&](Key next) {
        return [&, next] {
            seen += std::to_string(frontEnd.instant / 1s) + "s: " + frontEnd.nodes + '\n';
            frontEnd.Taps(next)();
        };
    };
    frontEnd.plan = {{"taps 0", frontEnd.Taps(Key::End)},
                     {"taps 3", look(Key::Left)},
                     {"taps 2", look(Key::Home)},
                     {"taps 0", look(Key::Right)},
                     {"taps 1", look(Key::Q)}};
    BOOST_TEST(Run({"replay", recording}) == 0, printed);
    BOOST_TEST(seen == "30s: scene 1 2 3\n20s: scene 1 2\n0s: scene\n10s: scene 1\n");
    BOOST_TEST(frontEnd.closed == 1);
}

BOOST_AUTO_TEST_CASE(it_joins_a_server_and_its_keys_come_back) {
    const ChildServer server{game};
    frontEnd.plan = {{"running", frontEnd.Taps(Key::Space)},
                     {"tap=1!", frontEnd.Taps(Key::F3)},
                     {"round trip", [&] { frontEnd.hooks.leave(); }}};
    BOOST_TEST(Run({"join", server.address}) == 0, printed);
    BOOST_TEST(Printed("output tap = \"1\""));
    BOOST_TEST(Printed("player 1, checked against the server: the same"));
    BOOST_TEST(frontEnd.nodes == "scene 1");
    BOOST_TEST(frontEnd.closed == 1);
}

BOOST_AUTO_TEST_CASE(it_hosts_a_game_that_another_joins) {
    pid_t child = 0;
    const auto invite = [&] {
        const std::size_t start = frontEnd.picture.find("127.0.0.1:");
        const std::string address =
            frontEnd.picture.substr(start, frontEnd.picture.find_first_of(" \n", start) - start);
        child = fork();
        if (child != 0) return;
        // The host's own sockets must close when it closes them.
        for (int descriptor = 3; descriptor < 100; ++descriptor) close(descriptor);
        const std::array words{"tally", "join", address.c_str(), "--headless"};
        _exit(Main(game, words.size(), words.data()));
    };
    frontEnd.plan = {{"waiting for players, 1 of 2", invite},
                     {"running", frontEnd.Taps(Key::Space)},
                     {"tap=1!", frontEnd.Taps(Key::Escape)}};
    BOOST_TEST(Run({"play", "tally", "--listen", "0", "--players", "2", "--name", "Kim", "--record", recording}) == 0,
               printed);
    int status = -1;
    BOOST_TEST_REQUIRE(child != 0);
    waitpid(child, &status, 0);
    BOOST_TEST(status == 0);
    BOOST_TEST(Run({"inspect", recording, "--inputs"}) == 0);
    BOOST_TEST(Printed("Kim"));
    BOOST_TEST(Printed("p2"));
    BOOST_TEST(Run({"verify", recording}) == 0, printed);

    BOOST_TEST(Run({"play", "tally", "--players", "2"}) == 2);
    BOOST_TEST(Printed("--players needs --listen"));
}

BOOST_AUTO_TEST_CASE(it_is_closed_when_it_throws_or_sends_a_bad_event) {
    frontEnd.plan = {{"taps 0", [] { throw std::runtime_error{"the window is gone"}; }}};
    BOOST_TEST(Run({"play", "tally", "--record", recording}) == 1);
    BOOST_TEST(Printed("the window is gone"));
    BOOST_TEST(frontEnd.closed == 1);

    frontEnd.plan.push_back({"", [&] { frontEnd.hooks.send(Event::Resize(-1, -1)); }});
    BOOST_TEST(Run({"play", "tally", "--record", recording}) == 1);
    BOOST_TEST(Printed("the screen's size must be"));
    BOOST_TEST(frontEnd.closed == 2);
}

BOOST_AUTO_TEST_CASE(it_is_not_opened_for_a_command_that_fails_first) {
    BOOST_TEST(Run({"play", "no-such-scene"}) == 2);
    BOOST_TEST(Run({"replay", recording}) == 2);
    BOOST_TEST(frontEnd.opened + frontEnd.closed == 0);
}

BOOST_AUTO_TEST_CASE(a_program_adds_commands_and_replaces_them) {
    std::vector<std::string> given;
    const auto keep = [&](const std::vector<std::string>& words) { return given = words, 7; };
    commands = {{"bake", "Bakes the levels", keep},
                {"scenes", "Lists them my way", [](const auto& /*words*/) -> int { throw InputError{"not today"}; }}};

    BOOST_TEST(Run({"bake", "two words", "--fast", "--help"}) == 7);
    BOOST_TEST(given == (std::vector<std::string>{"two words", "--fast", "--help"}), boost::test_tools::per_element());
    BOOST_TEST(Run({"scenes"}) == 2);
    BOOST_TEST(Printed("not today"));
    BOOST_TEST(Run({"--help"}) == 0);
    BOOST_TEST(Printed("Bakes the levels"));
    BOOST_TEST(Printed("Lists them my way"));
}

BOOST_AUTO_TEST_SUITE_END()
