#include <map>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <scenes/shooter/stage.hpp>

namespace scenes::shooter {

using namespace tactus;

namespace {

constexpr std::array<Traits, 5> kinds{{
    {"drone", 1, 100, 25},
    {"gunner", 3, 300, 32},
    {"rock", 6, 50, 28},
    {"slow", 1, 0, 30},
    {"boss", 70, 5000, 65},
}};

Placement ReadPlacement(const Table& table, std::size_t row) {
    constexpr double longestStage = 1e9;
    const auto kind = std::ranges::find_if(kinds, [&](const Traits& traits) {
        return boost::iequals(traits.name, table.Text(row, "kind"), std::locale::classic());
    });
    if (kind == kinds.end()) throw table.Fault(row, "the kind must be drone, gunner, rock, slow or boss");
    Placement placement{table.Number(row, "at"), static_cast<Kind>(kind - kinds.begin()), table.Number(row, "x"), {}};
    if (placement.at < 0 || placement.at > longestStage) {
        throw table.Fault(row, fmt::format("at is {}, and must be from 0 to {}", placement.at, longestStage));
    }
    if (placement.x < 0 || placement.x > fieldWidth) {
        throw table.Fault(row, fmt::format("x is {}, and must be from 0 to {}", placement.x, fieldWidth));
    }
    return placement;
}

}  // namespace

const Traits& TraitsOf(Kind kind) { return kinds.at(static_cast<std::size_t>(kind)); }

Vector2d Placement::PositionAt(double time) const {
    const double radius = TraitsOf(kind).radius;
    const double age = std::max(0.0, time - at / scrollSpeed);
    if (kind != Kind::Boss) return Vector2d{x, age * scrollSpeed - radius} + path->At(age * 1s);

    // A boss does not scroll past: it comes down, and then follows its path within the field.
    constexpr double entrance = 0.9, station = 90;
    if (age < entrance) return {x, Lerp(-radius, station, Eased(Ease::OutQuad, age / entrance))};
    const Vector2d position = Vector2d{x, station} + path->At((age - entrance) * 1s);
    return position.cwiseMax(0.0).cwiseMin(Vector2d{fieldWidth, fieldHeight - 2 * radius});
}

Stage ReadStage(const Table& table, const std::string& source) {
    if (table.Rows() == 0) throw InputError(source, 1, "the stage has no enemies");
    Stage stage;
    stage.reserve(table.Rows());
    std::map<std::string_view, std::shared_ptr<const Path>> paths;
    for (std::size_t row = 0; row < table.Rows(); ++row) {
        Placement& placement = stage.emplace_back(ReadPlacement(table, row));
        const std::string& motion = table.Text(row, "motion");
        auto& path = paths[motion];
        try {
            if (!path) path = std::make_shared<const Path>(ReadPath(motion));
        } catch (const Error& error) {
            throw table.Fault(row, fmt::format("motion: {}", error.what()));
        }
        placement.path = path;
    }
    StableSort(stage, [](const Placement& left, const Placement& right) { return left.at < right.at; });
    return stage;
}

std::shared_ptr<const StageCache::Entry> StageCache::Read(const std::string& text, const std::string& source) {
    const std::scoped_lock lock{mutex};
    if (last && last->text == text && last->source == source) return last;
    const tactus::Table table{text, source, {"at", "kind", "x", "motion"}};
    return last = std::make_shared<Entry>(Entry{text, source, ReadStage(table, source), table.Warnings()});
}

}  // namespace scenes::shooter
