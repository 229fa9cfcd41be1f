#include <future>
#include <numeric>

#include <support/refusal.hpp>

#include <tactus/core/text.hpp>
#include <tactus/math/rng.hpp>
#include <tactus/sweep/file.hpp>
#include <tactus/sweep/plan.hpp>
#include <tactus/sweep/sweep.hpp>

using namespace tactus;
using namespace tactus::detail;

BOOST_AUTO_TEST_SUITE(plan)

BOOST_AUTO_TEST_CASE(the_seed_changes_fastest_and_the_first_axis_slowest) {
    const SweepPlan plan{ParseSeeds("7, 1..2"), {{"a", {"x", "y"}}, {"b", {"1", "2"}}}};
    std::string order;
    for (std::uint64_t run = 1; run <= plan.Runs(); ++run) {
        order += Join(plan.ValuesOf(run), "") + std::to_string(plan.SeedOf(run)) + ' ';
    }
    BOOST_TEST(order == "x17 x11 x12 x27 x21 x22 y17 y11 y12 y27 y21 y22 ");
    BOOST_TEST(SweepPlan(ParseSeeds("18446744073709551614..18446744073709551615"), {}).SeedOf(2) == ~std::uint64_t{0});
}

BOOST_AUTO_TEST_CASE(ranges_of_values_are_exact) {
    for (const auto& [text, values] : {std::pair{"0..0.3:0.1", "0|0.1|0.2|0.3"},
                                       {"-1..1, 10", "-1|0|1|10"},
                                       {"-0.5..0.6:0.5", "-0.5|0|0.5"},
                                       {"100..100", "100"},
                                       {R"(../map,"1..2","a,b","")", "../map|1..2|a,b|"}}) {
        BOOST_TEST(Join(ParseAxisValues(text), "|") == values);
    }
}

BOOST_AUTO_TEST_CASE(bad_plans_are_refused_with_the_cause) {
    for (const char* text : {"5..1", "1-5", "-1", "1..", "1...5", "x"})
        CHECK_BAD_INPUT(ParseSeeds(text), "rising range");
    CHECK_BAD_INPUT(ParseSeeds("1..5,3"), "seed 3 is given twice");
    CHECK_BAD_INPUT(ParseSeeds("1..10,000"), "thousands separators");
    CHECK_BAD_INPUT(ParseSeeds(""), "no seed");
    for (const char* text : {"2..1", "0..1:0", "0..1:-1", "1..", "1...3", "1:2..3"}) {
        CHECK_BAD_INPUT(ParseAxisValues(text), "rising range");
    }
    CHECK_BAD_INPUT(ParseAxisValues("0..0.5"), "needs a step");
    CHECK_BAD_INPUT(ParseAxisValues("0,5,1,5"), "decimals with a point");
    CHECK_BAD_INPUT(ParseAxisValues("0..1000000"), "at most 1000000 values");
    CHECK_BAD_INPUT(SweepPlan(ParseSeeds("0..18446744073709551615"), {}), "at most 1000000000000 runs");
    CHECK_BAD_INPUT(SweepPlan(ParseSeeds("1..1000000000000"), {{"a", {"1", "2"}}}), "at most 1000000000000 runs");
    for (const char* text : {"0/4", "5/4", "4", "1/0", "a/b"}) CHECK_BAD_INPUT(ParseShard(text), "count from 1");
    CHECK_BAD_INPUT(ParseShard("1/1001"), "at most 1000 shards");
}

BOOST_AUTO_TEST_CASE(a_summary_has_the_moments_and_the_bins_of_its_numbers) {
    ColumnSummary column{"n"};
    for (int number = 99; number >= 0; --number) column.Add(std::to_string(number));
    column.Add("nan");
    column.Add("");
    const Value value = column.ToValue();
    BOOST_TEST(ToText(*value.Find("count")) == "100");
    BOOST_TEST(ToText(*value.Find("mean")) == "49.5");
    BOOST_TEST(column.ToText(false).starts_with("n: 100 values, min 0, mean 49.5"));
    // The sample variance of 0 to n - 1 is n (n + 1) / 12.
    BOOST_TEST(std::get<double>(value.Find("sd")->scalar) == std::sqrt(100.0 * 101 / 12),
               boost::test_tools::tolerance(1e-12));
    const std::vector<Value>& bars = value.Find("histogram")->items;
    BOOST_TEST_REQUIRE(bars.size() == 14U);
    BOOST_TEST(ToText(bars[0]) == R"({label: "0 to 8", count: 8})");
    BOOST_TEST(ToText(bars[12]) == R"({label: "96 to 104", count: 4})");
    BOOST_TEST(ToText(bars[13]) == R"({label: "other", count: 1})");
}

BOOST_AUTO_TEST_CASE(a_histogram_loses_no_number_at_any_scale) {
    Rng rng{1};
    for (const auto& [middle, spread] :
         {std::pair{0.0, 1e-320}, {0.0, 1.7e308}, {1.0, 1e-14}, {-1e15, 100.0}, {0.0, 1.0}}) {
        ColumnSummary column{"x"};
        for (int count = 0; count < 200; ++count) column.Add(ToText(middle + spread * rng.Real(-1, 1)));
        const Value value = column.ToValue();
        std::uint64_t total = 0;
        for (const Value& bar : value.Find("histogram")->items)
            total += std::get<std::uint64_t>(bar.Find("count")->scalar);
        BOOST_TEST(total == 200U);
        BOOST_TEST(value.Find("histogram")->items.size() >= ColumnSummary::mostBars / 2);
        BOOST_TEST(value.Find("histogram")->items.size() <= ColumnSummary::mostBars);
    }
}

BOOST_AUTO_TEST_CASE(rows_come_in_order_and_few_wait_for_a_slow_one) {
    constexpr std::uint64_t mostWaiting = 8192;
    std::atomic<bool> stop = false;
    std::atomic<std::uint64_t> begun = 0;
    std::promise<void> full;
    std::uint64_t begunMeanwhile = 0;
    std::vector<std::uint64_t> taken;
    const auto make = [&](std::uint64_t row) {
        if (++begun == mostWaiting) full.set_value();
        if (row == 5) {
            full.get_future().wait();
            std::this_thread::sleep_for(std::chrono::milliseconds{20});
            begunMeanwhile = begun;
        }
        return SweepRow{.run = row};
    };
    const auto take = [&](const std::vector<SweepRow>& rows) {
        for (const SweepRow& row : rows) taken.push_back(row.run);
    };
    RunInOrder({5, 20'005, 3, make, take}, stop);
    std::vector<std::uint64_t> wanted(20'000);
    std::iota(wanted.begin(), wanted.end(), 5);
    BOOST_TEST((taken == wanted));
    BOOST_TEST(begunMeanwhile == mostWaiting);
}

BOOST_AUTO_TEST_CASE(an_exception_on_any_thread_ends_the_work) {
    const auto make = [](std::uint64_t row) { return row == 9 ? throw Error("in make") : SweepRow{}; };
    std::atomic<bool> stop = false;
    CHECK_REFUSED(RunInOrder({0, 1'000'000'000, 2, make, [](const auto&) {}}, stop), "in make");
    stop = false;
    CHECK_REFUSED(RunInOrder({10, 1'000'000'000, 2, make, [](const auto&) { throw Error("in take"); }}, stop),
                  "in take");
}

BOOST_AUTO_TEST_SUITE_END()
