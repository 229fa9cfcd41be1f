#include <fmt/format.h>

#include <scenes/village/wares.hpp>

namespace village {

std::string DescribeUse(const Item& item) {
    if (item.use == Use::Trophy) return "to sell";
    if (item.use == Use::Potion) return fmt::format("heals {}", item.power);
    return fmt::format("{} +{}", item.use == Use::Weapon ? "attack" : "defence", item.power);
}

std::vector<const Item*> ItemsInBag(const Hero& hero) {
    std::vector<const Item*> carried;
    for (const Item& item : items) {
        if (hero.bag.contains(std::string{item.name})) carried.push_back(&item);
    }
    return carried;
}

void FillMenu(tactus::Menu& menu, std::vector<std::string> lines) {
    menu.items = std::move(lines);
    menu.items.emplace_back("Leave");
    menu.selected = std::min(menu.selected, static_cast<int>(menu.items.size()) - 1);
}

}  // namespace village
