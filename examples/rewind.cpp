// A rewind key. The scene holds a whole simulation of its own, and a snapshot for each step of the last five seconds.

#include <deque>
#include <iostream>

#include <tactus/main.hpp>
#include <tactus/tactus.hpp>
using namespace tactus;

class Bounce : public Scene {
    void Start() override {}
    void FixedUpdate() override {
        position += velocity * Dt();
        if (position.x() < 0 || position.x() > 60)
            velocity.x() = std::copysign(Random().Real(10, 30), 30 - position.x());
        if (position.y() < 2 || position.y() > 20)
            velocity.y() = std::copysign(Random().Real(5, 15), 10 - position.y());
    }
    void Render(Canvas& canvas) const override { canvas.Text(int(position.x()), int(position.y()), "o"); }

    Vector2d position{5, 5}, velocity{25, 12};
    TACTUS_STATE(Bounce, Scene, position, velocity)
};

class Rewinding : public Scene {
    static Game MakeInnerGame() {
        Game game{"bounce"};
        game.AddScene<Bounce>("bounce");
        return game;
    }

    void Start() override { world.LoadScene("bounce"); }
    void FixedUpdate() override {
        if (!Input().Held(Key::R)) {
            if (past.size() == 300) past.pop_front();
            past.push_back(world.Save());
            world.Advance(Elapsed());
        } else if (!past.empty()) {
            world.Restore(past.back());
            past.pop_back();
        }
    }
    void Render(Canvas& canvas) const override {
        canvas.Text(0, 0, "hold R to rewind");
        world.Render(canvas);
    }

    const Game innerGame = MakeInnerGame();
    std::deque<Snapshot> past;

public:
    SceneManager world{innerGame};
};

// With `play` it is a game. Without arguments, it checks that a second of rewinding undoes a second.
int main(int argc, char** argv) {
    Game game{"rewind"};
    game.AddScene<Rewinding>("rewinding");
    if (argc > 1) return Main(game, argc, argv);

    SceneManager manager{game};
    manager.LoadScene("rewinding");
    const SceneManager& world = manager.GetScene<Rewinding>().world;
    manager.Advance(3s);
    const std::uint64_t hash = world.Hash();
    manager.FeedAt(4s, Event::Press(Key::R));
    manager.Advance(2s);
    std::cout << "back at " << world.Now() / 1ms << " ms\n";
    return world.Hash() == hash ? 0 : 1;
}
