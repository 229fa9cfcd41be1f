#pragma once

// Games of different kinds, each with a fault that only good play reaches.

#include <tactus/tactus.hpp>

namespace tactus::test::explore {

/// A platformer in which the player is an object. With the key, the far ledge behind the door breaks a rule.
struct Jumper : GameObject {
    bool isOnGround = true;
    Vector2d speed{0, 0};
    TACTUS_STATE(Jumper, GameObject, isOnGround, speed)
};

struct Ledges : Scene {
    static constexpr std::array<std::string_view, 10> rows{
        "#                                        #                             #",
        "#                                        #                             #",
        "#   k                                    #                          !  #",
        "# ####                                   #                        #### #",
        "#         ###                            #                 ###         #",
        "#               ###                      #           ###               #",
        "#                     ###                D                             #",
        "#                             #          D      ###                    #",
        "#                 @           #          D                             #",
        "#######   ###################################   ########################"};

    void Start() override {
        jumper = Spawn<Jumper>();
        jumper->transform.position = {18.5, 8.5, 0};
    }
    [[nodiscard]] static char At(const Vector3d& at) {
        return at.y() < 0 || at.y() >= 10 ? ' '
                                          : rows[static_cast<std::size_t>(at.y())][static_cast<std::size_t>(at.x())];
    }
    [[nodiscard]] bool IsFree(const Vector3d& at) const {
        return at.x() > 1 && at.x() < 71 && At(at) != '#' && (At(at) != 'D' || hasKey) &&
               (at.y() >= 0 || std::fabs(at.x() - 41.5) > 0.5);
    }
    void FixedUpdate() override {
        ++steps;
        Vector3d& at = jumper->transform.position;
        Vector2d& speed = jumper->speed;
        speed.x() = 8 * ((Input().Held(Key::Right) ? 1 : 0) - (Input().Held(Key::Left) ? 1 : 0));
        if (jumper->isOnGround && Input().Pressed(Key::Space)) speed.y() = -13;
        speed.y() += 32 * Dt();
        if (IsFree(at + Vector3d{speed.x() * Dt(), 0, 0})) at.x() += speed.x() * Dt();
        const bool isFree = IsFree(at + Vector3d{0, speed.y() * Dt(), 0});
        jumper->isOnGround = !isFree && speed.y() > 0;
        isFree ? void(at.y() += speed.y() * Dt()) : void(speed.y() = 0);
        hasKey = hasKey || At(at) == 'k';
        if (at.y() > 12) LoadScene<Ledges>();
        Always(At(at) != '!', "the far ledge holds");
    }

    Handle<Jumper> jumper;
    bool hasKey = false;
    int steps = 0;
    TACTUS_STATE(Ledges, Scene, jumper, hasKey, steps)
};

/// A maze whose tiles are state. Each key opens one door, and is used up.
struct Maze : Scene {
    static constexpr int width = 31;

    void Start() override {
        tiles =
            "###############################"
            "#   #   #       #             #"
            "# # # ### # ###D##### ####### #"
            "# #     # # # #     # # D #!  #"
            "# ### # # ### ##### # # # ### #"
            "#   # #   #         #   #   # #"
            "### ### ####### ########### ###"
            "# #   # #     # #             #"
            "# ### ### ### # ############# #"
            "#   #   #   # #       #       #"
            "# ##### ### # #######D# # #####"
            "#           #k k k#     #     #"
            "###############################";
    }
    void FixedUpdate() override {
        const Point step = Axis{}.Tapped(Input());
        const int index = (y + step.y) * width + x + step.x;
        char& tile = tiles[static_cast<std::size_t>(index)];
        if (step == Point{} || tile == '#' || (tile == 'D' && keys == 0)) return;
        Always(tile != '!', "the last room is safe");
        keys += tile == 'k' ? 1 : tile == 'D' ? -1 : 0;
        tile = ' ';
        x += step.x;
        y += step.y;
        ++moves;
    }

    std::string tiles;
    int x = 1, y = 1, keys = 0, moves = 0;
    TACTUS_STATE(Maze, Scene, tiles, x, y, keys, moves)
};

/// A puzzle in which boxes are pushed, with its logic in Update. It fails once every box is on a mark.
struct Boxes : Scene {
    static constexpr std::array<std::string_view, 6> rows{"########", "#  #   #", "#      #",
                                                          "#. ##  #", "#  .  .#", "########"};

    void Start() override {}
    static char At(Point at) { return rows[static_cast<std::size_t>(at.y)][static_cast<std::size_t>(at.x)]; }
    void Update() override {
        const Point step = Axis{}.Tapped(Input()), next = player + step;
        if (At(next) == '#') return;
        if (const auto box = std::ranges::find(boxes, next); box != boxes.end()) {
            if (At(next + step) == '#' || std::ranges::count(boxes, next + step) > 0) return;
            *box = next + step;
        }
        player = next;
        if (std::ranges::all_of(boxes, [](Point box) { return At(box) == '.'; }))
            throw std::out_of_range("there is no next level");
    }

    Point player{1, 1};
    std::vector<Point> boxes{{2, 2}, {5, 2}, {4, 4}};
    TACTUS_STATE(Boxes, Scene, player, boxes)
};

inline Game MakeGames() {
    Game game{"planted"};
    game.AddScene<Ledges>("ledges");
    game.AddScene<Maze>("maze");
    game.AddScene<Boxes>("boxes");
    game.AddObject<Jumper>("jumper");
    return game;
}

/// A level of the vault with a pit that is too deep to jump out of, unless it has a step.
inline std::string LevelWithPit(bool hasStep) {
    return std::string{
               "#                      #\n"
               "#                      #\n"
               "#                      #\n"
               "#                      #\n"
               "# @   k          D   X #\n"
               "#########   ############\n"
               "#########   ############\n"} +
           (hasStep ? "##########  ############\n" : "#########   ############\n") +
           "#########   ############\n"
           "#########   ############\n"
           "########################\n";
}

}  // namespace tactus::test::explore
