#include <algorithm>

#include <boost/container/small_vector.hpp>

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
    boost::container::small_vector<char, 64> bytes(sizeof seed + prefix.size() + name.size(),
                                                   boost::container::default_init);
    RawWriter{bytes.data()}.Put(seed);
    std::ranges::copy(name, std::ranges::copy(prefix, bytes.data() + sizeof seed).out);
    return Rng{Digest({bytes.data(), bytes.size()})};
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
