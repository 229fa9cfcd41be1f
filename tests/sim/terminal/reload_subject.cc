// A game whose builds are copies of one program. The last byte of its own file says which build it is.

#include <fstream>

#include <tactus/main.hpp>
#include <tactus/tactus.hpp>

using namespace tactus;

namespace {

char ReadBuild() {
    std::ifstream program{"/proc/self/exe", std::ios::binary};
    return static_cast<char>(program.seekg(-1, std::ios::end).get());
}

struct Grain : GameObject {
    void FixedUpdate() override { transform.position.x() += Dt(); }
    TACTUS_STATE(Grain, GameObject)
};

/// Each press of Space adds the build's digit. Build "c" crashes, and "t" throws.
struct Adding : Scene {
    explicit Adding(char build) : build(build) {}

    void Start() override {
        for (int count = Param("grains", 0); count > 0; --count) Spawn<Grain>();
    }

    void FixedUpdate() override {
        if (build == 'c') std::abort();
        if (build == 't') throw std::runtime_error("this build throws");
        if (Input().Pressed(Key::Space)) sum += build - '0';
        if (Input().Pressed(Key::W)) After(2s, [] {});
        if (Input().Pressed(Key::Q)) Quit();
    }

    void Render(Canvas& canvas) const override {
        canvas.Text(
            0, 0,
            std::string{"build "} + build + ", sum " + std::to_string(sum) + ", " + std::string{Asset("word")} + '.');
    }

    const char build;
    int sum = 0;
    TACTUS_STATE(Adding, Scene, sum)
};

struct AddingMore : Adding {
    using Adding::Adding;

    int spare = 0;
    TACTUS_STATE(AddingMore, Adding, spare)
};

}  // namespace

int main(int argc, char** argv) {
    const char build = ReadBuild();
    Game game{build == 'o' ? "other" : "adding"};
    build == '5' ? game.AddScene<AddingMore>("adding", build) : game.AddScene<Adding>("adding", build);
    game.AddObject<Grain>("grain");
    game.AddAsset("word", build == '5' ? "five" : "plain");
    return Main(game, argc, argv);
}
