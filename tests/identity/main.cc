// What `./run identity` builds for each target: the shipped game with a few more scenes, and no tactus::sim.
//   record FOLDER NAME SECONDS [SCRIPT]   makes FOLDER/NAME.tactus of the scene NAME
//   verify FOLDER NAME...                 replays each FOLDER/NAME.tactus
//   save FOLDER NAME...                   makes FOLDER/NAME.snapshot of reference/NAME.tactus
//   restore FOLDER NAME...                opens those; both print the hash a second later

#include <fstream>
#include <iostream>
#include <sstream>

#include <scenes/game.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>
#include <tactus/replay/script.hpp>

using namespace tactus;

void AddLibmScene(Game& game);
void AddProbeScenes(Game& game);

namespace {

/// Stands for five threads, on targets that may have none. A recording is made without it, and replayed with it.
class BackwardWorkers final : public Workers {
    [[nodiscard]] std::size_t Count() const override { return 5; }
    void Run(std::size_t jobs, Job job, void* context) override {
        while (jobs > 0) job(context, --jobs);
    }
};

std::string BytesOf(const std::string& path) {
    std::ostringstream bytes;
    if (!(bytes << std::ifstream{path, std::ios::binary}.rdbuf())) throw Error("cannot read " + path);
    return bytes.str();
}

void Record(const Game& game, const std::string& scene, int seconds, const std::string& script,
            const std::string& path) {
    // A small flock is enough, and the slowest target would take minutes over the usual one.
    SceneManager manager{game, {.params = scene == "flock" ? Params{{"count", 1000}} : Params{}}};
    manager.LoadScene(scene);
    std::ofstream file{path, std::ios::binary};
    Recorder recorder{manager, file, {.keyframeEvery = 2s}};
    for (const Event& event : ParseScript(script).events) manager.FeedAt(event.at, event);
    for (int frame = 0; frame < 50 * seconds && !manager.HasQuit(); ++frame) manager.RunFrame(20ms);
    recorder.Finish();
}

bool Verifies(const Game& game, const std::string& path) {
    std::ifstream file{path, std::ios::binary};
    const Verdict verdict = Player{game, file}.Run();
    std::cout << path << ": " << verdict.ToText() << '\n';
    return verdict.kind == Verdict::Kind::Same;
}

void PrintHashAfterRunningOn(SceneManager& manager) {
    manager.Feed(Event::Press(Key::Right));
    for (int frame = 0; frame < 20; ++frame) manager.RunFrame(50ms);
    std::cout << manager.Hash() << '\n';
}

/// From the middle of the recording, or as soon after as it can be.
void SaveSnapshot(const Game& game, const std::string& recording, const std::string& path) {
    std::ifstream file{recording, std::ios::binary};
    Player player{game, file};
    for (player.Seek(player.GetSpan()->end / 2); player.Step();) {
        try {
            std::ofstream{path, std::ios::binary} << player.Manager().Save().ToBytes();
            return PrintHashAfterRunningOn(player.Manager());
        } catch (const Error& error) {
            if (!player.NextEnd()) throw;
        }
    }
    throw Error(recording + " ended before a snapshot was taken");
}

void RestoreSnapshot(const Game& game, const std::string& path) {
    SceneManager manager{game};
    for (const std::string& note : manager.Restore(Snapshot::FromBytes(BytesOf(path)))) std::cout << note << '\n';
    PrintHashAfterRunningOn(manager);
}

}  // namespace

int main(int argc, char** argv) try {
    Game game = scenes::MakeGame();
    AddProbeScenes(game);
    AddLibmScene(game);

    const std::vector<std::string> words{argv, argv + argc};
    const std::string &command = words.at(1), folder = words.at(2) + '/';
    if (command == "record") {
        Record(game, words.at(3), std::stoi(words.at(4)), argc > 5 ? BytesOf(words[5]) : "",
               folder + words[3] + ".tactus");
        return 0;
    }
    BackwardWorkers workers;
    game.UseWorkers(&workers);
    int status = 0;
    for (const std::string& name : std::span{words}.subspan(3)) {
        if (command == "verify") {
            if (!Verifies(game, folder + name + ".tactus")) status = 1;
        } else if (command == "save") {
            SaveSnapshot(game, "reference/" + name + ".tactus", folder + name + ".snapshot");
        } else if (command == "restore") {
            RestoreSnapshot(game, folder + name + ".snapshot");
        } else {
            throw Error("unknown command " + command);
        }
    }
    return status;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
