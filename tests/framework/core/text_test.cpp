#include <support/refusal.hpp>

#include <tactus/core/text.hpp>

namespace tactus::test::texts {

BOOST_AUTO_TEST_SUITE(texts)

BOOST_AUTO_TEST_CASE(printable_text_cannot_act_on_a_terminal) {
    BOOST_TEST(detail::Printable("한\x1b[2J\a\xc2\x9b\xff\n") == R"(한\x1b[2J\x07\xc2\x9b\xff\n)");
}

BOOST_AUTO_TEST_CASE(quoting_loses_no_byte) {
    std::string bytes;
    for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
    const std::string quoted = detail::Quote(bytes);
    BOOST_TEST(detail::Unescape(quoted.substr(1, quoted.size() - 2)) == bytes);
    for (const char* text : {"\\", "\\q", "\\x1", "\\xzz", "\\x+1"}) {
        BOOST_TEST_INFO(text);
        CHECK_BAD_INPUT(detail::Unescape(text), "a backslash");
    }
}

BOOST_AUTO_TEST_CASE(an_unknown_name_gets_a_suggestion_only_if_one_is_near) {
    BOOST_TEST(detail::UnknownName("key", "spcae", {"enter", "space"}) ==
               R"(unknown key "spcae" (did you mean "space"?); the keys are: enter, space)");
    BOOST_TEST(detail::UnknownName("key", "jump", {"enter"}) == R"(unknown key "jump"; the keys are: enter)");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::texts
