#include <fmt/format.h>

#include <scenes/village/hero.hpp>

namespace village {

int Hero::Level() const {
    int level = 1;
    while (experience >= ExperienceFor(level + 1)) ++level;
    return level;
}

void Hero::Earn(int moreGold, int moreExperience) {
    const int before = Level();
    gold = std::min(gold + moreGold, mostOfAnything);
    experience = std::min(experience + moreExperience, mostOfAnything);
    if (Level() > before) health = MostHealth();
}

void Hero::Gain(const Item& item) {
    int& count = bag[std::string{item.name}];
    count = std::min(count + 1, mostOfAnything);
}

void Hero::Lose(const Item& item) {
    const std::string key{item.name};
    if (--bag.at(key) == 0) bag.erase(key);
}

std::string Hero::Apply(const Item& item) {
    if (item.use == Use::Trophy) return "The store will pay for that.";
    if (item.use == Use::Potion && health == MostHealth()) return "You are not hurt.";
    Lose(item);
    if (item.use == Use::Potion) {
        const int healed = std::min(item.power, MostHealth() - health);
        health += healed;
        return fmt::format("The potion heals {}.", healed);
    }
    std::string& worn = item.use == Use::Weapon ? weapon : armour;
    Gain(*FindItem(worn));
    worn = item.name;
    return fmt::format("{} is equipped.", item.name);
}

}  // namespace village
