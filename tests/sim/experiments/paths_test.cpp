#include <support/command_rig.hpp>

#include <tactus/replay/tracer.hpp>
#include <tactus/scene/field_path.hpp>
#include <tactus/state/eigen.hpp>
#include <tactus/tactus.hpp>

namespace tactus::test::paths {

struct Wallet : Service {
    int gold = 5;
    TACTUS_STATE(Wallet, Service, gold)
};

struct Bullet : GameObject {
    explicit Bullet(int health = 0) : health(health) {}
    void FixedUpdate() override { transform.position.x() += health; }

    int health;
    TACTUS_STATE(Bullet, GameObject, health)
};

struct Body {
    double mass = 0;
};
BOOST_DESCRIBE_STRUCT(Body, (), (mass))

struct Range : Scene {
    void Start() override {
        Spawn<Bullet>(3);
        Spawn<Bullet>(4);
        fast = Time().AddClock("fast", Hz(100));
        divisor = Param("divisor", 1.0);
    }
    void OnStep(Clock clock) override { fastSteps += clock == fast ? 1 : 0; }
    void FixedUpdate() override {
        ++Services().Resolve<Wallet>().gold;
        if (Time().Ticks(Clock::Gameplay) == 7) bodies[1].mass = (divisor - divisor) / divisor;
    }
    void Awake() override { static_cast<void>(Services().Resolve<Wallet>()); }

    std::vector<Body> bodies{{1}, {2}}, spares;
    Clock fast;
    int fastSteps = 0;
    double divisor = 1;
    TACTUS_STATE(Range, Scene, bodies, spares, fast, fastSteps, divisor)
};

struct Hiding : Scene {
    void Start() override { Spawn<Bullet>(3); }

    std::vector<int> objects{7, 8};
    TACTUS_STATE(Hiding, Scene, objects)
};

/// Counts how often it is read.
struct Metered {
    int number = 0;
    mutable int reads = 0;
};

}  // namespace tactus::test::paths

template <>
struct tactus::StateAs<tactus::test::paths::Metered> {
    static int Save(const test::paths::Metered& metered) { return ++metered.reads, metered.number; }
    static void Load(test::paths::Metered& metered, int number) { metered.number = number; }
};

namespace tactus::test::paths {

struct Gauge {
    Metered wanted, beside;
    std::map<std::string, int> tags{{"a", 7}};
};
BOOST_DESCRIBE_STRUCT(Gauge, (), (wanted, beside, tags))

struct Dial : GameObject {
    Gauge gauge{{4}, {5}};
    TACTUS_STATE(Dial, GameObject, gauge)
};

struct Board : Scene {
    void Start() override { dials = {Spawn<Dial>(), Spawn<Dial>()}; }
    [[nodiscard]] int Twice() const { return 2 * gauges[1].wanted.number; }
    std::vector<Gauge> gauges{{{0}, {}}, {{10}, {}}, {{20}, {}}};
    Eigen::VectorXd levels = Eigen::VectorXd::LinSpaced(9, 0, 8);
    std::vector<Handle<Dial>> dials;
    TACTUS_STATE(Board, Scene, gauges, levels, dials, Twice())
};

struct RangeRig : CommandRig {
    RangeRig() : CommandRig(Game{"range"}) {
        game.AddScene<Range>("range");
        game.AddScene<Hiding>("hiding");
        game.AddScene<Board>("board");
        game.AddObject<Bullet>("bullet");
        game.AddObject<Dial>("dial");
        game.AddService<Wallet>("wallet");
    }
};

BOOST_FIXTURE_TEST_SUITE(paths, RangeRig)

BOOST_AUTO_TEST_CASE(a_trace_reaches_elements_objects_and_services) {
    Prepare(
        "run range --for 50ms --trace t.csv --trace-every 50ms --fields "
        "bodies[*].mass,objects.bullet[*].transform.position.x,objects[2].health,services.wallet.gold");
    BOOST_TEST(Load("t.csv") ==
               "time_s,bodies[0].mass,bodies[1].mass,objects.bullet[0].transform.position.x,"
               "objects.bullet[1].transform.position.x,objects[2].health,services.wallet.gold\n"
               "0,1,2,0,0,4,5\n0.05,1,2,9,12,4,8\n");

    Prepare("run hiding --for 0s --trace t.csv --fields objects[1]");
    BOOST_TEST(Load("t.csv").starts_with("time_s,objects[1]\n0,8\n"));
}

BOOST_AUTO_TEST_CASE(reading_a_path_touches_only_what_it_names) {
    SceneManager manager{game};
    manager.LoadScene("board");
    auto& board = manager.GetScene<Board>();
    const auto read = [&](const std::vector<std::string>& paths) {
        std::string text;
        for (const std::string& path : paths)
            text += ToText(detail::FieldPath{path}.Read(manager).value_or("nothing")) + ';';
        return text;
    };
    BOOST_TEST(read({"gauges[1].wanted", "gauges[2].tags.a", "levels[7]", "gauges[3]"}) == "10;7;7;\"nothing\";");
    BOOST_TEST(read({"gauges[*].wanted", "objects.dial[1].gauge.wanted"}) == "[0, 10, 20];4;");
    BOOST_TEST(board.gauges[0].wanted.reads == 1);
    BOOST_TEST(board.gauges[1].wanted.reads == 2);
    BOOST_TEST(board.dials[0]->gauge.wanted.reads == 0);
    BOOST_TEST(board.dials[1]->gauge.wanted.reads == 1);
    BOOST_TEST(board.dials[1]->gauge.beside.reads + board.gauges[1].beside.reads == 0);

    BOOST_TEST(read({"gauges[2].beside", "gauges[*].wanted", "Twice()"}) == "0;[0, 10, 20];20;");
    BOOST_TEST(read({"objects[2][*]"}).starts_with("[2, {position: "));
    BOOST_TEST(read({"objects[2].gauge.beside", "objects[2].id", "objects.dial[*].id"}) == "5;2;[1, 2];");
}

BOOST_AUTO_TEST_CASE(a_wrong_path_names_the_nearest_right_ones) {
    const auto trace = [&](const std::string& path) { return Do("run range --for 1s --trace t.csv --fields " + path); };
    BOOST_TEST(trace("objects.bulet[*].health").Is(2, "objects.bullet"));
    BOOST_TEST(trace("objects.bullet[*].helth").Is(2, "objects.bullet[0].health"));
    BOOST_TEST(trace("services.wallet.gld").Is(2, "services.wallet.gold"));
    BOOST_TEST(trace("objects[9].health").Is(2, "objects[9].health"));
    BOOST_TEST(trace("objects[").Is(2, "objects["));
}

BOOST_AUTO_TEST_CASE(a_wrong_path_is_refused_while_its_list_is_empty_and_by_a_sweep) {
    for (const std::string command : {"run range --for 0s --trace t.csv", "sweep range --for 0s --restart -o s.csv"}) {
        const auto with = [&](const std::string& path) { return Do(command + " --fields " + path); };
        BOOST_TEST(with("bodies[*].mas").Is(2, "].mass"));
        BOOST_TEST(with("spares[*].mas").Is(2, R"(did you mean "spares[*].mass")"));
        BOOST_TEST(with("spares[*].mass.x").Is(2, "spares[*].mass"));
        BOOST_TEST(with("objects.dial[*].gauge.besid").Is(2, R"(did you mean "objects.dial[*].gauge.beside")"));
        BOOST_TEST(with("objects.dial[*].transform.position.w").Is(2, "position.z"));
        Prepare(command + " --fields spares[*].mass,objects.dial[*].id,objects.dial[*].gauge.tags.b," +
                "objects.dial[*].transform.position.z");
    }
    BOOST_TEST(Do("sweep range --for 0s --restart -o s.csv --fields spares[2].mas").Is(2, "spares[2].mass"));
}

BOOST_AUTO_TEST_CASE(a_sweep_refuses_a_path_that_nothing_could_ever_have) {
    const auto sweep = [&](const std::string& path) {
        return Do("sweep range --for 0s --restart -o s.csv --fields " + path);
    };
    BOOST_TEST(sweep("objects[2].helth").Is(2, R"(did you mean "objects[2].health")"));
    for (const std::string path : {"objects[", "bodies[01].mass", "objects[9].helth", "objects.bullet.health"})
        BOOST_TEST(sweep(path).Is(2, "unknown field \"" + path));
    BOOST_TEST(!std::filesystem::exists("s.csv"));
    BOOST_TEST(sweep("objects[9].health,objects[9].gauge.wanted").Is(0, "1 run, 0 failed"));
}

BOOST_AUTO_TEST_CASE(a_trace_has_columns_for_the_fields_of_a_later_scene) {
    Prepare("run hiding --for 0s --trace t.csv --fields bodies,fastSteps,objects[0]");
    BOOST_TEST(Load("t.csv") == "time_s,objects[0],bodies[0].mass,bodies[1].mass,fastSteps\n0,7,,,\n");
}

BOOST_AUTO_TEST_CASE(inspect_takes_paths_and_all_adds_objects_and_services) {
    Prepare("run range --for 1s --record r.tactus");
    BOOST_TEST(Do("inspect r.tactus --at 0.5s --json --fields objects.bullet[*].health,services.wallet.gold")
                   .Is(0, R"("state":{"objects.bullet[*].health":[3,4],"services.wallet.gold":35})"));
    const Answer all = Do("inspect r.tactus --at 0.5s --json --all");
    BOOST_TEST(all.Is(0, R"("objects":{"bullet":[{"id":1,"transform":{"position":[90)"));
    BOOST_TEST(all.Is(0, R"("services":{"wallet":{"gold":35}})"));
    BOOST_TEST(!Do("run range --for 1s --json").Is(0, "wallet"));
}

BOOST_AUTO_TEST_CASE(a_sweep_varies_a_rate_takes_paths_and_traces_each_run) {
    const std::string sweep = "sweep range --for 1s -o s.csv --fields fastSteps,objects.bullet[*].health ";
    Prepare(sweep + "--vary-rate fast=25,50 --trace-dir traces --trace-every 0.5s");
    const std::string rows = Load("s.csv");
    BOOST_TEST(rows.starts_with("run,seed,fast_hz,scene,"), rows);
    BOOST_TEST(rows.find(",25,\"[3, 4]\",") != std::string::npos, rows);
    BOOST_TEST(rows.find(",50,\"[3, 4]\",") != std::string::npos, rows);
    BOOST_TEST(Load("traces/run-2.csv").ends_with("\n0,0,3,4\n0.5,25,3,4\n1,50,3,4\n"));

    BOOST_TEST(Do(sweep + "--restart --vary-rate fsat=25,50").Is(2, "fast"));
    BOOST_TEST(Do(sweep + "--restart --vary-rate fast=25,0").Is(2, "--vary-rate fast"));
    BOOST_TEST(Do(sweep + "--restart --vary-rate fast=25 --rate fast=30").Is(2, "both"));
}

BOOST_AUTO_TEST_CASE(a_run_that_ends_in_nan_is_counted_or_fails_and_check_names_the_field) {
    for (const std::string path : {"bodies[1].mass", "bodies"}) {
        const std::string sweep = "sweep range --for 1s -o s.csv --restart --vary divisor=0,1,2 --fields " + path;
        BOOST_TEST(Do(sweep).Is(0, "3 runs, 0 failed, 1 ended with a field that is not finite"));
        BOOST_TEST(Do(sweep + " --fail-on-nan").Is(1, "3 runs, 1 failed\n  run 1, seed 0: the field " + path));
    }
    const Answer warned = Do("check range --for 1s --runs 1 --set divisor=0");
    BOOST_TEST(warned.Is(0, "scene \"range\": bodies[1].mass"));
    BOOST_TEST(warned.Is(0, "tick 7"));
    // A frame then has 15 steps.
    BOOST_TEST(Do("check range --for 1s --runs 1 --set divisor=0 --fps 4").Is(0, "tick 7"));
    BOOST_TEST(!Do("check range --for 1s --runs 1").Is(0, "NaN"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::paths
