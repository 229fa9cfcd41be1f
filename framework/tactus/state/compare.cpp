#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/state/compare.hpp>

namespace tactus::detail {
namespace {

constexpr const char* absent = "(absent)";

/// Floats as integers in the same order, with -0 one below 0.
template <class Float>
std::uint64_t Ordinal(Float value) {
    using Bits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    const auto bits = std::bit_cast<Bits>(value);
    return (bits & sign) != 0 ? Bits(~bits) : Bits(bits | sign);
}

template <class Float>
std::optional<std::uint64_t> Ulps(const Value& left, const Value& right) {
    const Float* first = std::get_if<Float>(&left.scalar);
    const Float* second = std::get_if<Float>(&right.scalar);
    if (first == nullptr || second == nullptr || !std::isfinite(*first) || !std::isfinite(*second)) return std::nullopt;
    return std::max(Ordinal(*first), Ordinal(*second)) - std::min(Ordinal(*first), Ordinal(*second));
}

std::string Summary(const Value* value) {
    if (value == nullptr) return absent;
    if (const auto* text = std::get_if<std::string>(&value->scalar))
        return text->size() > 200 ? Excerpt(*text) : Quote(*text);
    std::string text = ToText(*value);
    return text.size() <= 200 ? text : fmt::format("({} items)", value->items.size());
}

class Comparison {
public:
    explicit Comparison(std::size_t most) : most(most) {}

    void Note(FieldDifference difference) {
        if (!Full()) differences.push_back(std::move(difference));
    }

    void Walk(const std::string& owner, const std::string& path, const Value* left, const Value* right) {
        if (Full()) return;
        if (left == nullptr || right == nullptr || left->shape != right->shape) {
            Note({owner, Printable(path), Summary(left), Summary(right)});
        } else if (left->shape == Value::Shape::Object) {
            WalkMembers(owner, path, *left, *right);
        } else if (left->shape == Value::Shape::List) {
            const Value& longer = left->items.size() >= right->items.size() ? *left : *right;
            for (std::size_t item = 0; item < longer.items.size() && !Full(); ++item) {
                Walk(owner, longer.PathTo(item, path), ItemOf(*left, item), ItemOf(*right, item));
            }
        } else if (ToText(*left) != ToText(*right)) {
            const auto ulps = Ulps<double>(*left, *right);
            Note({owner, Printable(path), Summary(left), Summary(right), ulps ? ulps : Ulps<float>(*left, *right)});
        }
    }

    [[nodiscard]] bool Full() const { return differences.size() >= most; }

    std::vector<FieldDifference> differences;

private:
    static const Value* ItemOf(const Value& list, std::size_t item) {
        return item < list.items.size() ? &list.items[item] : nullptr;
    }

    void WalkMembers(const std::string& owner, const std::string& path, const Value& left, const Value& right) {
        std::map<std::string_view, std::size_t> unmatched;
        for (std::size_t item = 0; item < right.items.size(); ++item) unmatched.emplace(right.names[item], item);
        for (std::size_t item = 0; item < left.items.size(); ++item) {
            const auto match = unmatched.extract(left.names[item]);
            Walk(owner, left.PathTo(item, path), &left.items[item], match ? &right.items[match.mapped()] : nullptr);
        }
        for (const auto& [name, item] : unmatched) Walk(owner, right.PathTo(item, path), nullptr, &right.items[item]);
    }

    std::size_t most;
};

}  // namespace

std::vector<FieldDifference> Compare(const StateImage& left, const StateImage& right, std::size_t most) {
    // The framework's records have no key, and sort last.
    using Identity = std::tuple<bool, std::uint64_t, std::string_view, std::string_view>;
    std::map<Identity, std::array<std::optional<PartView>, 2>> pairs;
    for (const std::size_t side : {0U, 1U}) {
        for (const PartView& part : (side == 0 ? left : right).Parts()) {
            if (part.kind->hashed)
                pairs[{part.kind->key.empty(), part.id, part.kind->role, part.kind->key}][side] = part;
        }
    }
    const bool sameLayout = *left.layout == *right.layout;
    Comparison comparison{most};
    for (const auto& [identity, sides] : pairs) {
        const auto& [first, second] = sides;
        if (!first || !second) {
            comparison.Note(
                {(first ? first : second)->Name(), "", first ? "(present)" : absent, second ? "(present)" : absent});
        } else if (!comparison.Full() && (!sameLayout || first->bytes != second->bytes)) {
            const Value firstValue = left.Decode(*first);
            const Value secondValue = right.Decode(*second);
            comparison.Walk(first->Name(), "", &firstValue, &secondValue);
        }
    }
    return std::move(comparison.differences);
}

}  // namespace tactus::detail
