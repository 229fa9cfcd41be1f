// A server and a client in one program. The match is recorded, and the recording is then verified.
// usage: online FILE.tactus

#include <future>
#include <iostream>

#include <tactus/files/recording_file.hpp>
#include <tactus/sockets/online.hpp>
#include <tactus/tactus.hpp>
using namespace tactus;

struct Tapping : Scene {
    void Start() override {}
    void FixedUpdate() override {
        if (Input().Pressed(Key::Space) && ++taps == 2) Quit();
    }

    int taps = 0;
    TACTUS_STATE(Tapping, Scene, taps)
};

int main(int argc, char** argv) {
    const std::string path = argc > 1 ? argv[1] : "online.tactus";
    Game game{"tapping"};
    game.AddScene<Tapping>("tapping");
    SceneManager manager{game};
    manager.LoadScene("tapping");

    std::future<Verdict> client;
    const auto join = [&](const std::string& address) {
        client = std::async(std::launch::async, JoinGame, std::cref(game), address,
                            JoinOptions{.guest = {.name = "Kim"}, .script = "0.1s tap space\n0.3s tap space"});
    };
    RecordingFile recording{manager, path};
    ServeGame(manager, {.address = "127.0.0.1:0", .room = {.playersToStart = 1}, .onListening = join});
    recording.Finish();

    const Verdict ofClient = client.get();
    const Verdict ofFile = VerifyFile(game, path);
    std::cout << manager.GetScene<Tapping>().taps << " taps\n"
              << "the client: " << ofClient.ToText() << "\nthe recording: " << ofFile.ToText() << '\n';
    return ofClient.kind == Verdict::Kind::Same && ofFile.kind == Verdict::Kind::Same ? 0 : 1;
}
