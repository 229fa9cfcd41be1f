#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/state/bytes.hpp>
#include <tactus/state/schema.hpp>

namespace tactus::detail {

/// Finds where stored values end, without building them. The schema must have passed Validate.
class Skipper {
public:
    explicit Skipper(const Schema& schema) : schema(schema), sizes(schema.size()) {}

    /// The bytes of the next value. Throws FormatError unless they are well formed.
    std::string_view Take(TypeId id, ByteReader& reader);

    /// Appends to `hashed` what the hash has of these bytes, which are one value.
    void AppendHashed(TypeId id, std::string_view bytes, std::string& hashed);

private:
    void Skip(TypeId id, ByteReader& reader, std::size_t depth);
    void SkipMany(TypeId id, std::size_t count, ByteReader& reader, std::size_t depth);
    /// 0 if it varies.
    std::size_t SizeOf(TypeId id, std::size_t depth);

    const Schema& schema;
    std::vector<std::optional<std::size_t>> sizes;
    /// If not null, it gets the bytes of each Unhashed that is skipped and lies in no other.
    std::vector<std::string_view>* unhashed = nullptr;
};

/// Throws FormatError if a walk through stored types has gone deeper than any state can.
void CheckTypeDepth(std::size_t depth);

}  // namespace tactus::detail
