#include <climits>

#include <support/refusal.hpp>

#include <tactus/canvas/pixels.hpp>
#include <tactus/canvas/widgets.hpp>
#include <tactus/math/rng.hpp>

namespace tactus::test::canvases {

constexpr Color red{0xff0000}, blue{0x0000ff};

/// Every wide cell has its second half, and no cell holds a control code.
bool IsSound(const Canvas& canvas) {
    for (int y = 0; y < canvas.Height(); ++y) {
        for (int x = 0; x < canvas.Width(); ++x) {
            const Cell& cell = canvas.At(x, y);
            const Cell& next = canvas.At(x + 1, y);
            if ((cell.width == 2) != (next.width == 0) || (x == 0 && cell.width == 0)) return false;
            if ((cell.width == 2 && cell.style != next.style) || (cell.width == 0) != cell.Text().empty()) return false;
            if (std::ranges::any_of(cell.Text(), [](unsigned char byte) { return byte < ' '; })) return false;
        }
    }
    return true;
}

BOOST_AUTO_TEST_SUITE(canvases)

BOOST_AUTO_TEST_CASE(drawing_over_half_of_a_wide_character_blanks_the_other_half) {
    for (const auto& [x, text, shown] : {std::tuple{0, "#", "# 글|\n"},
                                         {1, "#", " #글|\n"},
                                         {2, "#", "한# |\n"},
                                         {3, "#", "한 #|\n"},
                                         {1, "字", " 字 |\n"}}) {
        Canvas canvas{5, 1};
        canvas.Text(0, 0, "한글|");
        canvas.Text(x, 0, text);
        BOOST_TEST(canvas.ToText() == shown);
    }
}

BOOST_AUTO_TEST_CASE(a_wide_character_cut_by_an_edge_is_a_space_and_does_not_wrap) {
    Canvas canvas{80, 2};
    canvas.Fill({0, 0, 80, 1}, ".");
    BOOST_TEST(canvas.Text(79, 0, "한") == 81);
    canvas.Text(-1, 0, "한a");
    BOOST_TEST(canvas.ToText() == " a" + std::string(77, '.') + "\n\n");
}

BOOST_AUTO_TEST_CASE(characters_take_the_columns_that_terminals_give_them) {
    for (const auto& [text, width] : {std::pair{"한", 2},
                                      {"\u1112\u1161\u11AB", 2},
                                      {"ｶﾞ", 2},
                                      {"e\u0301", 1},
                                      {"あ", 2},
                                      {"😀", 2},
                                      {"👍🏽", 2},
                                      {"👨\u200D👩\u200D👧\u200D👦", 2},
                                      {"🇰🇷", 2},
                                      {"❤", 1},
                                      {"❤\uFE0F", 2},
                                      {"1\uFE0F\u20E3", 2},
                                      {"का", 2}}) {
        BOOST_TEST_CONTEXT(text) {
            Canvas canvas{4, 1};
            BOOST_TEST(canvas.Text(0, 0, text) == width);
            BOOST_TEST(TextWidth(text) == width);
            BOOST_TEST(canvas.At(0, 0).Text() == text);
        }
    }
    BOOST_TEST(TextWidth("\u1161\u11AB") == 0);
    BOOST_TEST(TextWidth("\u1112\u1112\u1161") == 4);
    BOOST_TEST(TextWidth("🇰🇷🇯🇵") == 4);
}

BOOST_AUTO_TEST_CASE(the_longest_emoji_is_whole_and_new_ones_are_wide) {
    const std::string kiss = "👩🏻\u200D❤\uFE0F\u200D💋\u200D👨🏿";
    BOOST_TEST(kiss.size() == 35U);
    Canvas canvas{4, 1};
    BOOST_TEST(canvas.Text(0, 0, kiss) == 2);
    BOOST_TEST(canvas.At(0, 0).Text() == kiss);
    for (const char* wide : {"\U0001FAE9", "\U0001FA89", "\U0001F6D8", "\U0002EBF0"}) BOOST_TEST(TextWidth(wide) == 2);
}

BOOST_AUTO_TEST_CASE(marks_that_do_not_fit_a_cell_are_left_off_whole) {
    std::string piled = "e";
    for (int mark = 0; mark < 100; ++mark) piled += "\u0301";
    Canvas canvas{3, 1};
    canvas.Text(0, 0, piled + "x");
    BOOST_TEST(canvas.ToText() == piled.substr(0, 1 + 18 * 2) + "x\n");
}

BOOST_AUTO_TEST_CASE(control_codes_show_as_harmless_text) {
    Canvas canvas{20, 1};
    canvas.Text(0, 0, "K\x1b[2J\a\xc2\x9b\xff\n\xe2\x80\xae\x7fm");
    BOOST_TEST(canvas.ToText() == "K�[2J�����m\n");
}

BOOST_AUTO_TEST_CASE(resizing_clips_and_keeps_its_memory) {
    Canvas canvas{80, 24};
    const Cell* memory = canvas.Row(0).data();
    const auto draw = [&](int width, int height) {
        canvas.Resize(width, height);
        canvas.Text(8, 2, "edge");
        canvas.Text(79, 23, "#");
        return canvas.ToText();
    };
    const std::string whole = draw(80, 24);
    BOOST_TEST(draw(10, 3) == "\n\n        ed\n");
    BOOST_TEST(draw(0, 0) == "");
    BOOST_TEST(draw(-5, INT_MAX) == std::string(2000, '\n'));
    BOOST_TEST(draw(80, 24) == whole);
    BOOST_TEST(canvas.Row(0).data() == memory);
}

BOOST_AUTO_TEST_CASE(a_sub_canvas_has_its_own_origin_and_draws_only_within_all_its_parents) {
    Canvas canvas{8, 3};
    canvas.Fill(canvas.Bounds(), ".");
    Canvas inner = canvas.Sub({2, 1, 4, 5}).Sub({-1, 0, 9, 1});
    inner.Text(0, 0, "abcdefgh");
    inner.Text(1, 1, "below");
    BOOST_TEST(canvas.ToText() == "........\n..bcde..\n........\n");
    BOOST_TEST(inner.Width() == 9);
    BOOST_TEST(inner.At(1, 0).Text() == "b");
    CHECK_REFUSED(inner.Resize(1, 1), "sub-canvas");
}

BOOST_AUTO_TEST_CASE(drawing_with_no_background_keeps_the_one_that_is_there) {
    Canvas canvas{2, 1};
    canvas.Clear({red, blue});
    canvas.Text(0, 0, "a", Bold());
    BOOST_TEST((canvas.At(0, 0).style == Style{{}, blue, Attributes::Bold}));
    canvas.Fade({1, 0, 1, 1}, Color{0}, 0.5);
    BOOST_TEST((canvas.At(1, 0).style == Style{Color{0x800000}, Color{0x000080}}));
}

BOOST_AUTO_TEST_CASE(points_add_up_and_place_text) {
    Canvas canvas{4, 2};
    canvas.Text(Point{1, 3} + Point{4, 2} - Point{1, 1} + -Point{2, 3}, "x");
    BOOST_TEST(canvas.ToText() == "\n  x\n");
    BOOST_TEST((Point{1, 9} < Point{2, 0}));
}

BOOST_AUTO_TEST_CASE(text_is_aligned_by_columns) {
    Canvas canvas{9, 2};
    canvas.Text(4, 0, "a한", {}, Align::Center);
    canvas.Text(8, 1, "한글", {}, Align::Right);
    BOOST_TEST(canvas.ToText() == "   a한\n     한글\n");
}

BOOST_AUTO_TEST_CASE(a_paragraph_breaks_at_spaces_and_else_between_characters) {
    for (const auto& [text, align, rows, shown] : {
             std::tuple{"one two three", Align::Left, 2, "one two\nthree\n\n"},
             {"one two   \nthree", Align::Right, 2, "one two\n  three\n\n"},
             {"a\r\n\r\nbcd", Align::Center, 3, "   a\n\n  bcd\n"},
             {"가나다라마", Align::Left, 2, "가나다\n라마\n\n"},
             {"  in by two and on and on", Align::Left, 4, "  in by\ntwo and\non and\n"},
         }) {
        Canvas canvas{7, 3};
        BOOST_TEST(canvas.Paragraph(canvas.Bounds(), text, {}, align) == rows);
        BOOST_TEST(canvas.ToText() == shown);
    }
}

BOOST_AUTO_TEST_CASE(boxes_lines_and_sprites) {
    Canvas canvas{10, 4};
    canvas.Fill(canvas.Bounds(), ".");
    canvas.Box({0, 0, 8, 3}, {}, "Title");
    canvas.Sprite(7, 2, "a b\n c");
    BOOST_TEST(canvas.ToText() == "╭─ Tit─╮..\n│      │..\n╰──────a.b\n........c.\n");
    canvas.Clear();
    canvas.Line({9, 3}, {0, 0}, "*");
    BOOST_TEST(canvas.ToText() == "**\n  ***\n     ***\n        **\n");
}

BOOST_AUTO_TEST_CASE(braille_dots_are_numbered_as_in_unicode) {
    Canvas canvas{9, 1};
    Pixels pixels{canvas};
    int cell = 0;
    for (const Point dot : {Point{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}}) {
        pixels.Set(2 * cell++ + dot.x, dot.y);
        pixels.Set(16 + dot.x, dot.y);
    }
    BOOST_TEST(canvas.ToText() == "\u2801\u2802\u2804\u2808\u2810\u2820\u2840\u2880\u28FF\n");
}

BOOST_AUTO_TEST_CASE(each_half_block_keeps_its_colour) {
    Canvas canvas{4, 1};
    Pixels pixels{canvas, Pixels::Kind::HalfBlocks};
    pixels.Sprite(0, 0, "r rr\n rrb", {{'r', red}, {'b', blue}});
    BOOST_TEST(canvas.ToText() == "▀▄█▄\n");
    BOOST_TEST((canvas.At(3, 0).style == Style{blue, red}));
    pixels.Set(3, 0, blue);
    pixels.Set(2, 0, blue);
    BOOST_TEST(canvas.At(3, 0).Text() == "█");
    BOOST_TEST((canvas.At(2, 0).style == Style{blue, red}));
}

BOOST_AUTO_TEST_CASE(a_circle_is_the_edge_of_its_disc) {
    Canvas canvas{11, 3};
    Pixels pixels{canvas, Pixels::Kind::HalfBlocks};
    pixels.Circle({2, 2}, 2);
    pixels.Disc({8, 2}, 2);
    BOOST_TEST(canvas.ToText() == "▄▀▀▀▄ ▄███▄\n█   █ █████\n ▀▀▀   ▀▀▀\n");
}

BOOST_AUTO_TEST_CASE(shapes_as_large_as_an_int_are_clipped_exactly) {
    Canvas canvas{3, 3};
    canvas.Line({INT_MIN, INT_MIN}, {INT_MAX, INT_MAX}, "\\");
    BOOST_TEST(canvas.ToText() == "\\\n \\\n  \\\n");
    canvas.Box({1, 1, INT_MAX, INT_MAX}, {}, {}, Border::Ascii);
    BOOST_TEST(canvas.ToText() == "\\\n +-\n |\n");
    Pixels{canvas}.Disc({0, 0}, INT_MAX);
    BOOST_TEST(canvas.ToText() == "⣿⣿⣿\n⣿⣿⣿\n⣿⣿⣿\n");
}

BOOST_AUTO_TEST_CASE(any_drawing_at_any_coordinates_leaves_sound_cells_and_spares_what_is_outside) {
    Rng rng{3};
    const auto number = [&] {
        return rng.Chance(0.8) ? rng.Int(-4, 14) : rng.Chance(0.5) ? INT_MIN + rng.Int(0, 3) : INT_MAX - rng.Int(0, 3);
    };
    const auto point = [&] { return Point{number(), number()}; };
    const auto rect = [&] { return Rect{number(), number(), number(), number()}; };
    const std::array<std::string, 4> texts{"한글 a\n😀 b", "字", "\x1b\xff\u0301", ""};

    Canvas screen{14, 8};
    for (int round = 0; round < 10'000; ++round) {
        Canvas window = screen.Sub({0, 1, 14, 6});
        Canvas canvas = window.Sub(rng.Chance(0.5) ? rect() : window.Bounds());
        Pixels pixels{canvas, rng.Chance(0.5) ? Pixels::Kind::Braille : Pixels::Kind::HalfBlocks};
        const std::string& text = texts[rng.Int(0U, 3U)];
        const Point at = point();
        const Rect area = rect();
        const auto align = static_cast<Align>(rng.Int(0, 2));
        switch (rng.Int(0, 15)) {
            case 0: canvas.Clear(blue); break;
            case 1: canvas.Text(at.x, at.y, text, red, align); break;
            case 2: canvas.Paragraph(area, text, blue, align); break;
            case 3: canvas.Sprite(at.x, at.y, text); break;
            case 4: canvas.Fill(area.Inset(at.x, at.y), text); break;
            case 5: canvas.Line(at, point(), text); break;
            case 6: canvas.Box(area.Centered(at.x, at.y), red, text); break;
            case 7: canvas.Fade(area, red, 0.5); break;
            case 8: pixels.Line(at, point(), red); break;
            case 9: pixels.Circle(at, number()); break;
            case 10: pixels.Sprite(at.x, at.y, text, {{'a', red}}); break;
            case 11: Menu{{text, "a\tb"}, at.x}.Draw(canvas, area); break;
            case 12: TextField{.text = text, .afterCaret = at.x}.Draw(canvas, area); break;
            case 13: Slider{.value = at.x / 10.0}.Draw(canvas, area); break;
            case 14: Dialog{text, text, {text}, at.x}.Draw(canvas); break;
            default: DrawBar(canvas, area, at.x / 10.0);
        }
        BOOST_TEST_REQUIRE(IsSound(screen), "round " << round);
    }
    for (const int y : {0, 7}) BOOST_TEST(std::ranges::count(screen.Row(y), Cell{}) == 14);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::canvases
