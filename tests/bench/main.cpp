#include <algorithm>

#include <bench/bench.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include <tactus/core/text.hpp>
#include <tactus/state/value.hpp>

namespace bench {
namespace {

std::vector<std::pair<std::string, void (*)(Table&)>>& Groups() {
    static std::vector<std::pair<std::string, void (*)(Table&)>> groups;
    return groups;
}

void PrintJson(const std::vector<Row>& rows) {
    using tactus::detail::Value;
    Value list = Value::List();
    for (const Row& row : rows) {
        list.Append(Value::Object()
                        .Add("name", row.name)
                        .Add("ratio", row.ratio)
                        .Add("goal", row.goal.ratio)
                        .Add("met", row.IsMet()));
    }
    fmt::print("{}\n", ToJson(list));
}

void Run(std::vector<std::string> wanted) {
    Table table;
    table.prints = std::erase(wanted, "--json") == 0;
    const std::vector<std::string> names = tactus::detail::KeysOf(Groups());
    for (const std::string& name : wanted) {
        if (std::ranges::count(names, name) == 0)
            throw std::runtime_error(tactus::detail::UnknownName("group", name, names));
    }
    if (table.prints) fmt::print("{:<52} {:>10} {:>10} {:>9} {:>7}\n", "", "ours", "baseline", "ratio", "goal");
    for (const auto& [name, measure] : Groups()) {
        if (wanted.empty() || std::ranges::count(wanted, name) > 0) measure(table);
    }
    if (!table.prints) PrintJson(table.rows);
}

}  // namespace

Group::Group(std::string groupName, void (*function)(Table&), Turn turn) {
    Groups().emplace(turn == Turn::First ? Groups().begin() : Groups().end(), std::move(groupName), function);
}

}  // namespace bench

int main(int argc, char** argv) {
    std::error_code ignored;
    const auto scratch = std::filesystem::temp_directory_path(ignored) / ("tactus-bench-" + std::to_string(getpid()));
    int status = 0;
    try {
        std::filesystem::create_directory(scratch);
        std::filesystem::current_path(scratch);
        bench::Run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench: %s\n", error.what());
        status = 2;
    }
    std::filesystem::remove_all(scratch, ignored);
    return status;
}
