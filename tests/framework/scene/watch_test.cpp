// Members and services that no TACTUS_STATE lists.

#include <boost/test/unit_test.hpp>
#include <support/probe.hpp>
#include <support/refusal.hpp>

#include <tactus/tactus.hpp>

namespace tactus::test::watch {

struct Wallet {
    int gold = 0;
};

struct Cache {
    int hits = 0;
    TACTUS_SCRATCH(hits)
};

struct Bank : Service {
    bool isOpen = false;
    double gold = 0;
    TACTUS_STATE(Bank, Service, isOpen, gold)
};

struct Crate : GameObject {
    void Awake() override { label = "woken " + std::to_string(++wakings); }

    int wakings = 0, weight = 0, hidden = 0;
    std::string label;
    std::vector<int> spare;
    TACTUS_STATE(Crate, GameObject, weight)
    TACTUS_SCRATCH(spare)
};

struct Foe {
    double x = 0, health = 0;
};
BOOST_DESCRIBE_STRUCT(Foe, (), (x))

struct Duel : GameObject {
    std::pair<Foe, int> foe;
    TACTUS_STATE(Duel, GameObject, foe)
};

struct WatchRig : ProbeRig {
    WatchRig() {
        game.AddObject<Crate>("crate");
        game.AddObject<Duel>("duel");
        game.AddService<Bank>("bank");
        game.AddSaveFile("save");
        manager = SceneManager{game};
        manager.LoadScene("a");
    }

    void InStep(std::function<void(Probe&)> work) {
        a.fixedUpdate = std::move(work);
        manager.Step();
        a.fixedUpdate = nullptr;
    }
};

BOOST_FIXTURE_TEST_SUITE(watch, WatchRig)

BOOST_AUTO_TEST_CASE(only_a_change_after_awake_to_a_member_that_is_not_scratch_blocks_a_snapshot) {
    Handle<Crate> crate = Top().Spawn<Crate>();
    crate->spare.push_back(1);
    crate->weight = 3;
    manager.Restore(manager.Save());
    BOOST_TEST(crate->label == "woken 2");
    crate->hidden = 1;
    CHECK_REFUSED(
        manager.Save(),
        R"(class tactus::test::watch::Crate that is not declared has changed; it lies between "weight" and "spare")");
    crate->hidden = 0;
    BOOST_CHECK_NO_THROW(static_cast<void>(manager.Save()));
}

BOOST_AUTO_TEST_CASE(a_struct_in_a_pair_is_watched_member_by_member) {
    Handle<Duel> duel = Top().Spawn<Duel>();
    duel->foe = {{1, 0}, 2};
    BOOST_CHECK_NO_THROW(static_cast<void>(manager.Save()));
    duel->foe.first.health = 1;
    CHECK_REFUSED(static_cast<void>(manager.Save()), "foe.first.x");
}

BOOST_AUTO_TEST_CASE(a_restore_makes_anew_only_the_objects_that_have_changed) {
    Handle<Crate> changed = Top().Spawn<Crate>(), same = Top().Spawn<Crate>();
    const Snapshot snapshot = manager.Save();
    changed->hidden = 7;
    manager.Restore(snapshot);
    BOOST_TEST((changed->hidden == 0 && changed->wakings == 1));
    BOOST_TEST(same->wakings == 2);
}

BOOST_AUTO_TEST_CASE(a_plain_service_is_watched_and_a_restore_leaves_nothing_of_its_future) {
    InStep([](Probe& probe) {
        probe.Services().Instance<Wallet>();
        ++probe.Services().Instance<Cache>().hits;
    });
    const Snapshot snapshot = manager.Save();
    InStep([](Probe& probe) { probe.Services().Instance<Wallet>().gold = 1500; });
    CHECK_REFUSED(manager.Save(), "class tactus::test::watch::Wallet");
    manager.Restore(snapshot);
    BOOST_TEST(manager.Services().Instance<Wallet>().gold == 0);
}

BOOST_AUTO_TEST_CASE(the_padding_of_a_class_that_can_be_assigned_is_not_watched) {
    Bank& bank = manager.Services().Resolve<Bank>();
    std::memset(reinterpret_cast<char*>(&bank.isOpen) + 1, 0x5A, 7);
    BOOST_CHECK_NO_THROW(static_cast<void>(manager.Save()));
}

BOOST_AUTO_TEST_CASE(a_service_that_a_scene_installs_blocks_snapshots_unless_a_restore_can_make_it) {
    manager.Services().Replace(std::make_unique<Cache>());
    InStep([](Probe& probe) {
        probe.Services().Replace(std::make_unique<Bank>());
        probe.Services().Replace<ITimeService>(std::make_unique<NullTimeService>());
    });
    const Snapshot snapshot = manager.Save();
    InStep([](Probe& probe) { probe.Services().Replace(std::make_unique<Wallet>(Wallet{5})); });
    CHECK_REFUSED(manager.Save(), "watch::Wallet with Replace");
    manager.Restore(snapshot);
    BOOST_TEST((!manager.Services().Has<Wallet>() && manager.Services().Has<Cache>()));
}

BOOST_AUTO_TEST_CASE(a_save_is_current_and_is_stored_but_not_hashed) {
    SceneManager silent{game};
    silent.LoadScene("a");
    silent.Step();
    InStep([](Probe& probe) {
        probe.Emit("save", "a text too long to lie inside a string");
        const std::string_view first = probe.Asset("save");
        probe.Emit("save", "10");
        BOOST_TEST(first == "a text too long to lie inside a string");
    });
    BOOST_TEST(manager.Hash() == silent.Hash());
    manager.LoadScene("b");
    BOOST_TEST(Top().Asset("save") == "10");
    silent.Restore(Snapshot::FromBytes(manager.Save().ToBytes()));
    BOOST_TEST(silent.GetCurrentScene()->Asset("save") == "10");
    manager.Reset(0);
    BOOST_TEST(Top().Asset("save") == "");
}

BOOST_AUTO_TEST_CASE(an_earlier_edition_keeps_the_save_that_it_began_with) {
    const detail::EditionScope scope{detail::Edition::Second};
    a.start = [](Probe& probe) { probe.Emit("save", "10"); };
    SceneManager old{game};
    old.LoadScene("a");
    BOOST_TEST(old.GetCurrentScene()->Asset("save") == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::watch
