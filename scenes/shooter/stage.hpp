#pragma once

#include <mutex>

#include <tactus/tactus.hpp>

namespace scenes::shooter {

using Path = tactus::Motion<tactus::Vector2d>;

/// The field, with y downwards. At 80 × 24 a column is 10 units and a row 20.
inline constexpr double fieldWidth = 600, fieldHeight = 440;
/// Units a second.
inline constexpr double scrollSpeed = 60;

enum class Kind : std::uint8_t { Drone, Gunner, Rock, Slow, Boss };

struct Traits {
    std::string_view name;
    int health;
    int score;
    double radius;
};
const Traits& TraitsOf(Kind kind);

/// One row of the stage.
struct Placement {
    /// Where it is, this many seconds of the enemies' clock after the stage began.
    [[nodiscard]] tactus::Vector2d PositionAt(double time) const;

    /// The distance scrolled when it appears.
    double at = 0;
    Kind kind = Kind::Drone;
    double x = 0;
    std::shared_ptr<const Path> path;
};

/// In the order of the scroll.
using Stage = std::vector<Placement>;

/// The columns are at, kind, x and motion. Throws InputError.
Stage ReadStage(const tactus::Table& table, const std::string& source);

/// The stage that was read last, for all simulations of a game. Each seek makes the scene anew, and to read a long
/// stage takes longer than all the rest of that.
class StageCache {
public:
    struct Entry {
        std::string text, source;
        Stage stage;
        std::vector<std::string> warnings;
    };

    /// Throws InputError.
    std::shared_ptr<const Entry> Read(const std::string& text, const std::string& source);

private:
    std::mutex mutex;
    std::shared_ptr<const Entry> last;
};

/// Reads "up 100, down 100, repeat". Throws Error, without a place.
Path ReadPath(std::string_view text);

}  // namespace scenes::shooter
