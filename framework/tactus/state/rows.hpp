#pragma once

#include <algorithm>
#include <span>

#include <tactus/state/codec.hpp>

// Rows of plain data, whose bytes in memory are the stored ones but for the form of a NaN.

namespace tactus::detail {

/// No bytes unless the row is such a one.
template <class Element>
std::string_view BytesInPlace(const Element* first, std::size_t count) {
    if (count == 0 || !LiesAsStored(*first)) return {};
    return {reinterpret_cast<const char*>(first), count * sizeof(Element)};
}

/// For bytes that are all of that type. Like NanFinder, they rarely say yes wrongly.
bool MayHoldNanDouble(std::string_view bytes);
bool MayHoldNanFloat(std::string_view bytes);

template <class Element>
bool MayHoldNan(std::span<const Element> row) {
    const auto sumsOf = [](const Element& element) {
        NanFinder sums;
        Write(sums, element);
        return sums;
    };
    const NanFinder sample = sumsOf(row[0]);
    if (sample.doubleBytes + sample.floatBytes == 0) return false;
    if (sample.doubleBytes == sizeof(Element)) return MayHoldNanDouble(BytesInPlace(row.data(), row.size()));
    if (sample.floatBytes == sizeof(Element)) return MayHoldNanFloat(BytesInPlace(row.data(), row.size()));
    return std::any_of(row.begin(), row.end(), [&](const Element& element) {
        const NanFinder sums = sumsOf(element);
        return std::isnan(sums.doubles) || std::isnan(sums.floats);
    });
}

/// In pieces that the cache still holds after their search for a NaN, so that memory is read once.
template <class Element>
void WriteRow(ByteWriter& writer, std::span<const Element> row) {
    constexpr std::size_t inPiece = 65'536 / sizeof(Element) + 1;
    writer.ExpectRow(row.size_bytes());
    for (std::size_t done = 0; done < row.size(); done += inPiece) {
        const std::span piece = row.subspan(done, std::min(inPiece, row.size() - done));
        if (MayHoldNan(piece)) {
            for (const Element& element : piece) Write(writer, element);
        } else {
            writer.PutPiece(BytesInPlace(piece.data(), piece.size()));
        }
    }
}

}  // namespace tactus::detail
