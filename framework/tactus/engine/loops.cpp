#include <tactus/engine/loops.hpp>
#include <tactus/math/guard.hpp>

namespace tactus::detail {
namespace {

/// A loop cut into more parts than there are workers, since some indices may take longer than others.
class SharedLoop {
public:
    SharedLoop(const Loop& loop, Workers& workers)
        : loop(loop), workers(workers), parts(std::min({loop.count, 32 * workers.Count(), mostParts})) {}

    /// Gives the exception of the lowest index.
    std::exception_ptr Run() noexcept {
        try {
            workers.Run(
                parts, [](void* self, std::size_t part) noexcept { static_cast<SharedLoop*>(self)->RunPart(part); },
                this);
        } catch (...) {
            return std::current_exception();
        }
        const auto* const first =
            std::find_if(errors.data(), errors.data() + parts, [](const auto& error) { return error != nullptr; });
        return first != errors.data() + parts ? *first : nullptr;
    }

private:
    static constexpr std::size_t mostParts = 256;

    void RunPart(std::size_t part) noexcept {
        const EditionScope scope{edition};
        try {
            ExpectPortableArithmetic(nullptr);
            errors[part] = loop.Run(StartOfPart(part, parts, loop.count), StartOfPart(part + 1, parts, loop.count));
        } catch (...) {
            errors[part] = std::current_exception();
        }
    }

    const Loop& loop;
    Workers& workers;
    std::size_t parts;
    Edition edition = runningEdition;
    std::array<std::exception_ptr, mostParts> errors{};
};

std::exception_ptr RunBackwards(const Loop& loop) noexcept {
    std::exception_ptr lowest;
    for (std::size_t end = loop.count; end > 0; --end) {
        if (const std::exception_ptr error = loop.Run(end - 1, end)) lowest = error;
    }
    return lowest;
}

}  // namespace

void Loops::Run(const Loop& loop, const Game& game, Calls& calls) const {
    using enum Way;
    const Way way = chooser ? (*chooser)(loop.site) : OnWorkers;
    const bool isShared = way == OnWorkers && game.workers != nullptr && game.workers->Count() > 1 && loop.count > 1;
    std::exception_ptr error;
    const bool onlyRead = calls.GetGate().RunLoop([&] {
        if (isShared) {
            error = SharedLoop{loop, *game.workers}.Run();
        } else {
            error = way == Backwards ? RunBackwards(loop) : loop.Run(0, loop.count);
        }
    });
    if (error) std::rethrow_exception(error);
    if (!onlyRead) throw Error("a PauseHold cannot be released inside ParallelFor or ParallelSum");
}

}  // namespace tactus::detail
