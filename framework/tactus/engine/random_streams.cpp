#include <array>

#include <tactus/core/digest.hpp>
#include <tactus/engine/random_streams.hpp>

namespace tactus::detail {

RandomStreams::RandomStreams(std::uint64_t seed) : seed(seed), inUpdate{Make("update", ""), {}} {}

void RandomStreams::Restart(std::size_t clocks) {
    inSteps.clocks.resize(clocks);
    inSteps.named.clear();
    inUpdate.update = Make("update", "");
    inUpdate.named.clear();
}

Rng RandomStreams::Make(std::string_view prefix, std::string_view name) const {
    // Only a long name of the game's own needs the heap.
    std::array<char, 64> bytes;
    const std::size_t size = sizeof seed + prefix.size() + name.size();
    if (size > bytes.size()) return Rng{Digest(ToBytes(seed).append(prefix).append(name))};
    RawWriter{bytes.data()}.Put(seed);
    name.copy(bytes.data() + sizeof seed + prefix.copy(bytes.data() + sizeof seed, prefix.size()), name.size());
    return Rng{Digest({bytes.data(), size})};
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
