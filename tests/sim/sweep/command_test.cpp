#include <boost/algorithm/string/replace.hpp>
#include <support/command_rig.hpp>

#include <tactus/core/table.hpp>

using namespace tactus;
using boost::algorithm::replace_all_copy;
using boost::algorithm::replace_first_copy;

namespace {

struct Spot {
    int x = 0;
    int y = 0;
};
BOOST_DESCRIBE_STRUCT(Spot, (), (x, y))

/// Adds `gain` in each step. It throws in step `break`, and goes to Finale in step `finish`.
class Adder : public Scene {
public:
    Adder(int bias, int bug) : total(bias), bug(bug) {}

private:
    void Start() override {
        gain = Param("gain", 1);
        label = Param("label", "plain");
        luck = Random().Int(0, 999);
    }
    void FixedUpdate() override {
        if (gain == 1) total += bug;
        const auto tick = static_cast<int>(Time().Ticks(GetClock()));
        if (tick == Param("break", 0)) throw std::runtime_error("=broken, \"badly\"\n");
        if (tick == Param("finish", 0)) LoadScene("finale");
        total += Input().Pressed(Key::Space) ? 1000 : gain;
        spot = {tick, -tick};
        if (tick <= 2) trail.push_back(tick);
    }

    int total, bug, gain = 0, luck = 0;
    std::string label;
    Spot spot;
    std::vector<int> trail;
    TACTUS_STATE(Adder, Scene, total, gain, luck, label, spot, trail)
};

class Finale : public Scene {
    void Start() override { prize = 7; }

    int prize = 0;
    TACTUS_STATE(Finale, Scene, prize)
};

Game AdderGame(int bias = 0, int bug = 0) {
    Game game{"adders"};
    game.SetRate(Clock::Gameplay, Hz(50));
    game.AddScene<Adder>("adder", bias, bug);
    game.AddScene<Finale>("finale");
    return game;
}

struct SweepRig : test::CommandRig {
    SweepRig() : CommandRig(AdderGame()) {}

    /// The cells of one column, with | after each.
    static std::string Column(const std::string& path, const std::string& name) {
        const Table table{Load(path), path, {"run", name}};
        std::string cells;
        for (std::size_t row = 0; row < table.Rows(); ++row) cells += table.Text(row, name) + '|';
        return cells;
    }
    void MakeShards(int count) const {
        for (int shard = 1; shard <= count; ++shard) {
            const std::string index = std::to_string(shard);
            Prepare(ten + " --shard " + index + '/' + std::to_string(count) + " -o " + index + ".csv");
        }
    }
    static std::string WithoutLastLine(const std::string& text) {
        return text.substr(0, text.rfind('\n', text.size() - 2) + 1);
    }

    const std::string ten = "sweep adder --ticks 3 --seeds 1..5 --vary gain=2,-3 --fields total,luck";
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(command, SweepRig)

BOOST_AUTO_TEST_CASE(each_row_is_what_run_gives) {
    Save("tap.txt", "10ms tap space");
    BOOST_TEST(
        Do("sweep adder --for 1s --seeds 3..4 --vary gain=2,-3 --inputs tap.txt -o a.csv").Is(0, "4 runs, 0 failed"));
    BOOST_TEST(Load("a.csv").starts_with(
        "run,seed,gain,scene,time_s,hash,total,state.gain,luck,label,spot.x,spot.y,error,check\n1,3,2,adder,1,"));
    BOOST_TEST(Column("a.csv", "total") == "1098|1098|853|853|");
    std::string hashes;
    for (const std::string options : {"3 --set gain=2", "4 --set gain=2", "3 --set gain=-3", "4 --set gain=-3"}) {
        hashes += Do("run adder --for 1s --inputs tap.txt --seed " + options).Hash() + '|';
    }
    BOOST_TEST(Column("a.csv", "hash") == hashes);
}

BOOST_AUTO_TEST_CASE(the_file_is_the_same_for_any_number_of_jobs) {
    for (const std::string jobs : {"1", "2", "7"}) {
        Prepare("sweep adder --ticks 4 --seeds 1..100 --vary break=0,2 --record-failed 1 --jobs " + jobs + " -o " +
                    jobs + ".csv",
                1);
    }
    BOOST_TEST((Load("1.csv") == Load("2.csv")));
    BOOST_TEST((Load("1.csv") == Load("7.csv")));
}

BOOST_AUTO_TEST_CASE(fields_may_be_lists_their_items_or_of_a_later_scene) {
    Prepare("sweep adder --ticks 5 --vary finish=0,3 --fields trail,trail[1],prize,spot -o a.csv");
    BOOST_TEST(Column("a.csv", "trail") == "[1, 2]||");
    BOOST_TEST(Column("a.csv", "trail[1]") == "2||");
    BOOST_TEST(Column("a.csv", "spot.y") == "-5||");
    BOOST_TEST(Column("a.csv", "prize") == "|7|");
    BOOST_TEST(Column("a.csv", "scene") == "adder|finale|");
    BOOST_TEST(Do("sweep adder --ticks 1 --fields prize -o b.csv").Is(0, "no run ended with a value for \"prize\""));
}

BOOST_AUTO_TEST_CASE(traces_take_fields_that_come_later_and_change_no_row) {
    const std::string sweep = "sweep adder --ticks 5 --vary finish=0,3 --fields total,trail[1],prize ";
    Prepare(sweep + "-o plain.csv");
    Prepare(sweep + "-o a.csv --trace-dir traces --trace-every 40ms");
    BOOST_TEST(Load("a.csv") == Load("plain.csv"));
    BOOST_TEST(Load("traces/run-2.csv").starts_with("time_s,total,trail[1],prize\n0,0,,\n0.04,2,2,\n0.08,,,7\n"));
    BOOST_TEST(Do("sweep adder --ticks 5 --fields trail --trace-dir traces -o b.csv").Is(2, "of another sweep"));
    BOOST_TEST(Do("sweep adder --ticks 5 --fields trail --trace-dir others -o b.csv").Is(0, R"(lacks "trail[0]")"));
}

BOOST_AUTO_TEST_CASE(a_trace_that_is_missing_or_cannot_be_written_ends_the_sweep) {
    Prepare(ten + " -o a.csv");
    BOOST_TEST(Do(ten + " -o a.csv --trace-dir traces").Is(2, "run 1 is done, and has no trace"));
    Prepare(ten + " -o a.csv --trace-dir traces --restart");
    BOOST_TEST(Do(ten + " -o a.csv --trace-dir traces").Is(0, "already has 10 of its 10 runs"));

    std::filesystem::create_directories("blocked/run-1.csv");
    std::filesystem::create_directory("full");
    std::filesystem::create_symlink("/dev/full", "full/run-1.csv");
    for (const std::string folder : {"blocked", "full"}) {
        BOOST_TEST(Do("sweep adder --for 60s -o b.csv --trace-dir " + folder).Is(2, "cannot write"));
        BOOST_TEST(std::ranges::count(Load("b.csv"), '\n') == 1);
    }
}

BOOST_AUTO_TEST_CASE(a_run_that_fails_has_its_error_and_a_recording_and_the_rest_go_on) {
    BOOST_TEST(
        Do("sweep adder --ticks 5 --vary break=3,0,oops,4,5 --record-failed 3 -o a.csv").Is(1, "5 runs, 4 failed"));
    BOOST_TEST(Column("a.csv", "total") == "2|5|0|3|4|");
    BOOST_TEST(Column("a.csv", "error").find("=broken, \"badly\"\\n||") != std::string::npos);
    BOOST_TEST(Do("verify a-failed/run-1.tactus").Is(1, "as it did when it was recorded"));
    BOOST_TEST(std::filesystem::exists("a-failed/run-4.tactus"));
    BOOST_TEST(!std::filesystem::exists("a-failed/run-2.tactus"));
    BOOST_TEST(!std::filesystem::exists("a-failed/run-5.tactus"));
    BOOST_TEST(Do("sweep adder --ticks 1 --vary gain=oops,1 -o b.csv").Is(1, "2 runs, 1 failed"));
}

BOOST_AUTO_TEST_CASE(text_stays_text_in_a_spreadsheet_and_on_the_terminal) {
    const test::Answer answer =
        Do("sweep adder --ticks 1 --vary label==1+1,@x,-5,\"a,\"\"b\",\x1b[2J --fields label -o a.csv");
    BOOST_TEST(Column("a.csv", "state.label") == "'=1+1|'@x|'-5|a,\"b|\\x1b[2J|");
    BOOST_TEST(Column("a.csv", "label") == "'=1+1|'@x|-5|a,\"b|\\x1b[2J|");
    BOOST_TEST(answer.out.find('\x1b') == std::string::npos);
    Prepare("merge a.csv -o b.csv");
    BOOST_TEST(Load("b.csv") == Load("a.csv"));
}

BOOST_AUTO_TEST_CASE(the_summary_has_a_histogram_as_text_and_as_json) {
    BOOST_TEST(Do(ten + " -o a.csv").Is(0, "total: 10 values, min -9, mean -1.5, max 6, sd 7.90569\n  -9 5 |####"));
    BOOST_TEST(Do(ten + " -o a.csv --json").Is(0, R"("histogram":[{"label":"-9","count":5},{"label":"6","count":5}])"));
}

BOOST_AUTO_TEST_CASE(a_file_cut_at_any_byte_is_carried_on_to_the_same_end) {
    const std::string three = "sweep adder --ticks 1 --seeds 1..3 --set label=a,b --fields label,luck -o a.csv";
    const std::string summary = Do(three).out;
    const std::string whole = Load("a.csv");
    for (std::size_t size = 0; size <= whole.size(); ++size) {
        Save("a.csv", whole.substr(0, size));
        BOOST_TEST_REQUIRE(Do(three).out == summary, "cut at " << size);
        BOOST_TEST_REQUIRE(Load("a.csv") == whole);
    }
    Save("a.csv", WithoutLastLine(whole));
    BOOST_TEST(Do(three + " --json").Is(0, "\"resumed\":2"));
}

BOOST_AUTO_TEST_CASE(a_file_of_anything_else_is_left_alone) {
    Prepare(ten + " -o a.csv");
    const std::string part = WithoutLastLine(Load("a.csv"));
    const auto expectRefusal = [&](const Game& with, const std::string& line, const std::string& content,
                                   const char* words) {
        Save("a.csv", content);
        BOOST_TEST(Do(with, line + " -o a.csv").Is(2, words));
        BOOST_TEST(Load("a.csv") == content);
    };
    expectRefusal(game, ten, "my,notes\n", "not the file of a sweep");
    expectRefusal(game, ten + " --fps 30", part, "another sweep");
    expectRefusal(game, ten + ",gain", part, "other columns");
    expectRefusal(game, ten + " --shard 1/2", part, "where shard 1/2 has run 3");
    expectRefusal(game, ten, replace_first_copy(part, ",6,", ",7,"), "a.csv:2: this row or the header has changed");
    expectRefusal(game, ten, replace_all_copy(part, "\n", "\r\n"), "another program has saved");
    expectRefusal(AdderGame(1), ten, part, "run 1 no longer gives the row");
    BOOST_TEST(Do(ten + " --fps 30 -o a.csv --restart").Is(0, "10 runs"));
}

BOOST_AUTO_TEST_CASE(a_fault_in_the_options_is_refused_before_anything_is_written) {
    for (const auto& [options, words] : {std::pair{"--fields totl", "did you mean \"total\""},
                                         {"--set gain=x", "gain"},
                                         {"--rate nothing=5", "unknown clock"},
                                         {"--set gain=1 --vary gain=2", "both --set and --vary"},
                                         {"--seed 1 --seeds 2", "not both"},
                                         {"--vary gain=", "--vary gain: no value"},
                                         {"--jobs 0", "from 1 to 1024"}}) {
        BOOST_TEST(Do(std::string{"sweep adder --ticks 1 -o a.csv "} + options).Is(2, words));
    }
    BOOST_TEST(!std::filesystem::exists("a.csv"));
}

BOOST_AUTO_TEST_CASE(shards_merge_into_the_plain_file) {
    const std::string summary = Do(ten + " -o all.csv").out;
    const std::string plain = Load("all.csv");
    for (const int count : {1, 4, 12}) {
        std::string names;
        for (int shard = count; shard >= 1; --shard) {
            names += std::to_string(shard) + ".csv ";
            std::filesystem::remove(std::to_string(shard) + ".csv");
        }
        MakeShards(count);
        BOOST_TEST(Do("merge " + names + "-o all.csv").out == summary);
        BOOST_TEST(Load("all.csv") == plain);
    }
}

BOOST_AUTO_TEST_CASE(a_merge_names_the_shard_that_is_missing_repeated_or_foreign) {
    MakeShards(3);
    Save("all.csv", "kept");
    Save("short.csv", WithoutLastLine(Load("1.csv")));
    Prepare(ten + " --shard 3/3 --fps 30 -o foreign.csv");
    Prepare(ten + ",gain --shard 3/3 -o wider.csv");
    Prepare(ten + " --shard 2/2 -o half.csv");
    for (const auto& [names, words] :
         {std::pair{"1.csv 3.csv", "run 2 of 10 is missing: none of these files has rows of shard 2/3"},
          {"short.csv 2.csv 3.csv", "run 10 of 10 is missing: shard 1/3 in \"short.csv\" is not finished"},
          {"1.csv 2.csv 3.csv 2.csv", "run 2 is in both"},
          {"1.csv half.csv 3.csv", "run 4 is in both"},
          {"1.csv 2.csv foreign.csv", "foreign.csv:2: this row is of another sweep"},
          {"1.csv 2.csv wider.csv", "other columns"},
          {"1.csv 2.csv 3.csv all.csv", "would overwrite"}}) {
        BOOST_TEST(Do(std::string{"merge -o all.csv "} + names).Is(2, words));
        BOOST_TEST(Load("all.csv") == "kept");
    }
}

BOOST_AUTO_TEST_CASE(a_shard_that_was_saved_again_merges_unless_its_values_changed) {
    Prepare(ten + " -o plain.csv");
    const std::string plain = Load("plain.csv");
    const std::string quoted = '"' + replace_all_copy(replace_all_copy(plain, ",", "\",\""), "\n", "\"\n\"") + '"';
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + replace_all_copy(plain, "\n", "\r\n"), replace_all_copy(plain, ",", ";"),
          replace_all_copy(plain, ",", "\t"), "My sweep, by seed\n\n" + replace_all_copy(plain, "\n", ",,\n,,\n"),
          quoted, plain.substr(0, plain.size() - 1)}) {
        Save("saved.csv", saved);
        BOOST_TEST(Do("merge saved.csv -o all.csv").Is(0));
        BOOST_TEST(Load("all.csv") == plain);
    }
    Save("saved.csv", replace_all_copy(replace_all_copy(plain, ",", ";"), ".", ","));
    BOOST_TEST(Do("merge saved.csv -o all.csv").Is(2, "a spreadsheet may have"));
}

BOOST_AUTO_TEST_CASE(a_varied_parameter_that_nothing_reads_is_refused_before_the_work) {
    BOOST_TEST(Do("sweep adder --ticks 1 --vary gian=1,2 -o a.csv").Is(2, "did you mean \"gain\""));
    BOOST_TEST(std::filesystem::is_empty("."));
    BOOST_TEST(Do("sweep adder --ticks 1 --vary finish=5,6 -o a.csv").Is(0, "2 runs"));
}

BOOST_AUTO_TEST_CASE(a_set_parameter_that_nothing_reads_is_refused_too) {
    BOOST_TEST(Do("sweep adder --ticks 2 --set finsh=1 -o a.csv")
                   .Is(2, R"(--set: nothing reads the unknown parameter "finsh")"));
}

BOOST_AUTO_TEST_CASE(a_trace_replaces_neither_another_sweeps_traces_nor_any_other_file) {
    Prepare("sweep adder --ticks 2 --seeds 1..3 --trace-dir traces -o a.csv");
    BOOST_TEST(Do("sweep adder --ticks 2 --trace-dir traces -o b.csv").Is(2, "is a trace of another sweep"));
    BOOST_TEST((std::filesystem::exists("traces/run-3.csv") && !std::filesystem::exists("b.csv")));

    Save("notes.txt", "mine");
    BOOST_TEST(Do("run adder --ticks 2 --trace notes.txt").Is(2, "is not a trace"));
    BOOST_TEST(Load("notes.txt") == "mine");
}

BOOST_AUTO_TEST_CASE(every_row_that_another_program_made_is_checked) {
    const std::string sweep = "sweep adder --ticks 2 --vary gain=1,2,3 -o a.csv";
    BOOST_TEST_REQUIRE(Do(AdderGame(0, 100), sweep).Is(0));
    // Both games are in this one program, so the stamp is made to name another.
    const std::string stamp = Load(".a.csv.checked");
    Save(".a.csv.checked", replace_first_copy(stamp, "program ", "program 0"));
    BOOST_TEST(Do(sweep).Is(2, "run 1 no longer gives the row"));
    BOOST_TEST(Do(AdderGame(0, 100), sweep).Is(0, "already has 3"));
    BOOST_TEST(Load(".a.csv.checked") == stamp);
}

BOOST_AUTO_TEST_CASE(the_folders_of_a_sweep_match_its_file_and_a_refusal_changes_nothing) {
    const auto filesIn = [](const char* folder) {
        std::map<std::string, std::string> files;
        for (const auto& entry : std::filesystem::directory_iterator{folder})
            files[entry.path().filename().string()] = Load(entry.path().string());
        return files;
    };
    const std::string sweep = "sweep adder --ticks 9 --set break=8 --trace-dir t -o a.csv --seeds ";
    Prepare(sweep + "1..4 --trace-every 40ms", 1);
    Save("t/notes.txt", "mine");
    const auto traces = filesIn("t");
    BOOST_TEST(Do(sweep + "1..4 --trace-every 20ms").Is(2, "--trace-every or the game has changed"));
    BOOST_TEST(Do(AdderGame(1), sweep + "1..4 --trace-every 40ms").Is(2, "the game has changed"));
    BOOST_TEST((filesIn("t") == traces));

    Prepare(sweep + "1..2 --restart", 1);
    BOOST_TEST(detail::Join(detail::KeysOf(filesIn("t"))) == "notes.txt, run-1.csv, run-2.csv");
    BOOST_TEST(detail::Join(detail::KeysOf(filesIn("a-failed"))) == "run-1.tactus, run-2.tactus");

    Save("t/run-1.csv", "0.1s tap space\n");
    BOOST_TEST(Do(sweep + "1..2 --restart --inputs t/run-1.csv").Is(2, "which is an input of this command"));
    BOOST_TEST(Do(sweep + "1..2 --restart").Is(2, "which is not a trace"));
}

BOOST_AUTO_TEST_SUITE_END()
