#include <algorithm>
#include <utility>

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

void ByteWriter::ExpectRow(std::size_t length) {
    if (hash == nullptr) {
        if (length > storage.size() - used) Grow(length);
    } else if (std::uint64_t{length} + hash->stream.Size() + used - hash->taken > limits::stateBytes) {
        RefuseStateSize();
    }
}

void ByteWriter::PutPiece(std::string_view bytes) {
    constexpr std::size_t leastWorthStreaming = 1024;
    if (hash == nullptr || bytes.size() < leastWorthStreaming) return PutBytes(bytes);
    hash->stream.Add(Bytes().substr(std::exchange(hash->taken, used)));
    hash->stream.Add(bytes);
}

void ByteWriter::DrainAll() {
    ExpectRow(0);
    hash->stream.Add(Bytes().substr(std::exchange(hash->taken, 0)));
    used = 0;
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
