#include <tactus/scene/simulation.hpp>

namespace tactus {
namespace {

std::shared_ptr<const detail::NodeId> BlocksOf(detail::StackedScene& scene) {
    if (!scene.blocks) scene.blocks = std::make_shared<const detail::NodeId>(scene.id);
    return scene.blocks;
}

}  // namespace

InputBlock GameNode::BlockInput() {
    GetSimulation().gate.Admit();
    InputBlock block;
    block.simulation = simulation;
    block.scene = BlocksOf(*home);
    return block;
}

InputReader InputBlock::Input(int player) const {
    if (!scene) throw Error("this InputBlock blocks nothing; set it from BlockInput first");
    return simulation->input.ReaderFor(player, {*scene});
}

void StateAs<InputBlock>::Load(InputBlock& block, std::uint64_t scene, const LoadContext& context) {
    block = {};
    if (scene == 0 || context.simulation == nullptr) return;
    detail::StackedScene* const stacked = context.simulation->stack.Find(scene);
    block.simulation = context.simulation;
    // A service may keep one after its scene has ended.
    block.scene = stacked != nullptr ? BlocksOf(*stacked) : std::make_shared<const detail::NodeId>(scene);
}

}  // namespace tactus
