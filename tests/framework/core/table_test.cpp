#include <sstream>

#include <support/refusal.hpp>

#include <tactus/core/table.hpp>

namespace tactus::test::tables {

Table Bodies(std::string_view text) { return {text, "bodies.csv", {"name", "mass", "x"}}; }

std::string Read(std::string_view text) {
    const Table table = Bodies(text);
    std::ostringstream rows;
    for (std::size_t row = 0; row < table.Rows(); ++row) {
        rows << table.Text(row, "name") << ' ' << table.Number(row, "mass") << ' ' << table.Number(row, "x") << '|';
    }
    return rows.str();
}

BOOST_AUTO_TEST_SUITE(tables)

BOOST_AUTO_TEST_CASE(a_table_reads_the_same_however_it_was_saved) {
    for (const char* text : {
             "name,mass,x\nSun,1.5,-2\nIo,0.25,300\n",
             "\xEF\xBB\xBFNAME,Mass,X\r\nSun,1.5,-2\r\n\r\nIo,0.25,300",
             "name,mass,x\rSun,1.5,-2\rIo,0.25,300\r",
             "Sun,1.5,-2\nIo,0.25,3e2\n",
             "Sun, 1.5, -2\nIo, .25, +300\n",
             "Sun,\t1.5,\t-2\nIo,\t0.25,\t300\n",
             "name,\tmass,\tx\nSun,\t\"1.5\",\t-2\nIo,\t0.25,\t300\n",
             "name;mass;x\nSun;1,5;-2\nIo;0,250;300,000\n",
             "Sun\t1,5\t\u22122\nIo\t0,25\t300\n",
             "name  mass    x\nSun    1.5   -2\nIo    0.25  300\n",
             "\"name\",\"mass\",\"x\"\n\"Sun\",\"1,5\",\"-2\"\n\"Io\",\"0,25\",\"300\"\n",
             "x,note,name,mass\n-2,\"big, hot\",Sun,1.5\n300,,Io,0.25\n",
             "name,mass,x,,\nSun,1.5,-2,,\n,,,,\nIo,0.25,300,,\n",
             "Sun,1.5,-2,\nIo,0.25,300,\n",
             "Sun;1,5;-2;;\nIo;0,25;300;;\n",
             "# name mass x\nSun 1.5 -2\n# a moon\nIo 0.25 300\n",
             "name,mass,x\nSun,1.5,-2\n\xEF\xBB\xBFname,mass,x\nIo,0.25,300\n",
         }) {
        BOOST_TEST_CONTEXT(text) {
            BOOST_CHECK_NO_THROW(BOOST_TEST(Read(text) == "Sun 1.5 -2|Io 0.25 300|"));
            BOOST_CHECK_NO_THROW(BOOST_TEST(Bodies(text).Warnings().empty()));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_title_above_the_header_is_skipped_with_a_warning) {
    for (const std::string title : {"Two bodies", "Name and mass of two bodies"}) {
        const Table table = Bodies(title + "\nname,mass,x\nSun,1,2\n");
        BOOST_TEST(table.Rows() == 1U);
        BOOST_TEST_REQUIRE(table.Warnings().size() == 1U);
        BOOST_TEST(table.Warnings()[0] == "bodies.csv:1: skipped \"" + title + "\", which is above the header");
    }
}

BOOST_AUTO_TEST_CASE(names_may_hold_quotes_spaces_and_a_hash) {
    BOOST_TEST(Read("\"The \"\"Sun\"\"\",1,2\nHale Bopp,3,4\n#5,5,6\n") == "The \"Sun\" 1 2|Hale Bopp 3 4|#5 5 6|");
}

BOOST_AUTO_TEST_CASE(an_empty_file_has_no_rows) {
    for (const char* text : {"", "\n\n", "# nothing\n", "name,mass,x\n"}) BOOST_TEST(Bodies(text).Rows() == 0U);
}

BOOST_AUTO_TEST_CASE(a_fault_has_its_file_line_and_cause) {
    CHECK_BAD_INPUT(Read("name,mass\nSun,1\n"), "bodies.csv:1: the header has no column \"x\"");
    CHECK_BAD_INPUT(Read("name,mass,x,x\n"), "bodies.csv:1: the header has more than one column \"x\"");
    CHECK_BAD_INPUT(Read("Sun,1,2\r\n\r\nIo,1\r\n"), "bodies.csv:3: expected 3 fields and found 2");
    CHECK_BAD_INPUT(Read("name,mass,x\nSun,1,5,2\n"), "put semicolons between fields");
    CHECK_BAD_INPUT(Read("Sun,heavy,2\n"), "bodies.csv:1: mass: \"heavy\" is not a finite number");
    CHECK_BAD_INPUT(Read("Sun,1e999,2\n"), "not a finite number");
    CHECK_BAD_INPUT(Read("Sun,,2\n"), "mass is empty");
    CHECK_BAD_INPUT(Read("Sun;1.250;2\n"), "\"1.250\" is ambiguous; write \"1,250\" or \"1250\"");
    CHECK_BAD_INPUT(Read("Sun;1.250.000;2\n"), "thousands separators");
    BOOST_TEST((Read("Sun;1.250;0.5\n") == Read("Sun,1.25,0.5\n")));
    CHECK_BAD_INPUT(Read("Sun\t1,250\t2\n"), "\"1,250\" is ambiguous");
    CHECK_BAD_INPUT(Read("Sun;1.250,5;2\n"), "thousands separators");
    CHECK_BAD_INPUT(Read("Sun,1,2\n\"Io,1,2\n"), "bodies.csv:2: a quote is opened and not closed");
    CHECK_BAD_INPUT(Read("\xFF\xFEn"), "save the file as UTF-8");
    CHECK_BAD_INPUT(Read("Sun,1,2\n" + std::string(1001, ',') + "x"), "more than 1000 fields");
}

BOOST_AUTO_TEST_CASE(one_column_settles_its_decimal_mark_as_more_do) {
    const auto first = [](const char* text) { return Table{text, "table", {"mass"}}.Number(0, "mass"); };
    for (const char* text : {"mass\n1,250\n", "1,250\n", "mass\n\"1,250\"\n"})
        CHECK_BAD_INPUT(first(text), "ambiguous");
    for (const char* text : {"mass\n1.250\n", "mass\n1,250\n0,5\n", "mass\n1,250;\n"}) BOOST_TEST(first(text) == 1.25);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::tables
