// Box2D inside a scene: crates fall, and space throws them up.
//
// A b2World has caches that it cannot save: its contacts, their impulses, and a tree whose shape follows its history. A
// world that was rebuilt after a restore would lack them, and go another way. So no world outlives a step: each is
// built from the declared crates, stepped once, and read back.

#include <numbers>

#include <box2d/box2d.h>

#include <tactus/main.hpp>
#include <tactus/scene/alarm.hpp>
#include <tactus/tactus.hpp>
using namespace tactus;

struct Crate {
    Eigen::Vector2f position, velocity;
    float angle = 0, spin = 0;
};
BOOST_DESCRIBE_STRUCT(Crate, (), (position, velocity, angle, spin))

class Yard : public Scene {
    static constexpr float width = 20, half = 0.75F;

    void Start() override { drop.Every(400ms, 24); }

    void Drop() {
        const auto x = float(width * (0.3 + 0.4 * Random().Real()));
        crates.push_back({.position = {x, 13}, .velocity = {0, 0}, .angle = float(Random().Real())});
    }

    void FixedUpdate() override {
        b2World world{{0, -9.81F}};
        AddWalls(world);
        std::vector<b2Body*> bodies;
        bodies.reserve(crates.size());
        for (Crate& crate : crates) {
            if (Input().Pressed(Key::Space)) crate.velocity.y() += float(4 + 6 * Random().Real());
            bodies.push_back(AddCrate(world, crate));
        }
        // With no impulses from the last step to start from, a stack needs more iterations than the usual 8 and 3.
        world.Step(float(Dt()), 30, 10);
        for (std::size_t index = 0; index < crates.size(); ++index) {
            const b2Body& body = *bodies[index];
            crates[index] = {{body.GetPosition().x, body.GetPosition().y},
                             {body.GetLinearVelocity().x, body.GetLinearVelocity().y},
                             body.GetAngle(),
                             body.GetAngularVelocity()};
        }
    }

    static void AddWalls(b2World& world) {
        const b2BodyDef still;
        b2Body* const walls = world.CreateBody(&still);
        const auto add = [&](b2Vec2 from, b2Vec2 to) {
            b2EdgeShape edge;
            edge.SetTwoSided(from, to);
            walls->CreateFixture(&edge, 0);
        };
        add({0, 0}, {width, 0});
        add({0, 0}, {0, 1000});
        add({width, 0}, {width, 1000});
    }

    static b2Body* AddCrate(b2World& world, const Crate& crate) {
        b2BodyDef definition;
        definition.type = b2_dynamicBody;
        definition.position = {crate.position.x(), crate.position.y()};
        definition.linearVelocity = {crate.velocity.x(), crate.velocity.y()};
        definition.angle = crate.angle;
        definition.angularVelocity = crate.spin;
        b2PolygonShape box;
        box.SetAsBox(half, half);
        b2Body* const body = world.CreateBody(&definition);
        body->CreateFixture(&box, 1);
        return body;
    }

    void Render(Canvas& canvas) const override {
        Pixels pixels{canvas};
        const double scale = std::min(float(pixels.Width()) / width, float(pixels.Height()) / 12);
        for (const Crate& crate : crates) {
            const auto corner = [&](int number) -> Point {
                const double angle = crate.angle + (number + 0.5) * std::numbers::pi / 2;
                const Vector2d at =
                    crate.position.cast<double>() + half * std::numbers::sqrt2 * Vector2d{Cos(angle), Sin(angle)};
                return {int(at.x() * scale), pixels.Height() - 1 - int(at.y() * scale)};
            };
            for (int side = 0; side < 4; ++side) pixels.Line(corner(side), corner(side + 1), Color{0xffc857});
        }
        canvas.Text(1, 0, std::to_string(crates.size()) + " crates; space throws them");
    }

    std::vector<Crate> crates;
    Alarm<> drop{*this, [this] { Drop(); }};
    TACTUS_STATE(Yard, Scene, crates, drop)
};

int main(int argc, char** argv) {
    Game game{"crates"};
    game.AllowLibm();  // Box2D calls sinf and cosf, so this replays only on a like system
    game.AddScene<Yard>("yard");
    return Main(game, argc, argv);
}
