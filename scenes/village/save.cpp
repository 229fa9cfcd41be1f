#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/finder.hpp>
#include <boost/algorithm/string/iter_find.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include <scenes/village/save.hpp>

namespace village {
namespace {

using namespace tactus;

constexpr int saveVersion = 1;
constexpr std::string_view earlierHero = "# An earlier hero:";

int ReadCount(const Table& table, std::size_t row, int least) {
    const double number = table.Number(row, "value");
    if (number != std::floor(number) || number < least || number > Hero::mostOfAnything) {
        throw table.Fault(row, fmt::format("{} must be a whole number from {} to {}", table.Text(row, "field"), least,
                                           Hero::mostOfAnything));
    }
    return static_cast<int>(number);
}

const Item& ReadItem(const Table& table, std::size_t row, std::string_view column) {
    const std::string& name = table.Text(row, column);
    for (const Item& item : items) {
        if (boost::iequals(item.name, name, std::locale::classic())) return item;
    }
    throw table.Fault(row, fmt::format("\"{}\" is no field and no item", name));
}

std::string ReadWorn(const Table& table, std::size_t row, Use use) {
    const Item& item = ReadItem(table, row, "value");
    if (item.use != use) throw table.Fault(row, fmt::format("{} cannot be worn there", item.name));
    return std::string{item.name};
}

void ReadField(const Table& table, std::size_t row, const std::string& field, Hero& hero) {
    if (field == "name") {
        hero.name = table.Text(row, "value");
    } else if (field == "experience") {
        hero.experience = ReadCount(table, row, 0);
    } else if (field == "gold") {
        hero.gold = ReadCount(table, row, 0);
    } else if (field == "x" || field == "y") {
        (field == "x" ? hero.place->x : hero.place->y) = ReadCount(table, row, 0);
    } else if (field == "weapon") {
        hero.weapon = ReadWorn(table, row, Use::Weapon);
    } else if (field == "armour") {
        hero.armour = ReadWorn(table, row, Use::Armour);
    } else if (field != "version") {
        hero.bag[std::string{ReadItem(table, row, "field").name}] = ReadCount(table, row, 1);
    }
}

}  // namespace

// The hero has just slept, so is whole, and every monster is back. The version comes last: a file that is cut short
// then lacks it.
std::string WriteSave(const Hero& hero) {
    std::string text =
        fmt::format("field,value\nname,\"{}\"\nexperience,{}\ngold,{}\nx,{}\ny,{}\nweapon,{}\narmour,{}\n",
                    boost::replace_all_copy(hero.name, "\"", "\"\""), hero.experience, hero.gold, hero.place->x,
                    hero.place->y, hero.weapon, hero.armour);
    for (const auto& [item, count] : hero.bag) text += fmt::format("{},{}\n", item, count);
    return text + fmt::format("version,{}\n", saveVersion);
}

Hero ReadSave(std::string_view text, const std::string& source) {
    const Table table{text, source, {"field", "value"}};
    if (table.Rows() == 0) throw InputError(source, 1, "there is no saved game in it");
    std::map<std::string, std::size_t> rows;
    for (std::size_t row = 0; row < table.Rows(); ++row) {
        const std::string field = boost::to_lower_copy(table.Text(row, "field"), std::locale::classic());
        if (!rows.emplace(field, row).second) throw table.Fault(row, field + " is given twice");
    }
    for (const std::string field : {"version", "name", "experience", "gold", "x", "y", "weapon", "armour"}) {
        if (!rows.contains(field)) throw table.Fault(table.Rows() - 1, "it ends without its " + field);
        if (const int version = ReadCount(table, rows["version"], 1); version != saveVersion) {
            throw table.Fault(rows["version"],
                              fmt::format("it is of version {}, and this game reads {}", version, saveVersion));
        }
    }

    Hero hero;
    hero.bag.clear();
    hero.place.emplace();
    for (const auto& [field, row] : rows) ReadField(table, row, field, hero);
    hero.health = hero.MostHealth();
    return hero;
}

std::vector<Hero> HeroesIn(const std::string& file) {
    std::vector<Hero> heroes;
    std::vector<std::string> saves;
    boost::iter_split(saves, file, boost::first_finder(earlierHero));
    for (std::string& save : saves) {
        if (&save != &saves.front()) boost::replace_all(save, "\n# ", "\n");
        try {
            heroes.push_back(ReadSave(save, saveName));
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): Journal reports a file that cannot be read.
        }
    }
    return heroes;
}

std::string WithHero(const std::string& file, const Hero& hero) {
    std::string text = WriteSave(hero);
    for (const Hero& other : HeroesIn(file)) {
        if (other.name == hero.name) continue;
        std::string lines = '\n' + WriteSave(other);
        lines.pop_back();
        text.append(earlierHero).append(boost::replace_all_copy(lines, "\n", "\n# ")) += '\n';
    }
    return text;
}

bool Journal::Open(const std::string& text, const std::string& source) {
    if (std::exchange(opened, true)) return false;
    try {
        if (!text.empty()) latest = WriteSave(ReadSave(text, source));
    } catch (const InputError& error) {
        // A replay has the file's bytes and not its path, so the state must not hold that.
        damage = std::string{error.what()}.substr(source.size() + 1);
    }
    return true;
}

}  // namespace village
