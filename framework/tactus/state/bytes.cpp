#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/state/bytes.hpp>

namespace tactus::detail {
namespace {

[[noreturn]] void RefuseStateSize() {
    throw Error(fmt::format("the state is larger than the limit of {} MiB", limits::stateBytes / limits::mebibyte));
}

std::string TooDeep() { return fmt::format("the state is nested more than {} deep", limits::stateDepth); }

}  // namespace

void ByteWriter::Grow(std::size_t length) {
    if (length > limits::stateBytes - used) RefuseStateSize();
    storage.resize(std::min(limits::stateBytes, std::max(used + length, 2 * storage.size())));
}

void ByteWriter::PutCount(std::size_t count) {
    if (count > limits::stateBytes) RefuseStateSize();
    Put(static_cast<std::uint32_t>(count));
}

void ByteWriter::Descend() {
    if (++depth > limits::stateDepth) throw Error(TooDeep());
}

std::size_t ByteReader::GetCount(std::size_t leastBytesEach) {
    const std::size_t count = Get<std::uint32_t>();
    if (count > rest.size() / leastBytesEach) RefuseShort();
    return count;
}

void ByteReader::Descend() {
    if (++depth > limits::stateDepth) throw FormatError(TooDeep());
}

void ByteReader::ExpectEnd() const {
    if (!rest.empty()) throw FormatError("there are bytes left over after the data");
}

void ByteReader::RefuseShort() { throw FormatError("the data ends too soon"); }

}  // namespace tactus::detail
