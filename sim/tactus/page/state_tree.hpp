#pragma once

#include <optional>
#include <set>
#include <string>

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

}  // namespace tactus::detail
