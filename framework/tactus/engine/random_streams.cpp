#include <tactus/core/digest.hpp>
#include <tactus/engine/random_streams.hpp>

namespace tactus::detail {

RandomStreams::RandomStreams(std::uint64_t seed) : seed(seed) { RestartUpdate(); }

Rng RandomStreams::Make(std::string_view prefix, std::string_view name) const {
    return Rng{Digest(ToBytes(seed).append(prefix).append(name))};
}

void RandomStreams::AddClock(std::uint32_t slot, const std::string& label) {
    if (slot >= inSteps.clocks.size()) inSteps.clocks.resize(slot + 1);
    *inSteps.clocks[slot].rng = Make("clock:", label);
}

Rng& RandomStreams::Named(std::string_view name, bool fromUpdate) {
    if (const auto hashed = inSteps.named.find(name); hashed != inSteps.named.end()) return hashed->second;
    auto stream = inUpdate.named.find(name);
    if (stream == inUpdate.named.end()) stream = inUpdate.named.emplace(name, Make("named:", name)).first;
    return fromUpdate ? stream->second : inSteps.named.insert(inUpdate.named.extract(stream)).position->second;
}

}  // namespace tactus::detail
