#include <cstring>

#include <bench/stage.hpp>

namespace bench {
namespace {

/// 56 bytes.
struct Entity {
    tactus::Vector3d position{1, 2, 3};
    tactus::Vector3d velocity{4, 5, 6};
    float health = 7;
    std::int32_t team = 8;
};
BOOST_DESCRIBE_STRUCT(Entity, (), (position, velocity, health, team))

struct Crowd : tactus::Scene {
    void Start() override {}
    std::vector<Entity> entities;
    TACTUS_STATE(Crowd, Scene, entities)
};

void CompareWithMemcpy(Table& table, int count) {
    Stage<Crowd> stage;
    std::vector<Entity>& entities = stage.Scene().entities;
    entities.resize(static_cast<std::size_t>(count));
    std::vector<char> copy(entities.size() * sizeof(Entity));
    const Work copying = Repeating([&] {
        std::memcpy(copy.data(), static_cast<const void*>(entities.data()), copy.size());
        benchmark::ClobberMemory();
    });
    tactus::Snapshot snapshot;
    const std::string what = " of " + Grouped(count) + " structs";
    table.Compare("Save" + what, AtMost(2), Repeating([&] { stage.manager.Save(snapshot); }), copying);
    table.Compare("Restore" + what, AtMost(2), Repeating([&] { stage.manager.Restore(snapshot); }), copying);
    table.Compare("Hash" + what, AtMost(4.5), Repeating([&] { benchmark::DoNotOptimize(stage.manager.Hash()); }),
                  copying);
}

void CompareRollback(Table& table, int count) {
    Stage<Empty> stage{[](tactus::Game& game) { game.AddObject<Mover>("mover"); }};
    for (int index = 0; index < count; ++index) stage.Scene().Spawn<Mover>();
    const tactus::Snapshot snapshot = stage.manager.Save();
    const Work frames = stage.Frames();
    table.Compare("restore, then 8 frames, of " + Grouped(count) + " objects", AtMost(1.5), Repeating([&] {
                      stage.manager.Restore(snapshot);
                      frames(8);
                  }),
                  Repeating([&] { frames(8); }));
}

/// Its fields fill it to the end.
struct Gapless : tactus::GameObject {
    Eigen::Vector4d velocity{1, 2, 3, 4};
    TACTUS_STATE(Gapless, GameObject, velocity)
};

struct WithConstants : Gapless {
    double gravity = 9.81, drag = 0.1;
    TACTUS_STATE(WithConstants, Gapless)
};

template <class Object>
Work Saving() {
    const auto stage = std::make_shared<Stage<Empty>>([](tactus::Game& game) { game.AddObject<Object>("object"); });
    for (int index = 0; index < 100'000; ++index) stage->Scene().template Spawn<Object>();
    return Repeating([stage, snapshot = std::make_shared<tactus::Snapshot>()] { stage->manager.Save(*snapshot); });
}

void State(Table& table) {
    table.Compare("Save of 100,000 objects with undeclared constants", AtMost(1.2), Saving<WithConstants>(),
                  Saving<Gapless>());
    for (const int count : {10'000, 100'000}) CompareWithMemcpy(table, count);
    for (const int count : {1000, 10'000}) CompareRollback(table, count);
}

const Group stateGroup("state", State);

}  // namespace
}  // namespace bench
