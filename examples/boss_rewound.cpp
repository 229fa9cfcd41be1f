// The twin of boss_entrance.cpp, with a Sequence in place of the coroutine. So it can be saved at any moment: a replay
// seeks into the middle of the entrance, and a client can join there.

#include <tactus/main.hpp>
#include <tactus/scene/sequence.hpp>
#include <tactus/tactus.hpp>
using namespace tactus;

class Fight : public Scene {
    void Start() override { entrance.Start(); }

    void FixedUpdate() override {
        shipColumn += 30 * Dt() * Axis{}.Held(Input()).x;
        rain += 20 * Dt();
    }

    void Render(Canvas& canvas) const override {
        for (int column = 0; column < 80; column += 5) canvas.Text(column, (int(rain) + 7 * column) % 22, "|");
        canvas.Text(40, int(std::floor(bossRow)), "<[ BOSS ]>", Bold(), Align::Center);
        canvas.Text(int(shipColumn), 22, "A");
    }

    double bossRow = -1, shipColumn = 40, rain = 0;
    InputBlock block;  // what a coroutine keeps in a local is a field here
    Sequence entrance = Sequence{*this, Clock::UI}
                            .Wait(1s)
                            .Do([this] { block = BlockInput(); })
                            .Do([this] { Time().SetTimeScale(Clock::Gameplay, 0.3); })
                            .Play(Tween<double>{-1, 6, 2s, Ease::OutBack}, [this](double row) { bossRow = row; })
                            .Do([this] { Time().SetTimeScale(Clock::Gameplay, 1); })
                            .Do([this] { block = {}; });
    TACTUS_STATE(Fight, Scene, bossRow, shipColumn, rain, block, entrance)
};

int main(int argc, char** argv) {
    Game game{"boss"};
    game.AddScene<Fight>("fight");
    return Main(game, argc, argv);
}
