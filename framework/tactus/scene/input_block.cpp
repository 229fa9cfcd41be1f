#include <tactus/engine/simulation.hpp>
#include <tactus/scene/input_block.hpp>

namespace tactus {

InputReader InputBlock::Input(int player) const {
    if (!scene) throw Error("this InputBlock blocks nothing; set it from BlockInput first");
    return simulation->input.ReaderFor(player, {*scene});
}

void StateAs<InputBlock>::Load(InputBlock& block, std::uint64_t scene, const LoadContext& context) {
    block = {};
    if (scene == 0 || context.simulation == nullptr) return;
    block.simulation = context.simulation;
    block.scene = context.simulation->scenes.BlockInput(scene);
}

}  // namespace tactus
