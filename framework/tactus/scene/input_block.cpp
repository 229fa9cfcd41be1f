#include <tactus/scene/input_block.hpp>
#include <tactus/scene/node_host.hpp>

namespace tactus {

InputReader InputBlock::Input(int player) const {
    if (!scene) throw Error("this InputBlock blocks nothing; set it from BlockInput first");
    return host->InputPastBlocks(*scene, player);
}

void StateAs<InputBlock>::Load(InputBlock& block, std::uint64_t scene, const LoadContext& context) {
    block = {};
    if (scene == 0 || context.host == nullptr) return;
    block.host = context.host;
    block.scene = context.host->BlockInput(scene);
}

}  // namespace tactus
