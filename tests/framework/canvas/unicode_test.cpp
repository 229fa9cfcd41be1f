#include <array>

#include <boost/test/unit_test.hpp>
#include <utf8proc.h>

#include <tactus/canvas/cell.hpp>
#include <tactus/canvas/widgets.hpp>

namespace tactus::test {
namespace {

using detail::BreakClass;
using detail::TraitsOf;

boost::test_tools::assertion_result HasUnicode15(boost::unit_test::test_unit_id /*test*/) {
    return std::string_view{utf8proc_unicode_version()} == "15.0.0";
}

/// One code point of each class, in the order of BreakClass.
constexpr std::array<utf8proc_int32_t, 13> ofEachClass{'a',    0x200B, 0x301,  0x200D, 0x1F1F0, 0x600,  0x903,
                                                       0x1100, 0x1161, 0x11A8, 0xAC00, 0xAC01,  0x1F680};

BreakClass ClassOf(utf8proc_int32_t code) { return TraitsOf(static_cast<char32_t>(code)).kind; }

}  // namespace

BOOST_AUTO_TEST_CASE(every_code_point_is_as_utf8proc_has_it, *boost::unit_test::precondition(HasUnicode15)) {
    for (utf8proc_int32_t code = ' '; code < 0x110000; code = code == 0xD7FF ? 0xE000 : code + 1) {
        const utf8proc_property_t& theirs = *utf8proc_get_property(code);
        const auto [kind, columns] = TraitsOf(static_cast<char32_t>(code));
        const bool isUnassigned = kind == BreakClass::Unassigned;
        const utf8proc_int32_t alike = ofEachClass[isUnassigned ? 0 : static_cast<std::size_t>(kind)];
        int expected = theirs.category == UTF8PROC_CATEGORY_MC ? 1 : theirs.charwidth;
        if (kind == BreakClass::V || kind == BreakClass::T) expected = 0;
        if (columns != expected || isUnassigned != (theirs.category == UTF8PROC_CATEGORY_CN) ||
            theirs.boundclass != utf8proc_get_property(alike)->boundclass) {
            BOOST_ERROR("U+" << std::hex << code);
        }
    }
}

// Later versions of Unicode add a rule only for classes that are not among these.
BOOST_AUTO_TEST_CASE(every_row_of_five_classes_ends_its_first_cluster_where_utf8proc_does) {
    constexpr std::size_t classes = ofEachClass.size();
    for (std::size_t row = 0; row < classes * classes * classes * classes * classes; ++row) {
        utf8proc_int32_t last = ofEachClass[row % classes], state = 0;
        detail::Cluster cluster{ClassOf(last)};
        for (std::size_t rest = row / classes, place = 1; place < 5; rest /= classes, ++place) {
            const utf8proc_int32_t next = ofEachClass[rest % classes];
            const bool ends = utf8proc_grapheme_break_stateful(std::exchange(last, next), next, &state);
            if (cluster.Add(ClassOf(next)) == ends) BOOST_FAIL("row " << row << ", place " << place);
            if (ends) break;
        }
    }
}

BOOST_AUTO_TEST_CASE(a_field_follows_unicode_15_whichever_utf8proc_there_is) {
    TextField field;
    field.Handle(Event::Text("नमस्ते"));
    field.Handle(Event::Press(Key::Backspace));
    // Unicode 15.1 joins the last two consonants into one character.
    BOOST_TEST(field.text == "नमस्");
    // Unicode 16 composes the first two into U+105C9.
    BOOST_TEST(detail::Composed("\U000105D2\u0307e\u0301") == "\U000105D2\u0307\u00E9");
    BOOST_TEST(detail::Composed("\u1100\u1161\u11A7") == "\uAC00\u11A7");
    BOOST_TEST(detail::Composed("e\u0301\xFF") == "e\u0301\xFF");
}

}  // namespace tactus::test
