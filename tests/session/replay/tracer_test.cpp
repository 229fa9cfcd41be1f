#include <boost/test/unit_test.hpp>
#include <support/refusal.hpp>

#include <tactus/replay/tracer.hpp>

namespace tactus::test {
namespace {

/// Steps every 20 ms. Its list has one item, then two, then none.
class TracedScene : public Scene {
    void Start() override {}
    void FixedUpdate() override {
        ++steps;
        points.resize((steps + 1) % 3, {7, 8});
    }

    std::size_t steps = 0;
    std::vector<Point> points{{1, 2}};

    TACTUS_STATE(TracedScene, Scene, steps, points)
};

struct TracerRig {
    TracerRig() { manager.LoadScene("traced"); }

    static Game MakeGame() {
        Game made{"traces"};
        made.SetRate(Clock::Gameplay, Hz(50));
        made.AddScene<TracedScene>("traced");
        return made;
    }

    Game game = MakeGame();
    SceneManager manager{game};
    std::string csv;
    detail::Tracer::Sink sink = [this](std::string_view text) { csv += text; };
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(Traces, TracerRig)

BOOST_AUTO_TEST_CASE(RowsFallAtTheIntervalWhateverTheFrames) {
    const detail::Tracer tracer{manager, sink, {"steps"}, 50ms};
    for (const auto length : {7ms, 130ms, 13ms}) manager.RunFrame(length);
    BOOST_TEST(csv == "time_s,steps\n0,0\n0.05,2\n0.1,5\n0.15,7\n");
}

BOOST_AUTO_TEST_CASE(TheFirstRowFixesTheColumns) {
    const detail::Tracer tracer{manager, sink, {}, 0ms};
    for (int frame = 0; frame < 2; ++frame) manager.RunFrame(20ms);
    BOOST_TEST(csv == "time_s,steps,points[0].x,points[0].y\n0,0,1,2\n0.02,1,1,2\n0.04,2,,\n");
    BOOST_TEST(tracer.LeftOut() == "points[1].x");
}

BOOST_AUTO_TEST_CASE(ColumnsComeInTheOrderChosenAndOnce) {
    const detail::Tracer tracer{manager, sink, {"points[0].y", "steps", "points"}, 1s};
    BOOST_TEST(csv == "time_s,points[0].y,steps,points[0].x\n0,2,0,1\n");
}

BOOST_AUTO_TEST_CASE(AnUnknownFieldIsRefusedWithTheNearest) {
    CHECK_BAD_INPUT(detail::FieldPath{"step"}.Expect(manager), "did you mean \"steps\"");
    CHECK_BAD_INPUT(detail::FieldPath{"points[0].z"}.Expect(manager), "points[0].x");
    for (const char* path : {"points[1]", "points[", "points[-1]", "steps.", "steps[0]"}) {
        CHECK_BAD_INPUT(detail::FieldPath{path}.Expect(manager), "unknown field");
    }
}

BOOST_AUTO_TEST_CASE(TextStaysTextInACell) {
    for (const auto& [value, cell] :
         std::vector<std::pair<detail::Value, std::string>>{{{}, ""},
                                                            {true, "true"},
                                                            {-3, "-3"},
                                                            {0.1, "0.1"},
                                                            {"하나", "하나"},
                                                            {"a,b", "\"a,b\""},
                                                            {"a;b", "\"a;b\""},
                                                            {"say \"hi\"", R"("say ""hi""")"},
                                                            {"=1+1", "'=1+1"},
                                                            {" @x", "' @x"},
                                                            {"-3", "'-3"},
                                                            {"+1,2", "\"'+1,2\""},
                                                            {"a\nb\x1b", R"(a\nb\x1b)"}}) {
        BOOST_TEST(detail::CsvCell(value) == cell);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
