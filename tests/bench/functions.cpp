#include <cmath>

#include <bench/stage.hpp>

namespace bench {
namespace {

template <class Real>
void CompareFunction(Table& table, const std::string& name, Real (*ours)(Real), Real (*glibcs)(Real), double low,
                     double high) {
    tactus::Rng rng{1};
    std::vector<Real> arguments(4096);
    for (Real& argument : arguments) argument = static_cast<Real>(rng.Real(low, high));
    const auto calling = [&](Real (*function)(Real)) -> Work {
        return [&arguments, function](std::int64_t times) {
            for (std::size_t index = 0; index < static_cast<std::size_t>(times); ++index) {
                benchmark::DoNotOptimize(function(arguments[index % 4096]));
            }
        };
    };
    table.Compare(name + (sizeof(Real) == 4 ? " of a float" : " of a double") + ", against glibc", AtMost(2),
                  calling(ours), calling(glibcs));
}

void Functions(Table& table) {
    CompareFunction<double>(table, "Sin", tactus::Sin, ::sin, -10, 10);
    CompareFunction<double>(table, "Cos", tactus::Cos, ::cos, -10, 10);
    CompareFunction<double>(table, "Exp", tactus::Exp, ::exp, -20, 20);
    CompareFunction<double>(table, "Log", tactus::Log, ::log, 0.001, 1000);
    CompareFunction<float>(table, "Sin", tactus::Sin<float>, ::sinf, -10, 10);
    CompareFunction<float>(table, "Cos", tactus::Cos<float>, ::cosf, -10, 10);
    CompareFunction<float>(table, "Exp", tactus::Exp<float>, ::expf, -20, 20);
    CompareFunction<float>(table, "Log", tactus::Log<float>, ::logf, 0.001, 1000);
}

const Group functionsGroup("functions", Functions);

}  // namespace
}  // namespace bench
