#pragma once

#include <bitset>

#include <tactus/core/limits.hpp>
#include <tactus/scene/field_path.hpp>

namespace tactus::detail {

using GoalSet = std::bitset<limits::goals>;

/// A number in a simulation's state, for --prefer, --cells and --map.
class NumberField {
public:
    /// Throws InputError, which names `option`, unless some scene of the game has one number at the path.
    NumberField(const std::string& option, const std::string& text, const SceneManager& start);
    /// Nothing while the simulation has no such number.
    std::optional<double> Read(const SceneManager& manager);

private:
    FieldPath path;
};

/// The goals of a search: those that the game declares for the starting scene, and then those given as conditions. Each
/// thread needs its own copy.
class Goals {
public:
    /// `scene` is the key of the scene in which the run began.
    /// A condition is such as "outcome=Won" or "hero.gold>=100,scene=shop". Throws InputError for one that is wrong.
    Goals(const SceneManager& start, const std::string& scene, const std::vector<std::string>& given);

    [[nodiscard]] const std::vector<std::string>& Names() const { return names; }
    /// The index of the first goal that is a condition.
    [[nodiscard]] std::size_t FirstCondition() const { return declared.size(); }

    /// Has the simulation note what its nodes give to Sometimes, and forget what it has noted so far.
    static void Watch(SceneManager& manager);
    /// Calls `take(goal, distance)` for each goal of which there is news since the last call. The distance of a goal
    /// that is reached is `reached`.
    template <class Take>
    void Collect(SceneManager& manager, Take take) {
        for (std::size_t goal = 0; goal < names.size(); ++goal) {
            if (const double distance = DistanceOf(manager, goal); distance < unknown) take(goal, distance);
        }
    }

    static constexpr double unknown = std::numeric_limits<double>::infinity(), reached = -unknown;

private:
    struct Comparison {
        FieldPath path;
        /// Which results of comparing the field with the wanted value are accepted.
        bool ifLess = false, ifEqual = false, ifGreater = false;
        /// Nothing if `text` is wanted.
        std::optional<double> number{};
        std::string text{};
        bool isOfSceneKey = false;
        /// The field's number when it was last decoded, and its distance then, since decoding is slow.
        std::optional<std::pair<double, double>> last{};
        const NumberLayout* lastLayout = nullptr;

        double Distance(const SceneManager& manager);
        [[nodiscard]] double DistanceOf(const Value& scalar) const;
    };

    static Comparison Parse(std::string_view text, const SceneManager& start);
    double DistanceOf(SceneManager& manager, std::size_t goal);

    std::vector<std::string> names;
    /// Their places among all of the game's goals.
    std::vector<std::size_t> declared;
    std::vector<std::vector<Comparison>> conditions;
};

}  // namespace tactus::detail
