#pragma once

#include <scenes/village/hero.hpp>

namespace village {

/// The name of the asset that a saved game comes in as, and of the output that it leaves by.
inline constexpr const char* saveName = "save";

std::string WriteSave(const Hero& hero);
/// Throws InputError, with the source, the line and the cause.
Hero ReadSave(std::string_view text, const std::string& source);

/// The file holds the hero who slept last, and below that, as comments, each other hero as they were last saved. This
/// gives them all, the latest first. Any that cannot be read is left out.
std::vector<Hero> HeroesIn(const std::string& file);

/// What the file is to hold once this hero has been saved. It takes the place only of a hero of the same name.
std::string WithHero(const std::string& file, const Hero& hero);

/// Knows the latest save of this run, and whether saving is safe.
class Journal : public tactus::Service {
public:
    /// Call with the asset. Only the first call counts, and it alone gives true.
    bool Open(const std::string& text, const std::string& source);

    /// Empty if there is none.
    std::string latest;
    /// Why the save that came in cannot be read. Nothing is then saved over it.
    std::string damage;

private:
    bool opened = false;
    TACTUS_STATE(Journal, tactus::Service, latest, damage, opened)
};

}  // namespace village
