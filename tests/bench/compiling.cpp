#include <fstream>

#include <bench/bench.hpp>
#include <fmt/format.h>

namespace bench {
namespace {

void Compiling(Table& table) {
    const auto compiling = [](const std::string& source) -> Trial {
        std::vector<std::string> words;
        std::ifstream command{TACTUS_COMPILE_GAME};
        for (std::string word; std::getline(command, word);) {
            if (!word.empty()) words.push_back(word);
        }
        words.insert(words.end(), {"-c", source, "-o", "compiled.o"});
        return [words] { return RunProgram(words).processorSeconds; };
    };
    std::ofstream{"geometry.cpp"} << "#include <Eigen/Geometry>\n";
    table.CompareTrials("compiling the README's scene, against Eigen/Geometry", AtMost(2), 5,
                        compiling(TACTUS_SOURCES "/examples/hop.cpp"), compiling("geometry.cpp"));
}

// Both games are the starter. One is made by tactus_add_game, and the other by add_executable.
void Building(Table& table) {
    const auto seconds = [](const std::vector<std::string>& words) { return RunProgram(words).seconds; };
    std::filesystem::copy(TACTUS_SOURCES "/examples/starter", "starter");
    std::ofstream{"starter/CMakeLists.txt", std::ios::app}
        << "add_executable(plain main.cpp)\ntarget_link_libraries(plain tactus::sim)\n";
    RunProgram(
        {"cmake", "-S", "starter", "-B", "built", "-G", "Ninja", std::string{"-DTACTUS_FOLDER="} + TACTUS_SOURCES});
    const double libraries = seconds({"cmake", "--build", "built", "--target", "tactus_sim"});
    const double first = seconds({"cmake", "--build", "built", "--target", "catch"});
    table.Add({"minutes to build tactus for a game", AsTime(libraries), "", libraries / 60, AtMost(3)});
    table.Add({"seconds to build the starter the first time", AsTime(first), "", first, AtMost(15)});
    const auto rebuilding = [&](const char* target) -> Trial {
        return [=] {
            std::ofstream{"starter/game.hpp", std::ios::app} << "// changed\n";
            return seconds({"cmake", "--build", "built", "--target", target});
        };
    };
    table.CompareTrials("rebuilding the starter, against add_executable", AtMost(0.5), 5, rebuilding("catch"),
                        rebuilding("plain"));
}

const Group compilingGroup("compiling", Compiling);
const Group buildingGroup("building", Building);

}  // namespace
}  // namespace bench
