#include <algorithm>
#include <set>

#include <boost/test/unit_test.hpp>
#include <support/thing.hpp>

namespace tactus::test::finding {

struct Animal : GameObject {
    TACTUS_STATE(Animal, GameObject)
};
struct Cat : Animal {
    TACTUS_STATE(Cat, Animal)
};
struct Rock : GameObject {
    TACTUS_STATE(Rock, GameObject)
};

BOOST_AUTO_TEST_CASE(an_index_set_agrees_with_a_std_set) {
    Rng rng{1};
    detail::IndexSet bits;
    std::set<std::size_t> model;
    for (int round = 0; round < 3000; ++round) {
        const auto draw = [&] { return rng.Int(std::size_t{0}, std::size_t{1} << rng.Int(4, 25)); };
        const std::size_t index = draw();
        if (rng.Chance(0.5)) {
            bits.Insert(index);
            model.insert(index);
        } else if (const auto old = model.lower_bound(index); old != model.end()) {
            bits.Erase(*old);
            model.erase(old);
        }
        const std::size_t from = draw();
        const auto next = model.lower_bound(from);
        BOOST_TEST_REQUIRE(bits.From(from) == (next == model.end() ? detail::IndexSet::none : *next));
    }
}

BOOST_FIXTURE_TEST_CASE(find_all_agrees_with_a_walk_over_every_object, ThingRig) {
    game.AddObject<Animal>("animal");
    game.AddObject<Cat>("cat");
    game.AddObject<Rock>("rock");
    Rng rng{2};
    std::vector<Handle<GameObject>> all;
    Snapshot earlier = manager.Save();
    std::size_t spawnedThen = 0;
    for (int round = 0; round < 1500; ++round) {
        const int action = all.empty() ? 0 : rng.Int(0, 40);
        Handle<GameObject> picked = all.empty() ? Handle<GameObject>{} : all[rng.Int(std::size_t{0}, all.size() - 1)];
        if (action < 3) {
            all.emplace_back(Top().Spawn<Animal>());
        } else if (action < 8) {
            all.push_back(action < 6 ? Handle<GameObject>{Top().Spawn<Cat>()} : Top().Spawn<Rock>());
        } else if (action < 20) {
            picked.Destroy();
        } else if (action < 37 && picked) {
            picked->SetActive(!picked->IsActive());
        } else if (action == 40) {
            manager.Restore(earlier);
            all.resize(spawnedThen);
        } else {
            manager.Save(earlier);
            spawnedThen = all.size();
        }

        std::vector<std::uint64_t> walked, found;
        for (const Handle<GameObject>& one : all) {
            if (dynamic_cast<const Animal*>(one.Get()) != nullptr && one->IsActive()) walked.push_back(one.Id());
        }
        for (const Animal& animal : Top().FindAll<Animal>()) found.push_back(animal.Id());
        BOOST_TEST_REQUIRE(found == walked);
    }
}

}  // namespace tactus::test::finding
