#include <filesystem>
#include <random>
#include <sstream>

#include <framework/saved_tasks/rig.hpp>
#include <session/net/room_rig.hpp>

#include <tactus/analysis/check.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>
#include <tactus/state/image.hpp>

namespace tactus::test::rewinding {

/// Always has an alarm and a sequence live. It counts its steps outside the state.
struct Lighthouse : Scene {
    explicit Lighthouse(int* stepsRun) : stepsRun(stepsRun) {}
    void Start() override {
        horn.Every(7s);
        sweep.Start();
    }
    void FixedUpdate() override { ++*stepsRun; }

    int* stepsRun;
    int blasts = 0;
    double beam = 0;
    Alarm<> horn{*this, [this] { ++blasts; }};
    Sequence sweep =
        Sequence{*this}.Play(Tween<double>{0, 1, 3s}, [this](double value) { beam = value; }).Wait(1300ms).Repeat();
    TACTUS_STATE(Lighthouse, Scene, blasts, beam, horn, sweep)
};

struct LighthouseRig {
    LighthouseRig() {
        game.SetRate(Clock::Gameplay, Hz(4));
        game.SetRate(Clock::UI, Hz(1));
        game.SetRate(Clock::Background, Hz(1));
        game.AddScene<Lighthouse>("lighthouse", &stepsRun);
    }

    int stepsRun = 0;
    Game game{"coast"};
};

/// Stands for a library's world, whose bytes have an address in them.
struct Foreign {
    std::uint64_t address = 0;
    std::uint64_t total = 0;
};
BOOST_DESCRIBE_STRUCT(Foreign, (), (address, total))

/// The same, but a restore loses its total.
struct Forgetful : Foreign {};

}  // namespace tactus::test::rewinding

template <>
struct tactus::StateAs<tactus::test::rewinding::Forgetful> {
    static std::uint64_t Save(const test::rewinding::Forgetful& world) { return world.address; }
    static void Load(test::rewinding::Forgetful& world, std::uint64_t address) { world.address = address; }
};

namespace tactus::test::rewinding {

template <class World, class Field = Unhashed<World>>
struct Hosting : Scene {
    void Start() override {}
    void FixedUpdate() override {
        worlds[1]->address = reinterpret_cast<std::uintptr_t>(this);
        shown = worlds[1]->total += 3;
    }

    std::vector<Field> worlds = std::vector<Field>(2);
    std::uint64_t shown = 0;
    TACTUS_STATE(Hosting, Scene, worlds, shown)
};

template <class SceneClass>
CheckReport CheckOf() {
    const auto folder =
        std::filesystem::temp_directory_path() / ("tactus-test-" + std::to_string(std::random_device{}()));
    std::filesystem::create_directory(folder);
    CheckReport report = Check(Staged<SceneClass>{}.game, "main", {.length = 3s, .runs = 1, .folder = folder});
    std::filesystem::remove_all(folder);
    return report;
}

BOOST_AUTO_TEST_SUITE(rewinding)

BOOST_FIXTURE_TEST_CASE(a_seek_to_the_end_of_ten_hours_runs_no_more_steps_than_one_to_the_first_minute, LighthouseRig,
                        *boost::unit_test::label("long")) {
    std::stringstream file;
    SceneManager manager{game};
    manager.LoadScene("lighthouse");
    Recorder recorder{manager, file};
    while (manager.Now() < 10h) manager.RunFrame(250ms);
    recorder.Finish();

    Player player{game, file};
    for (const auto instant : {35'999s, 59s}) {
        stepsRun = 0;
        BOOST_TEST(player.Seek(instant) == "");
        // Nine seconds from the last keyframe.
        BOOST_TEST(stepsRun == 36);
        BOOST_TEST(player.Manager().GetScene<Lighthouse>().blasts == instant / 7s);
    }
    BOOST_TEST((player.GetVerdict().kind == Verdict::Kind::Same));
}

BOOST_FIXTURE_TEST_CASE(a_client_joins_late_from_the_last_keyframe, LighthouseRig) {
    SceneManager manager{game};
    manager.LoadScene("lighthouse");
    Room room{manager, [] { return 0U; }, {.pacing = {.fps = Hz(4)}}};
    const auto pass = [&](std::chrono::nanoseconds until) {
        for (room.Advance(manager.Now()); manager.Now() < until;) room.Advance(manager.Now() + 250ms);
    };
    pass(1h + 1s);

    const auto up = std::make_shared<Pipe>(), down = std::make_shared<Pipe>();
    const Room::Id id = room.Connect(down, "late", manager.Now());
    Guest guest{game, up, 0s, {.predicts = false}};
    room.Receive(id, std::exchange(up->bytes, {}), manager.Now());
    pass(1h + 2s);
    stepsRun = 0;
    for (; !down->bytes.empty(); room.Drained(id)) guest.Receive(std::exchange(down->bytes, {}));
    while (guest.Advance(0s) == 0s) {
    }
    BOOST_TEST_REQUIRE(guest.Confirmed() != nullptr);
    BOOST_TEST(guest.Confirmed()->Hash() == manager.Hash());
    BOOST_TEST(stepsRun == 8);
}

BOOST_AUTO_TEST_CASE(an_unhashed_field_is_restored_and_is_neither_hashed_nor_compared) {
    Staged<Hosting<Foreign>> first, second;
    first.manager->Advance(1s);
    second.manager->Advance(1s);
    const std::uint64_t address = first.Top().worlds[1]->address;
    BOOST_TEST(address != second.Top().worlds[1]->address);
    BOOST_TEST(first.manager->Hash() == second.manager->Hash());
    BOOST_TEST(first.manager->Save().Hash() == second.manager->Hash());
    BOOST_TEST(Compare(detail::SimulationOf(*first.manager).snapshots.Capture(),
                       detail::SimulationOf(*second.manager).snapshots.Capture())
                   .empty());

    first.Move();
    BOOST_TEST(first.Top().worlds[1]->address == address);
    BOOST_TEST(first.Top().worlds[1]->total == 180U);
}

BOOST_AUTO_TEST_CASE(a_field_can_become_unhashed_and_back) {
    Staged<Hosting<Foreign>> unhashed;
    Staged<Hosting<Foreign, std::optional<Foreign>>> hashed;
    unhashed.manager->Advance(1s);
    BOOST_TEST(!hashed.manager->Restore(Snapshot::FromBytes(unhashed.manager->Save().ToBytes())).empty());
    hashed.manager->Advance(1s);
    hashed.Top().worlds[0].emplace();
    unhashed.manager->Restore(Snapshot::FromBytes(hashed.manager->Save().ToBytes()));
    BOOST_TEST(unhashed.Top().worlds[1]->total == 360U);
}

BOOST_AUTO_TEST_CASE(check_passes_an_unhashed_field_but_finds_by_its_effects_one_that_is_restored_wrongly) {
    const CheckReport sound = CheckOf<Hosting<Foreign>>();
    BOOST_TEST(sound.findings.empty(), sound);
    const CheckReport lossy = CheckOf<Hosting<Forgetful>>();
    BOOST_TEST(!lossy.Passed());
    BOOST_TEST(lossy.ToText().find("shown") != std::string::npos, lossy);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::rewinding
