#include <fstream>

#include <bench/bench.hpp>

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

const Group compilingGroup("compiling", Compiling);

}  // namespace
}  // namespace bench
