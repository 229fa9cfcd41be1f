#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <tactus/state/declare.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

/// True if `path` is `wanted`, or names something that holds it.
bool LeadsTo(std::string_view path, std::string_view wanted);

/// A step of a path into a list: "[3]", or "[*]".
struct IndexStep {
    /// Nothing for every element.
    std::optional<std::size_t> index;
    /// In characters, with the brackets.
    std::size_t length = 0;
};

/// Nothing if `rest` does not begin with such a step.
std::optional<IndexStep> ParseIndexStep(std::string_view rest);

/// The parts of one type that some paths name. It is resolved once, and reading it then costs only those parts.
class Selection {
public:
    Selection(const Schema& schema, TypeId type) : schema(&schema), type(type) {}

    /// Takes what is left of a path: ".position.x", "[*].mass", or nothing for the whole. A wrong one adds no part.
    void Add(std::string_view rest);

    /// A struct has only the selected members. A list with only some of its elements has them by names such as "[3]".
    /// What has no items in memory, such as a map, is read whole.
    Value Read(const Stateful& node, ByteWriter& scratch) const;

private:
    static constexpr std::size_t everyIndex = ~std::size_t{0};

    Selection& PartAt(std::size_t item, TypeId itemType);
    Value Read(LiveField field, ByteWriter& scratch) const;
    [[nodiscard]] Value DecodeWhole(const ByteWriter& written) const;

    const Schema* schema;
    TypeId type;
    /// Its place in what holds it.
    std::size_t index = 0;
    bool isWhole = false;
    std::vector<Selection> parts;
};

}  // namespace tactus::detail
