#pragma once

#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include <tactus/batch/number_layout.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/declare.hpp>

namespace tactus::detail {

/// Reads the numbers at one field path from where they lie. The path is resolved once for each class of node.
class NumberPath {
public:
    explicit NumberPath(std::string path);

    [[nodiscard]] const std::string& Text() const { return text; }

    /// False if there is nothing at the path, or if it cannot be read in this way; SceneFields can read any path. After
    /// true, the calls below are good until the simulation changes.
    bool Find(const SceneManager& manager);

    /// The id of the one object that Find has read; 0 if it read none, or several.
    [[nodiscard]] std::uint64_t FoundObject() const;
    /// As Find, in an object that an earlier Find has read, wherever the path leads now.
    bool FindInObject(const Stateful& object);

    [[nodiscard]] std::size_t Count() const { return values * Layout().count; }
    /// Nothing unless the numbers make an array.
    [[nodiscard]] std::optional<NumberType> ArrayType() const;
    [[nodiscard]] std::vector<std::size_t> Shape() const;

    template <class Out>
    void CopyTo(Out* out) const {
        const NumberLayout& layout = Layout();
        if (layout.runs.size() != 1) {
            for (std::size_t value = 0; value < values; ++value) {
                for (const NumberRun& run : layout.runs) out = run.CopyTo(out, first + value * stride);
            }
            return;
        }
        WithNumberType(layout.runs[0].type, [&]<class Number>(Number) { CopyEachRun<Number>(out, layout); });
    }

private:
    struct Resolved {
        const std::type_info* type = nullptr;

        std::optional<NumberLayout> layout{};
        /// The class has a field with which the path begins.
        bool hasField = false;
    };

    [[nodiscard]] const NumberLayout& Layout() const { return *(isInScene ? ofScene : ofNode).layout; }
    static void Resolve(Resolved& known, const Stateful& node, std::string_view path);
    bool FindIn(const Stateful& node);
    bool FindInElements(LiveField list);
    bool FindInNodes(const SceneManager& manager);
    /// Packs the value that `valueAt` gives for each index below `values`. False if one is not there.
    template <class ValueAt>
    bool Gather(ValueAt valueAt);

    template <class Number, class Out>
    void CopyEachRun(Out* out, const NumberLayout& layout) const {
        const std::size_t count = layout.count;
        const char* const start = first + layout.runs[0].offset;
        if (std::is_same_v<Number, Out> && count * sizeof(Number) == stride && values > 0) {
            std::memcpy(out, start, values * stride);
            return;
        }
        // A loop of a known length is unrolled, and most values are one number or a small vector.
        const auto copy = [out, start, total = values, apart = stride](auto length) {
            for (std::size_t value = 0; value < total; ++value) {
                Out* const to = out + value * length;
                if constexpr (std::is_same_v<Number, Out>) {
                    std::memcpy(to, start + value * apart, length * sizeof(Number));
                } else {
                    ConvertNumbers<Number>(to, start + value * apart, length);
                }
            }
        };
        if (count == 1) return copy(std::integral_constant<std::size_t, 1>{});
        if (count == 2) return copy(std::integral_constant<std::size_t, 2>{});
        if (count == 3) return copy(std::integral_constant<std::size_t, 3>{});
        copy(count);
    }

    std::string text;
    /// For a path into objects or a service: "objects.bullet", which one of those if not all, and what follows.
    std::string root;
    std::optional<std::size_t> nodeIndex = 0;
    std::string inNode;

    Resolved ofScene, ofNode;
    std::vector<const Stateful*> nodes;
    ByteWriter bytes;

    bool isInScene = true;
    /// What was found: so many values, so many bytes apart.
    const char* first = nullptr;
    std::size_t stride = 0;
    std::size_t values = 0;
    /// The lengths of the list or the matrix that the values make.
    std::vector<std::size_t> outerShape;
};

}  // namespace tactus::detail
