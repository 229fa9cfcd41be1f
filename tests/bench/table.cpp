#include <algorithm>
#include <ctime>

#include <bench/bench.hpp>
#include <fmt/format.h>
#include <malloc.h>

namespace bench {

double Median(std::vector<double> samples) {
    std::ranges::sort(samples);
    return samples.at(samples.size() / 2);
}

std::string AsTime(double seconds) {
    for (const auto& [unit, size] : {std::pair{"s", 1.0}, {"ms", 1e-3}, {"us", 1e-6}}) {
        if (std::abs(seconds) >= size) return fmt::format("{:.3g} {}", seconds / size, unit);
    }
    return fmt::format("{:.3g} ns", seconds * 1e9);
}

double ProcessorSeconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

std::size_t HeapBytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

void Table::Add(Row row) {
    if (prints) {
        fmt::print("{:<52} {:>10} {:>10} {:>9.3g} {:>2} {:<5g} {}\n", row.name, row.ours, row.baseline, row.ratio,
                   row.goal.isUpperBound ? "<=" : ">=", row.goal.ratio, row.IsMet() ? "met" : "MISSED");
        std::fflush(stdout);
    }
    rows.push_back(std::move(row));
}

void Table::CompareTrials(const std::string& name, Goal goal, int rounds, const Trial& ours, const Trial& baseline) {
    std::vector<double> ourSamples;
    std::vector<double> theirSamples;
    for (int round = 0; round < rounds; ++round) {
        ourSamples.push_back(ours());
        theirSamples.push_back(baseline());
    }
    const double our = Median(ourSamples);
    const double their = Median(theirSamples);
    Add({name, AsTime(our), AsTime(their), goal.isUpperBound ? our / their : their / our, goal});
}

void Table::Compare(const std::string& name, Goal goal, const Work& ours, const Work& baseline) {
    constexpr double sampleSeconds = 0.01;
    constexpr int rounds = 31;
    const auto calibrated = [](const Work& work) -> Trial {
        const auto measure = [&work](std::int64_t times) {
            const double start = ProcessorSeconds();
            work(times);
            return ProcessorSeconds() - start;
        };
        std::int64_t times = 4;
        work(1);
        while (measure(times) < sampleSeconds) times *= 2;
        return [=] { return measure(times) / static_cast<double>(times); };
    };
    CompareTrials(name, goal, rounds, calibrated(ours), calibrated(baseline));
}

}  // namespace bench
