// A platformer for one or two players: fetch the key, open the door, and bring everyone to the exit.

#include <fmt/format.h>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>
#include <scenes/vault/level.hpp>

namespace scenes::vault {

using namespace tactus;

namespace {

constexpr const char* firstLevel =
#include "vault/level.txt.inc"
    ;

// In tiles and seconds. A full jump rises a little over three tiles.
constexpr double runSpeed = 9, jumpSpeed = 17, gravity = 40, fastestFall = 25, enemySpeed = 2.5;
constexpr double halfWidth = 0.35, bodyHeight = 0.9;

struct Hero {
    /// Of the feet.
    Vector2d position, velocity;
    bool isHere = false;
    bool isOnGround = false;
    /// Runs after a life is lost. Meanwhile enemies do no harm.
    Timer shield{};
};
BOOST_DESCRIBE_STRUCT(Hero, (), (position, velocity, isHere, isOnGround, shield))

struct Enemy {
    Vector2d position;
    int heading = 1;
    bool isAlive = true;
};
BOOST_DESCRIBE_STRUCT(Enemy, (), (position, heading, isAlive))

struct Steering {
    int direction = 0;
    bool jumps = false;
};

struct Keys {
    Action left, right, jump;
};
const Keys arrowKeys{{"left", {Key::Left}}, {"right", {Key::Right}}, {"jump", {Key::Up, Key::Space}}};
const Keys letterKeys{{"left", {Key::A}}, {"right", {Key::D}}, {"jump", {Key::W}}};
const Keys eitherKeys{
    {"left", {Key::Left, Key::A}}, {"right", {Key::Right, Key::D}}, {"jump", {Key::Space, Key::Up, Key::W}}};

enum class Outcome : std::uint8_t { Playing, Won, Lost };
BOOST_DESCRIBE_ENUM(Outcome, Playing, Won, Lost)

int TileOf(double coordinate) { return static_cast<int>(std::floor(coordinate)); }
Vector2d FeetIn(Point tile) { return {tile.x + 0.5, tile.y + 1.0}; }
Point MiddleOf(const Vector2d& feet) { return {TileOf(feet.x()), TileOf(feet.y() - bodyHeight / 2)}; }

class Vault : public GameScene {
    void Awake() override {
        // The first level is not an asset of the game, since with one more asset no stored sweep could be resumed.
        level = HasAsset("vault") ? Level{Asset("vault"), AssetSource("vault")} : Level{firstLevel, "vault"};
    }

    void Start() override {
        const int players = Param("players", 1);
        if (players < 1 || players > 2) throw InputError("the parameter \"players\" must be 1 or 2");
        sharesKeyboard = players == 2;
        checkpoint = level.start;
        for (const Point place : level.enemies) enemies.push_back({FeetIn(place)});
        FollowPlayers();
    }

    /// A hero enters when their player comes, and is gone while they are away.
    void FollowPlayers() {
        for (int player = 1; Hero & hero : heroes) {
            const bool isHere = sharesKeyboard || std::ranges::count(Players(), player++, &PlayerInfo::number) > 0;
            if (isHere && !hero.isHere) Enter(hero);
            hero.isHere = isHere;
        }
    }

    void FixedUpdate() override {
        // With a friend on the line, no one player may stop the game for both.
        if (Players().size() < 2 && PauseOnEscape()) return;
        FollowPlayers();
        if (outcome != Outcome::Playing) {
            if (Input(anyPlayer).Pressed(Key::Enter)) LoadScene<Vault>({{"players", sharesKeyboard ? 2 : 1}});
            return;
        }

        for (Enemy& enemy : enemies) Patrol(enemy);
        bool areAllAtExit = heroes[0].isHere || heroes[1].isHere;
        for (int player = 1; Hero & hero : heroes) {
            const int own = player++;
            if (!hero.isHere) continue;
            Move(hero, SteeringOf(own));
            Touch(hero);
            Meet(hero);
            const Point tile = MiddleOf(hero.position);
            areAllAtExit = areAllAtExit && level.At(tile.x, tile.y) == 'X';
            Always(!Collides(hero.position), "a player is never inside a wall");
        }
        if (lives == 0) outcome = Outcome::Lost;
        if (lives > 0 && areAllAtExit) outcome = Outcome::Won;

        Always(lives >= 0, "lives are never negative");
        Always(hasKey || !isDoorOpen, "the door opens only for the key");
        Sometimes(hasKey, "the vault's key is found");
        Sometimes(isDoorOpen, "the vault's door is opened");
        Sometimes(outcome == Outcome::Won, "everyone escapes from the vault");
    }

    /// Two players at one keyboard take the arrows, and W, A and D. Otherwise either set serves, and the space bar.
    [[nodiscard]] Steering SteeringOf(int player) const {
        const Keys& keys = !sharesKeyboard ? eitherKeys : player == 1 ? arrowKeys : letterKeys;
        const InputReader input = Input(sharesKeyboard ? 1 : player);
        return {int{keys.right.Held(input)} - int{keys.left.Held(input)}, keys.jump.Pressed(input)};
    }

    [[nodiscard]] bool IsTaken(Point coin) const { return std::ranges::count(takenCoins, coin) > 0; }

    void Enter(Hero& hero) const { hero = {FeetIn(checkpoint), Vector2d::Zero(), true, true, Timer{1.5s}}; }

    [[nodiscard]] bool IsSolid(int x, int y) const {
        return level.At(x, y) == '#' || (level.At(x, y) == 'D' && !isDoorOpen);
    }

    [[nodiscard]] bool Collides(const Vector2d& feet) const {
        constexpr double skin = 1e-6;
        for (int y = TileOf(feet.y() - bodyHeight); y <= TileOf(feet.y() - skin); ++y) {
            if (IsSolid(TileOf(feet.x() - halfWidth), y) || IsSolid(TileOf(feet.x() + halfWidth), y)) return true;
        }
        return false;
    }

    void Move(Hero& hero, const Steering& steering) const {
        hero.shield.Advance(Elapsed());
        hero.velocity.x() = runSpeed * steering.direction;
        if (steering.jumps && hero.isOnGround) hero.velocity.y() = -jumpSpeed;
        hero.velocity.y() = std::min(hero.velocity.y() + gravity * Dt(), fastestFall);

        if (const Vector2d across = hero.position + Vector2d{hero.velocity.x() * Dt(), 0}; !Collides(across))
            hero.position = across;
        const Vector2d down = hero.position + Vector2d{0, hero.velocity.y() * Dt()};
        hero.isOnGround = Collides(down) && hero.velocity.y() > 0;
        if (!Collides(down)) {
            hero.position = down;
            return;
        }
        if (hero.isOnGround) hero.position.y() = std::floor(down.y());
        hero.velocity.y() = 0;
    }

    /// The key and the lives are shared, so one player can fetch what the other needs.
    void Touch(Hero& hero) {
        const Point tile = MiddleOf(hero.position);
        if (std::ranges::count(level.coins, tile) > 0 && !IsTaken(tile)) takenCoins.push_back(tile);
        if (level.At(tile.x, tile.y) == 'k') hasKey = true;
        if (level.At(tile.x, tile.y) == 'c') checkpoint = tile;
        if (hasKey && (level.At(tile.x - 1, tile.y) == 'D' || level.At(tile.x + 1, tile.y) == 'D')) isDoorOpen = true;
        if (tile.y > level.Height()) LoseLife(hero);
    }

    void Meet(Hero& hero) {
        for (Enemy& enemy : enemies) {
            const Vector2d apart = hero.position - enemy.position;
            if (!enemy.isAlive || std::fabs(apart.x()) > 0.8 || std::fabs(apart.y()) > bodyHeight) continue;
            if (hero.velocity.y() > 0 && apart.y() < 0) {
                enemy.isAlive = false;
                hero.velocity.y() = -0.6 * jumpSpeed;
            } else if (hero.shield.IsDone()) {
                return LoseLife(hero);
            }
        }
    }

    // Two players can be hit in one step.
    void LoseLife(Hero& hero) {
        lives = std::max(lives - 1, 0);
        Enter(hero);
    }

    /// An enemy turns at a wall, and at an edge.
    void Patrol(Enemy& enemy) const {
        if (!enemy.isAlive) return;
        const Point ahead = MiddleOf(enemy.position + Vector2d{0.5 * enemy.heading, 0});
        if (IsSolid(ahead.x, ahead.y) || !IsSolid(ahead.x, ahead.y + 1)) {
            enemy.heading = -enemy.heading;
        } else {
            enemy.position.x() += enemySpeed * enemy.heading * Dt();
        }
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(canvas, "Vault", Status(),
                                {{"←→", "run"},
                                 {"↑", "jump"},
                                 {sharesKeyboard ? "a d w" : "space", sharesKeyboard ? "player 2" : "jump"},
                                 {"esc", "pause"}});
        const Point origin = Origin({body.Width(), body.Height()}, sharesKeyboard ? 0 : canvas.Viewer());
        DrawTiles(body, origin);
        const auto draw = [&](const Vector2d& feet, std::string_view look, Color color) {
            body.Text(origin.x + TileOf(2 * feet.x() - 0.5), origin.y + MiddleOf(feet).y, look, Bold(color));
        };
        for (const Point coin : level.coins) {
            if (!IsTaken(coin)) draw(FeetIn(coin), "()", palette::gold);
        }
        for (const Enemy& enemy : enemies) {
            if (enemy.isAlive) draw(enemy.position, enemy.heading > 0 ? "M>" : "<M", palette::red);
        }
        for (int player = 1; const Hero& hero : heroes) {
            const Color color = !hero.shield.IsDone() ? palette::muted : player == 1 ? palette::cyan : palette::green;
            if (hero.isHere) draw(hero.position, player == 1 ? "P1" : "P2", color);
            if (hero.isHere && Players().size() > 1) {
                const Point head = origin + Point{TileOf(2 * hero.position.x()), MiddleOf(hero.position).y - 1};
                body.Text(head, player == canvas.Viewer() ? "you" : NameOf(player), color, Align::Center);
            }
            ++player;
        }
        if (outcome != Outcome::Playing) DrawEnding(body);
    }

    void DrawEnding(Canvas& body) const {
        const bool hasWon = outcome == Outcome::Won;
        body.Fade(body.Bounds(), palette::night, 0.6);
        DrawBanner(body, body.Width() / 2, body.Height() / 2 - 3, hasWon ? "ESCAPED" : "GAME OVER",
                   hasWon ? palette::green : palette::orange, hasWon ? palette::cyan : palette::red);
        body.Text(body.Width() / 2, body.Height() / 2 + 1, "enter to play again", palette::muted, Align::Center);
    }

    [[nodiscard]] std::string Status() const {
        std::string hearts;
        for (int life = 0; life < lives; ++life) hearts += "♥ ";
        return fmt::format("{}{}  coins {} of {}", hasKey && !isDoorOpen ? "key  " : "", hearts,
                           std::ranges::count_if(level.coins, [&](Point coin) { return IsTaken(coin); }),
                           level.coins.size());
    }

    [[nodiscard]] std::string NameOf(int player) const {
        const auto here = std::ranges::find(Players(), player, &PlayerInfo::number);
        return here != Players().end() ? here->name : "";
    }

    /// Where the level's top left corner lies on the screen. A tile is two columns wide. A player's view follows their
    /// own hero. Any other follows the middle of the two, and the first once they are too far apart.
    [[nodiscard]] Point Origin(Size screen, int viewer) const {
        Vector2d focus = heroes[viewer == 2 || !heroes[0].isHere ? 1 : 0].position;
        const bool followsBoth = viewer != 1 && viewer != 2 && heroes[1].isHere;
        if (followsBoth && 2 * std::fabs(heroes[1].position.x() - focus.x()) < screen.width - 8)
            focus = (focus + heroes[1].position) / 2;
        const auto follow = [](int wanted, int levelSide, int side) {
            return levelSide <= side ? (side - levelSide) / 2 : -std::clamp(wanted - side / 2, 0, levelSide - side);
        };
        return {follow(TileOf(2 * focus.x()), 2 * level.width, screen.width),
                follow(TileOf(focus.y()), level.Height(), screen.height)};
    }

    void DrawTiles(Canvas& body, Point origin) const {
        for (int y = std::max(-origin.y, 0); y < std::min(level.Height(), body.Height() - origin.y); ++y) {
            for (int x = std::max(-origin.x / 2, 0); x < level.width && 2 * x + origin.x < body.Width(); ++x) {
                const auto [look, style] = LookOf(x, y);
                body.Text(origin.x + 2 * x, origin.y + y, look, style);
            }
        }
    }

    [[nodiscard]] std::pair<std::string_view, Style> LookOf(int x, int y) const {
        switch (level.At(x, y)) {
            case '#':
                return level.At(x, y - 1) == '#' ? std::pair{"▒▒", palette::faint} : std::pair{"▓▓", palette::muted};
            case 'D': return isDoorOpen ? std::pair{"╎╎", palette::faint} : std::pair{"║║", palette::orange};
            case 'k': return {hasKey ? "" : "o╖", Bold(palette::orange)};
            case 'c': return {"|>", checkpoint == Point{x, y} ? palette::green : palette::muted};
            case 'X': return {"[]", Bold(palette::violet)};
            default: return {};
        }
    }

    Level level;

    Outcome outcome = Outcome::Playing;
    std::array<Hero, 2> heroes;
    std::vector<Enemy> enemies;
    /// Not those that are left, so that a level which is edited under --reload shows its new coins.
    std::vector<Point> takenCoins;
    Point checkpoint;
    int lives = 5;
    bool hasKey = false, isDoorOpen = false, sharesKeyboard = false;
    TACTUS_STATE(Vault, GameScene, outcome, heroes, enemies, takenCoins, checkpoint, lives, hasKey, isDoorOpen,
                 sharesKeyboard)
};

}  // namespace
}  // namespace scenes::vault

void scenes::AddVault(tactus::Game& game) {
    game.AddScene<vault::Vault>("vault");
    game.DescribeScene("vault", "Fetch the key, open the door and escape, alone or with a friend", "Vault");
    game.SetPlayers(1, 2, {"vault"});
    for (const char* goal :
         {"the vault's key is found", "the vault's door is opened", "everyone escapes from the vault"})
        game.AddGoal(goal, {"vault"});
}
