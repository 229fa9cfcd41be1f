#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

namespace bench {

struct Goal {
    double ratio = 0;
    bool isUpperBound = true;
};
inline Goal AtMost(double ratio) { return {ratio, true}; }
inline Goal AtLeast(double ratio) { return {ratio, false}; }

struct Row {
    std::string name;
    std::string ours;
    std::string baseline;
    double ratio = 0;
    Goal goal;

    [[nodiscard]] bool IsMet() const { return goal.isUpperBound ? ratio <= goal.ratio : ratio >= goal.ratio; }
};

/// Does its work so many times.
using Work = std::function<void(std::int64_t times)>;
inline Work Repeating(const std::function<void()>& once) {
    return [once](std::int64_t times) {
        for (; times > 0; --times) once();
    };
}

/// Gives one measurement, in seconds.
using Trial = std::function<double()>;

class Table {
public:
    /// Runs the two in turn, and compares their medians. For AtLeast, the ratio is how many times as fast ours is.
    void Compare(const std::string& name, Goal goal, const Work& ours, const Work& baseline);
    void CompareTrials(const std::string& name, Goal goal, int rounds, const Trial& ours, const Trial& baseline);
    void Add(Row row);

    std::vector<Row> rows;
    /// Each row is printed as it comes.
    bool prints = true;
};

double Median(std::vector<double> samples);
/// "1.25 ms".
std::string AsTime(double seconds);
double ProcessorSeconds();
std::size_t HeapBytes();

struct Usage {
    double seconds = 0;
    double processorSeconds = 0;
    double peakBytes = 0;
};
/// Runs a program, which must succeed, without its output.
Usage RunProgram(const std::vector<std::string>& words);
/// The same in a terminal of its own, for a while.
Usage RunInTerminal(const std::vector<std::string>& words, std::chrono::seconds length);

/// Once the program has printed the first text in its terminal, calls `act`, and gives the seconds until the second.
double TimeInTerminal(const std::vector<std::string>& words, const std::pair<std::string, std::string>& texts,
                      const std::function<void()>& act);

/// A variable of this type adds a group of rows to the program.
struct Group {
    /// A child starts with the peak memory of this process, so the groups that measure a child's must come first.
    enum class Turn { First, Later };
    Group(std::string groupName, void (*function)(Table&), Turn turn = Turn::Later);
};

}  // namespace bench
