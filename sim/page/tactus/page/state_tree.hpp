#pragma once

#include <optional>
#include <set>
#include <string>

#include <tactus/page/reply.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/scene/field_path.hpp>

namespace tactus::detail {

/// The scene's fields, the objects, the services and the clocks, as the rows of a tree that someone opens and closes.
class StateTree {
public:
    /// A long list shows this many items, and a row that opens as many more.
    static constexpr std::size_t itemsAtOnce = 100;

    void Toggle(const std::string& id);
    /// Shows what is at a field path above the rest; an empty path takes that away. Throws InputError for a wrong one.
    void Find(const SceneManager& manager, const std::string& path);
    /// Those that can be seen, each with its `id`, `depth`, `name` and `text`. A branch has `isOpen`, and a number the
    /// `path` for NumberAt.
    Value Rows(const SceneManager& manager);

    /// The path is a field's, or such as "clocks.UI.ticks". A bool is 0 or 1. Nothing if no number is there.
    std::optional<double> NumberAt(const SceneManager& manager, const std::string& path);

private:
    class Writer;

    FieldPath plotted;
    /// The ids of the rows that are not as they began: the four roots open, and all others closed.
    std::set<std::string> toggled;
    std::string found;
};

/// Reads one number in every frame of a recording.
class PagePlot {
public:
    /// The run is cut into this many stretches. Of each it keeps the least and the greatest value, and any gap.
    static constexpr std::int64_t mostStretches = 250'000;

    PagePlot(Player& player, std::string path, PageClock clock);

    /// Runs on for a slice of time. Gives the new points as pairs of doubles: seconds, and the number or else NaN.
    PageReply Continue();

private:
    struct Sample {
        std::chrono::nanoseconds at{};
        double value = 0;
    };

    void TakeSample();
    void EndStretch();

    Player& player;
    std::string path;
    PageClock clock;
    StateTree state;
    std::chrono::nanoseconds stretchLength = 1ns;
    std::int64_t stretch = 0;
    std::optional<Sample> least, greatest, gap;
    std::string points;
};

}  // namespace tactus::detail
