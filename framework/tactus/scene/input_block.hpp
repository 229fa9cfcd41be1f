#pragma once

#include <memory>

#include <tactus/input/input_reader.hpp>
#include <tactus/state/codec.hpp>

namespace tactus {

/// While it exists, Input() in its scene shows no keys, text or mouse buttons, and they are not kept for later.
/// Messages, joins and the screen's size still come. It can be state, or a local of a coroutine.
class InputBlock {
public:
    InputBlock() = default;
    InputBlock(InputBlock&&) noexcept = default;
    InputBlock& operator=(InputBlock&&) noexcept = default;

    void Release() noexcept { scene.reset(); }
    explicit operator bool() const { return scene != nullptr; }

    /// What it hides: for a key that skips the transition.
    [[nodiscard]] InputReader Input(int player = 1) const;

private:
    friend class GameNode;
    friend struct StateAs<InputBlock>;

    detail::Simulation* simulation = nullptr;
    /// The id of its scene.
    std::shared_ptr<const std::uint64_t> scene;
};

template <>
struct StateAs<InputBlock> {
    static std::uint64_t Save(const InputBlock& block) { return block ? *block.scene : 0; }
    static void Load(InputBlock& block, std::uint64_t scene, const LoadContext& context);
};

}  // namespace tactus
