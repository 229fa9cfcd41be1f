
#include <deque>
#include <set>

#include <support/refusal.hpp>

#include <tactus/tactus.hpp>

namespace tactus::test::large {

struct Mixed {
    double weight = 0;
    float height = 0;
    std::int32_t team = -1;
};
BOOST_DESCRIBE_STRUCT(Mixed, (), (weight, height, team))

/// `Row` is a vector, whose elements are taken where they lie, or a deque, whose are written one by one.
template <template <class...> class Row>
struct Rows : Scene {
    void Start() override {}
    Row<Vector2d> points = Row<Vector2d>(1500);
    std::string between = "text";
    Row<float> floats = Row<float>(5000);
    Row<Mixed> mixed = Row<Mixed>(1500);
    Row<std::int32_t> counts = Row<std::int32_t>(3000, -1);
    TACTUS_STATE(Rows, Scene, points, between, floats, mixed, counts)
};

template <class SceneClass>
struct Alone {
    Alone() {
        game.AddScene<SceneClass>("scene");
        manager.LoadScene("scene");
    }
    SceneClass& Top() { return manager.GetScene<SceneClass>(); }
    Game game{"large"};
    SceneManager manager{game};
};

BOOST_AUTO_TEST_CASE(a_row_that_is_hashed_in_place_has_the_hash_of_its_elements) {
    Alone<Rows<std::vector>> inPlace;
    Alone<Rows<std::deque>> oneByOne;
    std::set<std::uint64_t> hashes;
    // At the start, at the edges of pieces, and in the last few.
    for (const std::size_t place : {0U, 512U, 513U, 1498U, 1499U}) {
        const auto spoil = [&](auto& scene, double nan) {
            scene.points[place].y() = scene.mixed[place].weight = nan;
            scene.floats[place + 3500] = scene.mixed[1499 - place].height = static_cast<float>(nan);
        };
        for (const double sign : {1.0, -1.0}) {
            spoil(inPlace.Top(), std::copysign(std::nan("7"), sign));
            spoil(oneByOne.Top(), std::nan(""));
            BOOST_TEST(inPlace.manager.Hash() == oneByOne.manager.Hash());
            BOOST_TEST(inPlace.manager.Save().Hash() == oneByOne.manager.Hash());
            hashes.insert(inPlace.manager.Hash());
        }
        spoil(inPlace.Top(), 0);
        spoil(oneByOne.Top(), 0);
    }
    BOOST_TEST(hashes.size() == 5U);
}

/// Claims a length that it has no memory for, so reading its elements would crash.
struct Boast {
    using value_type = double;
    [[nodiscard]] static std::size_t size() { return 256 * 1024 * 1024 / 8; }
    [[nodiscard]] static bool empty() { return false; }
    [[nodiscard]] double* data() const { return &only; }
    [[nodiscard]] double* begin() const { return &only; }
    [[nodiscard]] double* end() const { return &only; }
    static void clear() {}
    static void resize(std::size_t /*count*/) {}
    mutable double only = 0;
};
struct Boastful : Scene {
    void Start() override {}
    Boast row;
    TACTUS_STATE(Boastful, Scene, row)
};

BOOST_AUTO_TEST_CASE(a_row_past_the_limit_is_refused_before_it_is_read) {
    const Alone<Boastful> rig;
    CHECK_REFUSED(rig.manager.Hash(), "256 MiB");
    CHECK_REFUSED(rig.manager.Save(), "256 MiB");
}

struct alignas(128) Wide : GameObject {
    explicit Wide(bool throws = false) {
        if (throws) throw Error("not made");
    }
    int number = 0;
    TACTUS_STATE(Wide, GameObject, number)
};
struct SelfMade : GameObject {
    static void* operator new(std::size_t bytes) { return ++made, ::operator new(bytes); }
    static void operator delete(void* room) { --made, ::operator delete(room); }
    static inline int made = 0;
    TACTUS_STATE(SelfMade, GameObject)
};
struct Plain : Scene {
    void Start() override {}
    std::vector<double> heights = std::vector<double>(100);
    TACTUS_STATE(Plain, Scene, heights)
};

BOOST_AUTO_TEST_CASE(objects_of_a_class_lie_side_by_side_and_their_room_is_used_again) {
    Alone<Plain> rig;
    std::vector<Wide*> wides;
    std::uintptr_t last = 0;
    int neighbours = 0;
    for (int count = 0; count < 1000; ++count) {
        const auto address = reinterpret_cast<std::uintptr_t>(wides.emplace_back(rig.Top().Spawn<Wide>().Get()));
        rig.Top().Spawn<SelfMade>();
        BOOST_TEST_REQUIRE(address % 128 == 0U);
        neighbours += address == std::exchange(last, address) + sizeof(Wide) ? 1 : 0;
    }
    BOOST_TEST(neighbours > 950);
    BOOST_TEST(SelfMade::made == 1000);

    wides[500]->Destroy();
    CHECK_REFUSED(rig.Top().Spawn<Wide>(true), "not made");
    BOOST_TEST(rig.Top().Spawn<Wide>().Get() == wides[500]);
    rig.manager.LoadScene("scene");
    BOOST_TEST(SelfMade::made == 0);
}

BOOST_AUTO_TEST_CASE(another_manager_of_the_game_restores_into_the_nodes_that_it_has) {
    Alone<Plain> rig;
    rig.game.AddObject<Wide>("wide");
    Handle<Wide> wide = rig.Top().Spawn<Wide>();
    SceneManager other{rig.game};
    other.Restore(rig.manager.Save());
    const auto& scene = other.GetScene<Plain>();
    const double* const heights = scene.heights.data();
    const Wide* const copy = scene.Find<Wide>().Get();

    for (const bool spawns : {false, true}) {
        rig.Top().heights[3] = ++wide->number;
        if (spawns) rig.Top().Spawn<Wide>();
        other.Restore(rig.manager.Save());
        BOOST_TEST(other.Hash() == rig.manager.Hash());
        BOOST_TEST_REQUIRE(
            (other.GetCurrentScene() == &scene && scene.heights.data() == heights && scene.Find<Wide>().Get() == copy));
    }

    // Two games that were once copies are no longer taken for the same.
    Game first = rig.game, second = rig.game;
    first.AddScene<Plain>("more");
    second.AddScene<Rows<std::vector>>("more");
    SceneManager from{first}, into{second};
    from.LoadScene("more");
    BOOST_TEST(!into.Restore(from.Save()).empty());
}

}  // namespace tactus::test::large
