// Scenes whose state shows what a compiler or a library's version could change.

#include <tactus/tactus.hpp>

namespace tactus::probes {
namespace {

/// Folds every portable function, Rng, vectorised loops and Eigen's large algorithms into its state.
class Numerics : public Scene {
    void Start() override {}

    void FixedUpdate() override {
        for (int count = 0; count < 100; ++count) {
            const double x = Draw();
            const double y = Draw();
            FoldFunctions(x, y);
            FoldFunctions(static_cast<float>(x), static_cast<float>(y));
        }
        FoldRandom();
        FoldGeometry();
        FoldLoops<double>();
        FoldLoops<float>();
        if (Time().Ticks(GetClock()) == 2) FoldLargeMatrices();
    }

    /// Small, of any size, or any bits at all.
    double Draw() {
        const int choice = Random().Int(0, 9);
        const double small = Random().Real(-2, 2);
        if (choice == 0) return std::bit_cast<double>(Random().Next());
        return choice < 5 ? small : std::ldexp(small, Random().Int(-30, 30));
    }

    void Fold(double value) { bits = 31 * bits + (std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value)); }

    template <class Real>
    void FoldFunctions(Real x, Real y) {
        for (const Real value : {Sin(x), Cos(x), Tan(x), Asin(x), Acos(x), Atan(x), Atan2(x, y), Exp(x), Log(x),
                                 Pow(x, y), Tanh(x), Hypot(x, y)}) {
            Fold(value);
        }
    }

    void FoldRandom() {
        Fold(Random().Normal(3, 2));
        Fold(Random("named").Chance(0.3) ? 1 : 0);
        Random().Shuffle(deck);
        StableSort(deck, [](int left, int right) { return left % 3 < right % 3; });
    }

    void FoldGeometry() {
        const Vector3d axis{Random().Normal(), Random().Normal(), Random().Normal()};
        turn = Slerp(turn * FromAngleAxis(0.1, axis), FromEuler(axis), 0.1).normalized();
        Fold(ToEuler(turn).norm());
        Fold(Eased(static_cast<Ease>(Time().Ticks(GetClock()) % 31), Random().Real()));
        StepRk4(pendulum, Dt(), [](const Vector2d& at) { return Vector2d{at.y(), -Sin(at.x())}; });
        const Eigen::Matrix4f small = Eigen::Affine3d{turn}.matrix().cast<float>() + Eigen::Matrix4f::Constant(0.1F);
        Fold((small * small.inverse() * small).sum());
    }

    /// Loops of the kinds that a compiler turns into vector instructions, and would like to fuse or to reorder.
    template <class Real>
    void FoldLoops() {
        const auto count = 2 * static_cast<std::size_t>(Random().Int(20, 40));
        std::vector<Real> x(count), y(count), z(count);
        for (std::vector<Real>* row : {&x, &y}) {
            for (Real& value : *row) value = static_cast<Real>(Random().Real(-2, 2));
        }
        for (std::size_t i = 0; i < count; i += 2) {
            z[i] = x[i] * y[i] - x[i + 1] * y[i + 1];
            z[i + 1] = x[i] * y[i + 1] + x[i + 1] * y[i];
        }
        for (std::size_t i = 0; i < count; i += 2) {
            x[i] = x[i] * y[i] - z[i];
            x[i + 1] = x[i + 1] * y[i + 1] + z[i + 1];
        }
        for (std::size_t i = 0; i < count; ++i) y[i] += x[i] * z[i] / std::sqrt(1 + x[i] * x[i]);
        Real sum = 0;
        for (std::size_t i = 0; i < count; ++i) sum += x[i] * y[i];
        Fold(sum);
        for (const Real value : y) Fold(value);
    }

    // The product is deep enough for Eigen to split it by the size of the caches.
    void FoldLargeMatrices() {
        Eigen::MatrixXd wide(130, 1100);
        for (double& element : wide.reshaped()) element = Random().Real(-1, 1);
        const Eigen::MatrixXd square = wide * wide.transpose();
        solution = square.partialPivLu().solve(wide.col(0));
        Fold(square.sum());
    }

    std::uint64_t bits = 0;
    std::vector<int> deck{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    Quaterniond turn = Quaterniond::Identity();
    Vector2d pendulum{3, 0};
    Eigen::VectorXd solution;
    /// Its width differs between the targets.
    long negative = -7;
    TACTUS_STATE(Numerics, Scene, bits, deck, turn, pendulum, solution, negative)
};

/// Types into a field, and rubs out, characters on which the versions of Unicode disagree.
class Letters : public Scene {
    void Start() override {}

    void FixedUpdate() override {
        constexpr std::array pieces{"नमस्ते",   "क्",          "ष",      "\u0301", "e",          "\u1112",
                                    "\u1161", "\u11A7",     "\u200D", "👩",     "🇰",          "☰",
                                    "★",      "\U000105D2", "\u0307", "\u0897", "\U0001FAE9", "\u0CC0"};
        for (int count = 0; count < 3; ++count) {
            field.Handle(Event::Text(pieces[static_cast<std::size_t>(Random().Int(0, int{pieces.size()} - 1))]));
        }
        field.Handle(Event::Press(Key::Backspace));
        columns = TextWidth(field.text);
    }

    TextField field{.maxLength = 1000};
    int columns = 0;
    TACTUS_STATE(Letters, Scene, field, columns)
};

/// Eigen 5 adds up these products in another order than Eigen 3.
class Dots : public Scene {
    void Start() override {}

    void FixedUpdate() override {
        const Vector3d first{Random().Real(), Random().Real(), Random().Real()};
        product = first.dot(Vector3d{Random().Real(), Random().Real(), Random().Real()});
    }

    double product = 0;
    TACTUS_STATE(Dots, Scene, product)
};

}  // namespace
}  // namespace tactus::probes

void AddProbeScenes(tactus::Game& game) {
    game.AddScene<tactus::probes::Numerics>("numerics");
    game.AddScene<tactus::probes::Letters>("letters");
    game.AddScene<tactus::probes::Dots>("dots");
}
