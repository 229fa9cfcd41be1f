#include <bench/stage.hpp>
#include <fmt/format.h>
#include <support/allocations.hpp>

#include <tactus/terminal/screen.hpp>

namespace bench {
namespace {

void AddCount(Table& table, const std::string& name, std::size_t count, double most) {
    table.Add({name, std::to_string(count), "", static_cast<double>(count), AtMost(most)});
}

void Console(Table& table) {
    tactus::Canvas canvas{200, 60};
    tactus::detail::ScreenWriter writer{tactus::detail::ColorDepth::Full};
    const auto show = [&](int x) {
        canvas.Clear();
        canvas.Box(canvas.Bounds(), tactus::Color{0x8490b4}, "한글");
        tactus::Pixels{canvas}.Circle({60, 60}, 40);
        canvas.Text(x, 50, "@");
        return writer.Write(canvas).size();
    };
    show(150);
    AddCount(table, "bytes for an unchanged frame", show(150), 0);
    show(151);
    const std::size_t before = tactus::test::Allocations();
    const std::size_t moved = show(152);
    const std::size_t allocations = tactus::test::Allocations() - before;
    AddCount(table, "bytes for one moved character", moved, 40);
    AddCount(table, "allocations to draw and diff 200 x 60 cells", allocations, 0);

    const Usage still =
        RunInTerminal({TACTUS_PROGRAM, "play", "status", "--record", "still.tactus", "--save", "save=still.save"}, 5s);
    table.Add({"percent of a core for a still scene", AsTime(still.processorSeconds), AsTime(still.seconds),
               100 * still.processorSeconds / still.seconds, AtMost(2)});
}

const Group consoleGroup("console", Console);

}  // namespace
}  // namespace bench
