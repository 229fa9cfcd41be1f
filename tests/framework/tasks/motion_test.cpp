#include <cmath>

#include <support/refusal.hpp>

#include <tactus/tasks/motion.hpp>
#include <tactus/tasks/tween.hpp>

namespace tactus::test::motions {

using detail::FromBytes;
using detail::ToBytes;
using Move = Motion<double>;

std::vector<double> Steps(Move motion, Duration step, int count) {
    std::vector<double> values;
    for (; count > 0; --count) {
        motion.Advance(step);
        values.push_back(motion.Value());
    }
    return values;
}

/// Adds random moves and loops to a motion, and its value at each whole second to a list that is written out in full.
void Grow(Rng& rng, int depth, Motion<int>& motion, std::vector<int>& values) {
    for (int parts = rng.Int(1, 3); parts > 0; --parts) {
        const int seconds = rng.Int(1, 3);
        const int change = rng.Int(-5, 5);
        if (depth == 0 || rng.Chance(0.4)) {
            motion.By(change * seconds, seconds * 1s);
            for (int second = 0; second < seconds; ++second) values.push_back(values.back() + change);
            continue;
        }
        Motion<int> inner;
        std::vector<int> round{0};
        Grow(rng, depth - 1, inner, round);
        if (rng.Chance(0.5)) {
            inner.Yoyo();
            for (std::size_t index = round.size() - 1; index > 0; --index) round.push_back(round[index - 1]);
        }
        const int rounds = rng.Int(0, 3);
        motion.Then(inner.Repeat(rounds));
        for (int done = 0; done < rounds; ++done) {
            const int start = values.back();
            for (std::size_t index = 1; index < round.size(); ++index) values.push_back(start + round[index]);
        }
    }
}

/// Loads the value with each byte changed in turn. What loads must run, and the rest must be refused as damage.
template <class T>
void Damage(const T& value, auto use) {
    const std::string bytes = ToBytes(value);
    int refused = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        for (const int byte : {0x00, 0x01, 0x05, 0x7F, 0xFF}) {
            std::string damaged = bytes;
            damaged[index] = static_cast<char>(byte);
            try {
                T loaded = FromBytes<T>(damaged);
                for (const auto time : {0ns, 700'000'000ns, detail::limits::timelineEnd, detail::limits::timelineEnd}) {
                    loaded.Advance(time);
                    use(loaded);
                }
            } catch (const detail::FormatError&) {
                ++refused;
            }
        }
    }
    BOOST_TEST(refused > 0);
}

BOOST_AUTO_TEST_SUITE(motions)

BOOST_AUTO_TEST_CASE(left_over_time_carries_into_the_next_move) {
    Move motion = Move{0}.To(30, 30ms).To(60, 30ms);
    BOOST_TEST(Steps(motion, 20ms, 4) == (std::vector<double>{20, 40, 60, 60}));
    BOOST_TEST((motion.Advance(59ms) == 0ms && !motion.IsDone()));
    BOOST_TEST((motion.Advance(5ms) == 4ms && motion.IsDone()));
}

BOOST_AUTO_TEST_CASE(each_round_starts_where_the_last_ended) {
    BOOST_TEST(Steps(Move{}.By(8, 1s).Wait(0.5s).Repeat(2), 0.5s, 7) == (std::vector<double>{4, 8, 8, 12, 16, 16, 16}));
    BOOST_TEST(Steps(Move{2}.By(8, 1s).Repeat(), 0.5s, 4) == (std::vector<double>{6, 2, 6, 2}));
    BOOST_TEST(Steps(Move{}.To(8, 1s).To(4, 1s).Repeat(), 0.5s, 6) == (std::vector<double>{4, 8, 6, 4, 6, 8}));
    BOOST_TEST(Steps(Move{1}.Then(Move{5}.By(1, 1s).Repeat(0)), 0.5s, 1) == std::vector<double>{1});
}

BOOST_AUTO_TEST_CASE(a_yoyo_plays_its_easing_backwards) {
    BOOST_TEST(Steps(Move{4}.To(20, 1s, Ease::InQuad).Yoyo(), 0.5s, 5) == (std::vector<double>{8, 20, 8, 4, 4}));
}

BOOST_AUTO_TEST_CASE(the_changes_of_a_parallel_group_add_up_until_the_longest_ends) {
    const Move group = Move{}.By(2, 1s).With(Move{}.To(140, 2s));
    BOOST_TEST(Steps(Move{100}.Then(group).By(8, 1s), 0.5s, 6) == (std::vector<double>{111, 122, 132, 142, 146, 150}));
    using Path = Motion<Vector2d>;
    const Path zigzag = Path{}.By({4, 0}, 1s).Yoyo().Repeat().With(Path{}.By({0, 1}, 1s).Repeat());
    BOOST_TEST((zigzag.At(101.5s) == Vector2d{2, 101.5} && !zigzag.Length()));
}

BOOST_AUTO_TEST_CASE(any_number_of_rounds_is_skipped_at_once) {
    auto patrol = Motion<std::int64_t>{}.By(100, 2ns).By(-99, 2ns).Repeat();
    patrol.Advance(4'000'000'000'000'000'001ns);
    BOOST_TEST(patrol.Value() == 1'000'000'000'000'000'050);
    const auto turn = [](double angle) { return Quaterniond{Eigen::AngleAxisd{angle, Vector3d::UnitZ()}}; };
    BOOST_TEST(Motion<Quaterniond>{}.By(turn(1), 1s).Repeat().At(1'000'000.5s).angularDistance(turn(1'000'000.5)) <
               1e-8);
}

BOOST_AUTO_TEST_CASE(nested_loops_match_the_same_moves_written_out) {
    Rng rng{5};
    for (int trial = 0; trial < 100; ++trial) {
        Motion<int> motion;
        std::vector<int> expected{0};
        Grow(rng, 3, motion, expected);
        motion = FromBytes<Motion<int>>(ToBytes(motion));
        std::vector<int> values{motion.Value()};
        while (!motion.IsDone()) {
            motion.Advance(1s);
            values.push_back(motion.Value());
        }
        BOOST_TEST(values == expected);
    }
}

BOOST_AUTO_TEST_CASE(a_motion_that_makes_no_sense_is_refused_and_left_as_it_was) {
    Move endless = Move{1}.By(1, 1s).Repeat();
    const std::string before = ToBytes(endless);
    CHECK_REFUSED(endless.Wait(1s), "nothing can follow");
    CHECK_REFUSED(endless.Yoyo(), "for ever");
    CHECK_REFUSED(endless.With(Move{}.To(1, 1s)), "only one");
    BOOST_TEST(ToBytes(endless) == before);
    CHECK_REFUSED(Move{1}.Repeat(), "takes no time");
    CHECK_REFUSED(Move{}.Wait(1s).Repeat(-2), "-2 times");
    CHECK_REFUSED(Move{}.Wait(1h).Repeat(1LL << 40), "longer than the timeline");
    CHECK_REFUSED(Move{}.Wait(detail::limits::timelineEnd).Wait(1ns), "longer than the timeline");
    Move deep;
    for (std::size_t depth = 0; depth < detail::limits::motionDepth; ++depth) deep.Repeat(1);
    CHECK_REFUSED(deep.Repeat(1), "nest more than");
}

BOOST_AUTO_TEST_CASE(saved_values_carry_on_from_where_they_were) {
    using Values = std::tuple<Timer, Tween<double>, Move>;
    const Move zigzag = Move{}.By(1, 1s).Repeat().With(Move{}.To(50, 0.5s).Yoyo());
    Values values{Timer{1s}, {0, 100, 1s}, zigzag};
    std::apply([](auto&... value) { (value.Advance(600ms), ...); }, values);
    auto [timer, tween, motion] = FromBytes<Values>(ToBytes(values));
    BOOST_TEST(ToBytes(Values{timer, tween, motion}) == ToBytes(values));
    BOOST_TEST(tween.Value() == 60);
    tween.Advance(200ms);
    BOOST_TEST(tween.Value() == 80);
    BOOST_TEST((timer.Advance(380ms) == 0 && timer.Advance(20ms) == 1));
    motion.Advance(150ms);
    BOOST_TEST(motion.Value() == 25.75);
}

BOOST_AUTO_TEST_CASE(damaged_bytes_are_refused_or_harmless) {
    const Curve curve{{0, 0}, {0.5, 2}, {1, 1}};
    const auto read = [](const auto& value) { static_cast<void>(value.Value()); };
    Damage(Timer::Every(1ns, 9), [](const Timer& timer) { BOOST_TEST(timer.Progress() <= 1); });
    Damage(Tween<int>{0, 9, 1s, curve}, read);
    Damage(Motion<int>{1}.By(3, 1s, curve).Yoyo().Repeat(2).With(Motion<int>{}.By(1, 1ns).Repeat()), read);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::motions
