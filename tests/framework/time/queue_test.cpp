#include <map>

#include <boost/test/unit_test.hpp>

#include <tactus/math/rng.hpp>
#include <tactus/time/step_queue.hpp>

namespace tactus::test::queues {

using detail::UInt128;

BOOST_AUTO_TEST_CASE(the_step_queue_gives_the_least_key_as_it_grows_and_shrinks) {
    Rng rng{1};
    detail::StepQueue<20> queue;
    std::map<std::uint32_t, UInt128> keys;
    const auto least = [&] {
        UInt128 found = ~UInt128{0};
        for (const auto& [slot, key] : keys) found = std::min(found, key);
        return found;
    };
    const auto draw = [&](std::uint32_t slot) { return keys[slot] = UInt128{rng.Int(0U, 30U)} << 64U | slot; };

    for (int change = 0; change < 20'000; ++change) {
        const std::uint32_t slot = rng.Int(0U, 15U);
        if (rng.Chance(change / 100 % 2 == 0 ? 0.1 : 0.9)) {
            keys.erase(slot);
            queue.Remove(slot);
        } else {
            queue.Set(draw(slot));
        }
        BOOST_TEST_REQUIRE((queue.Least() == least()));
        if (keys.empty()) continue;
        queue.ReplaceLeast(draw(static_cast<std::uint32_t>(least())));
        BOOST_TEST_REQUIRE((queue.Least() == least()));
    }
}

}  // namespace tactus::test::queues
