#include <cmath>
#include <deque>
#include <map>
#include <set>

#include <support/refusal.hpp>

#include <tactus/state/image.hpp>
#include <tactus/tactus.hpp>

namespace tactus::test::codecs {

using detail::FromBytes;
using detail::ToBytes;
using namespace std::string_literals;

enum class Mood : std::uint8_t { Calm, Angry };
BOOST_DESCRIBE_ENUM(Mood, Calm, Angry)

struct Padded {
    char letter;
    double number;
    bool flag;
};
BOOST_DESCRIBE_STRUCT(Padded, (), (letter, number, flag))

struct Dense {
    Vector3d position;
    float weight;
    std::int32_t team;
};
BOOST_DESCRIBE_STRUCT(Dense, (), (position, weight, team))

struct Reversed {
    int first, second;
};
BOOST_DESCRIBE_STRUCT(Reversed, (), (second, first))

struct Tree {
    std::vector<Tree> branches;
};
BOOST_DESCRIBE_STRUCT(Tree, (), (branches))

template <class T>
struct Holder : detail::Stateful {
    explicit Holder(const T& value) : value(value) {}
    T value;
    TACTUS_STATE(Holder, detail::Stateful, value)
};

template <class T>
detail::StateImage ImageOf(const T& value) {
    detail::StatePacker packer;
    detail::StateImage image;
    packer.BeginImage(image);
    packer.AddFields("scene", "s", 1, Holder<T>{value});
    packer.EndImage();
    return image;
}

/// By way of bytes and back, so that it checks writing, reading and the description of the type.
template <class T>
std::string Json(const T& value) {
    const detail::StateImage image = ImageOf(FromBytes<T>(ToBytes(value)));
    return detail::ToJson(image.Decode(image.Parts()[0]).items[0]);
}

BOOST_AUTO_TEST_CASE(bytes_are_little_endian_and_of_stated_width) {
    BOOST_TEST(ToBytes(std::int16_t{-2}) == "\xFE\xFF");
    BOOST_TEST(ToBytes(258L) == "\2\1\0\0\0\0\0\0"s);
    BOOST_TEST(ToBytes("hi"s) == "\2\0\0\0hi"s);
    BOOST_TEST(ToBytes(Padded{'a', 1.0, true}) == "a\0\0\0\0\0\0\xF0\x3F\1"s);
}

BOOST_AUTO_TEST_CASE(padding_does_not_reach_the_hash) {
    const auto hashOver = [](int filler) {
        Holder<Padded> holder{{}};
        std::memset(&holder.value, filler, sizeof holder.value);
        holder.value.letter = 'a';
        holder.value.number = 1;
        holder.value.flag = true;
        detail::StatePacker packer;
        packer.BeginHash();
        packer.AddFields("scene", "s", 1, holder);
        return packer.EndHash();
    };
    BOOST_TEST(hashOver(0x00) == hashOver(0xFF));
}

BOOST_AUTO_TEST_CASE(all_nans_hash_alike_and_all_other_numbers_apart) {
    const auto hash = [](auto number) { return ImageOf(number).Hash(); };
    BOOST_TEST(hash(std::bit_cast<double>(0x7FF8000000000001)) == hash(std::bit_cast<double>(0xFFF8000000000BAD)));
    BOOST_TEST(hash(std::bit_cast<float>(0x7FC00001)) == hash(std::bit_cast<float>(0xFFC00BAD)));
    BOOST_TEST(hash(1.0) != hash(std::nextafter(1.0, 2.0)));
    BOOST_TEST(hash(0.0) != hash(-0.0));
}

BOOST_AUTO_TEST_CASE(numbers_and_text_print_as_json) {
    BOOST_TEST(Json(std::tuple{std::int8_t{-1}, ~std::uint64_t{0}, 0.1F, 0.1 + 0.2, -0.0}) ==
               "[-1,18446744073709551615,0.1,0.30000000000000004,-0.0]");
    BOOST_TEST(Json(std::array{-std::nan(""), HUGE_VAL, -HUGE_VAL}) == R"(["nan","inf","-inf"])");
    BOOST_TEST(Json("한\"\x1b\xff"s) == R"("\ud55c\"\u001b\ufffd")");
    BOOST_TEST(Json(std::deque{Mood::Angry, Mood{9}}) == R"(["Angry",9])");
    BOOST_TEST(Json(std::pair{1500ms, Hz(30000, 1001)}) == R"([1500,{"steps":30000,"seconds":1001}])");
    BOOST_TEST(Json(Rng::FromState({1, 2, 3, 4})) == "[1,2,3,4]");
}

BOOST_AUTO_TEST_CASE(containers_print_as_json) {
    BOOST_TEST(Json(std::vector{true, false}) == "[true,false]");
    BOOST_TEST(Json(std::map<int, std::string>{{2, "b"}, {1, "a"}}) == R"({"1":"a","2":"b"})");
    BOOST_TEST(Json(std::multimap<int, int>{{1, 3}, {1, 2}}) == "[[1,3],[1,2]]");
    BOOST_TEST(Json(std::set<std::optional<int>>{4, std::nullopt}) == "[null,4]");
    BOOST_TEST(Json(std::variant<std::monostate, Point>{Point{1, 2}}) == R"({"index":1,"value":{"x":1,"y":2}})");
    BOOST_TEST(Json(Tree{std::vector<Tree>(1)}) == R"({"branches":[{"branches":[]}]})");
}

BOOST_AUTO_TEST_CASE(eigen_values_print_row_by_row) {
    BOOST_TEST(Json(std::vector{Vector3d{1, 2, 3}}) == "[[1.0,2.0,3.0]]");
    BOOST_TEST(Json(Eigen::Matrix2i{{1, 2}, {3, 4}}) == "[[1,2],[3,4]]");
    BOOST_TEST(Json(Eigen::MatrixXi{{1, 2, 3}, {4, 5, 6}}) == "[[1,2,3],[4,5,6]]");
    BOOST_TEST(Json(Eigen::RowVectorXi{{1, 2, 3}}) == "[1,2,3]");
    BOOST_TEST(Json(Eigen::Array<int, 5, 1>{1, 2, 3, 4, 5}) == "[1,2,3,4,5]");
    BOOST_TEST(Json(Quaterniond{1, 2, 3, 4}) == R"({"w":1.0,"x":2.0,"y":3.0,"z":4.0})");
    BOOST_TEST(Json(Eigen::AlignedBox2i{Vector2i{1, 2}, Vector2i{3, 4}}) == "[[1,2],[3,4]]");
    BOOST_TEST(Json(Eigen::AffineCompact2d::Identity()) == "[[1.0,0.0,0.0],[0.0,1.0,0.0]]");
    BOOST_TEST(Json(Eigen::Rotation2Dd{0.5}) == "0.5");
    BOOST_TEST(Json(std::complex{1.0, 2.0}) == "[1.0,2.0]");
}

BOOST_AUTO_TEST_CASE(a_difference_is_named_by_its_path) {
    std::vector<Vector3d> bodies(2, Vector3d{1, 1, 1});
    const detail::StateImage before = ImageOf(bodies);
    BOOST_TEST(detail::Compare(before, ImageOf(bodies)).empty());
    bodies[1].y() = std::nextafter(1.0, 2.0);
    bodies.emplace_back(0, 0, 0);
    const std::vector<FieldDifference> differences = detail::Compare(before, ImageOf(bodies));
    BOOST_TEST_REQUIRE(differences.size() == 2U);
    BOOST_TEST(differences[0].owner == "scene \"s\"");
    BOOST_TEST(differences[0].path == "value[1].y");
    BOOST_TEST(differences[0].right == "1.0000000000000002");
    BOOST_TEST(differences[0].ulps.value_or(0) == 1U);
    BOOST_TEST(differences[1].path == "value[2]");
    BOOST_TEST(differences[1].left == "(absent)");
}

BOOST_AUTO_TEST_CASE(a_stored_image_reads_back_whole_or_not_at_all) {
    detail::ByteWriter writer;
    ImageOf(std::vector{Mood::Angry}).Store(writer);
    const auto load = [&](std::size_t length) {
        detail::ByteReader reader{writer.Bytes().substr(0, length)};
        const detail::StateImage image = detail::StateImage::Load(reader);
        return detail::ToJson(image.Decode(image.Parts()[0]));
    };
    BOOST_TEST(load(writer.Bytes().size()) == R"({"value":["Angry"]})");
    for (std::size_t length = 0; length < writer.Bytes().size(); ++length) CHECK_BAD_INPUT(load(length), "too soon");
}

BOOST_AUTO_TEST_CASE(damaged_bytes_are_refused_before_anything_is_allocated) {
    CHECK_BAD_INPUT(FromBytes<std::vector<double>>("\xFF\xFF\xFF\xFF"), "too soon");
    CHECK_BAD_INPUT(FromBytes<Eigen::MatrixXi>("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"), "size that it cannot have");
    CHECK_BAD_INPUT(FromBytes<std::variant<int>>("\1\0\0\0"s), "alternative");
    CHECK_BAD_INPUT(FromBytes<bool>("\1\1"), "left over");
}

BOOST_AUTO_TEST_CASE(state_nests_200_deep) {
    Tree root;
    Tree* tip = &root;
    for (int depth = 2; depth <= 200; ++depth) tip = &tip->branches.emplace_back();
    BOOST_TEST(Json(root).size() == 200 * R"({"branches":[]})"s.size());
    tip->branches.emplace_back();
    CHECK_REFUSED(ToBytes(root), "more than 200 deep");
}

// A vector whose elements lie in memory as they are stored is copied whole, and a deque never is.
template <class Element>
void ExpectSameAsOneByOne(const std::vector<Element>& elements) {
    const std::string bytes = ToBytes(std::deque<Element>{elements.begin(), elements.end()});
    BOOST_TEST((ToBytes(elements) == bytes));
    BOOST_TEST((ToBytes(FromBytes<std::vector<Element>>(bytes)) == bytes));
}

BOOST_AUTO_TEST_CASE(a_vector_that_is_copied_whole_has_the_same_bytes) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<Dense> dense(1000, {{1, -0.0, 3}, 4, -5});
    BOOST_TEST(detail::LiesAsStored(dense[0]));
    ExpectSameAsOneByOne(dense);
    dense[0].position = {infinity, -infinity, 0};
    dense[500].position.z() = -std::nan("7");
    dense[999].weight = -std::nanf("7");
    ExpectSameAsOneByOne(dense);

    ExpectSameAsOneByOne<Reversed>({{1, 2}, {3, 4}});
    ExpectSameAsOneByOne<Eigen::Matrix2d>({Eigen::Matrix2d{{1, 2}, {3, 4}}});
    ExpectSameAsOneByOne<Quaterniond>({{1, 2, 3, 4}});
    ExpectSameAsOneByOne<std::array<float, 2>>({{1, -std::nanf("")}});
    BOOST_TEST(!detail::LiesAsStored(true));
}

}  // namespace tactus::test::codecs
