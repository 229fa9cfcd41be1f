#include <map>

#include <support/refusal.hpp>

#include <tactus/core/text.hpp>
#include <tactus/state/containers.hpp>
#include <tactus/state/upgrade.hpp>

namespace tactus::test::upgrades {

namespace before {
enum class Mood : std::uint8_t { Calm, Angry, Bored, Sad };
BOOST_DESCRIBE_ENUM(Mood, Calm, Angry, Bored, Sad)
struct Enemy {
    std::int16_t health = 0;
    std::string taunt;
};
BOOST_DESCRIBE_STRUCT(Enemy, (), (health, taunt))
struct Level {
    std::vector<Enemy> enemies;
    int score = 0;
};
BOOST_DESCRIBE_STRUCT(Level, (), (enemies, score))
struct Tree {
    std::vector<Tree> branches;
};
BOOST_DESCRIBE_STRUCT(Tree, (), (branches))
}  // namespace before

namespace after {
enum class Mood : std::uint8_t { Angry, Calm, Weary };
BOOST_DESCRIBE_ENUM(Mood, Angry, Calm, Weary)
struct Enemy {
    std::int64_t health = 0;
    std::optional<double> shield = 0.5;
};
BOOST_DESCRIBE_STRUCT(Enemy, (), (health, shield))
struct Level {
    int lives = 3;
    std::vector<Enemy> enemies;
    int score = 0;
};
BOOST_DESCRIBE_STRUCT(Level, (), (lives, enemies, score))
}  // namespace after

struct Upgrading {
    template <class To, class From>
    To FromBytesOf(std::string_view bytes, const To& fresh = {}) {
        detail::SchemaBuilder was;
        detail::SchemaBuilder is;
        detail::Describe<std::string>(is);  // so that the same type has another id
        const detail::TypeId from = detail::Describe<From>(was);
        const detail::TypeId to = detail::Describe<To>(is);
        notes.clear();
        return detail::FromBytes<To>(
            detail::Upgrade({was.Types(), from, bytes}, {is.Types(), to, detail::ToBytes(fresh)}, "it", notes));
    }
    template <class To, class From>
    To As(const From& value, const To& fresh = {}) {
        return FromBytesOf<To, From>(detail::ToBytes(value), fresh);
    }

    std::vector<std::string> notes;
};

BOOST_FIXTURE_TEST_SUITE(upgrade, Upgrading)

BOOST_AUTO_TEST_CASE(an_unchanged_type_passes_through_with_no_notes) {
    const before::Tree tree{{{}, {{{}, {}}}}};
    BOOST_TEST(detail::ToBytes(As<before::Tree>(tree)) == detail::ToBytes(tree));
    BOOST_TEST(notes.empty());
}

BOOST_AUTO_TEST_CASE(fields_match_by_name_and_each_change_is_noted_once) {
    const auto level = As<after::Level>(before::Level{{{-7, "ha"}, {9, "ho"}}, 120});
    BOOST_TEST(level.lives == 3);
    BOOST_TEST(level.score == 120);
    BOOST_TEST_REQUIRE(level.enemies.size() == 2U);
    BOOST_TEST(level.enemies[0].health == -7);
    BOOST_TEST(level.enemies[1].health == 9);
    BOOST_TEST(!level.enemies[1].shield);
    BOOST_TEST(detail::Join(notes, "\n") ==
               "it: the field lives is new, and has its default value\n"
               "it: the field enemies[].health was a 16-bit integer and is a 64-bit integer now\n"
               "it: the field enemies[].shield is new, and has its default value\n"
               "it: the field enemies[].taunt is gone, and its value was dropped");
    BOOST_TEST(As<after::Enemy>(before::Enemy{}).shield.value_or(0) == 0.5);
}

BOOST_AUTO_TEST_CASE(numbers_convert_only_when_they_fit) {
    BOOST_TEST(As<std::int8_t>(-128) == -128);
    BOOST_TEST(As<double>(0.1F) == double{0.1F});
    BOOST_TEST(As<float>(0.1) == 0.1F);
    BOOST_TEST(As<int>(-3.0) == -3);
    BOOST_TEST(As<float>(1 << 24) == 16777216.0F);
    BOOST_TEST(As<int>(true) == 1);
    CHECK_BAD_INPUT(As<std::int8_t>(128), "holds 128, which does not fit an 8-bit integer");
    CHECK_BAD_INPUT(As<unsigned>(-1), "does not fit");
    CHECK_BAD_INPUT(As<std::int64_t>(~std::uint64_t{0}), "does not fit");
    CHECK_BAD_INPUT(As<int>(0.5), "does not fit");
    CHECK_BAD_INPUT(As<float>(1e39), "does not fit");
    CHECK_BAD_INPUT(As<float>((1 << 24) + 1), "does not fit");
    CHECK_BAD_INPUT(As<before::Level>(after::Level{3, {{1 << 20}}}), "the field enemies[].health holds 1048576");
    CHECK_BAD_INPUT(As<std::string>(1), "was a 32-bit integer and is a string now");
}

BOOST_AUTO_TEST_CASE(enumerators_match_by_name) {
    BOOST_TEST((As<after::Mood>(before::Mood::Calm) == after::Mood::Calm));
    BOOST_TEST((As<after::Mood>(before::Mood::Bored) == after::Mood::Weary));
    BOOST_TEST(notes.at(0) == "it: the state held \"Bored\", which is called \"Weary\" now");
    CHECK_BAD_INPUT(As<after::Mood>(before::Mood::Sad), "holds \"Sad\", which its enum no longer has");
}

BOOST_AUTO_TEST_CASE(containers_convert_their_elements) {
    BOOST_TEST((As(std::array{1, 2}, std::array{7.0, 8.0, 9.0}) == std::array{1.0, 2.0, 9.0}));
    BOOST_TEST((As<std::array<int, 1>>(std::vector{4, 5}) == std::array{4}));
    BOOST_TEST((As<std::map<double, long>>(std::map<int, int>{{1, 2}}) == std::map<double, long>{{1, 2}}));
    BOOST_TEST((As<std::optional<double>>(2) == 2.0));
    CHECK_BAD_INPUT(As<int>(std::optional<int>{}), "is empty");
    using Longer = std::variant<bool, int, std::string>;
    BOOST_TEST((As<Longer>(std::variant<int, std::string>{"kept"}) == Longer{std::string{"kept"}}));
}

BOOST_AUTO_TEST_CASE(malformed_bytes_are_refused_even_if_the_type_is_unchanged) {
    using before::Level, before::Tree;
    const std::string bytes = detail::ToBytes(Level{{{1, "ha"}}, 2});
    for (std::size_t length = 0; length < bytes.size(); ++length) {
        CHECK_BAD_INPUT((FromBytesOf<Level, Level>(bytes.substr(0, length))), "it: the data ends too soon");
    }
    CHECK_BAD_INPUT((FromBytesOf<Level, Level>(bytes + 'x')), "it: there are bytes left over");
    std::string deep;
    for (int level = 0; level < 100'000; ++level) deep += detail::ToBytes(1U);
    CHECK_BAD_INPUT((FromBytesOf<Tree, Tree>(deep)), "it: the state is nested too deep");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::upgrades
