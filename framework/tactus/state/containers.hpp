#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <variant>

#include <tactus/state/codec.hpp>

namespace tactus {
namespace detail {

// Rows of plain data, whose bytes in memory are the stored ones but for the form of a NaN.

/// Empty unless the row is plain data.
template <class Element>
std::string_view BytesInPlace(const Element* first, std::size_t count) {
    if (count == 0 || !LiesAsStored(*first)) return {};
    return {reinterpret_cast<const char*>(first), count * sizeof(Element)};
}

/// `bytes` must hold only numbers of the named type. As with NanFinder, a false positive is possible but rare.
bool MayHoldNanDouble(std::string_view bytes);
bool MayHoldNanFloat(std::string_view bytes);

[[gnu::always_inline]] inline bool SumsToNan(const auto& value) {
    NanFinder sums;
    Write(sums, value);
    return std::isnan(sums.doubles) || std::isnan(sums.floats);
}

template <class Element>
bool MayHoldNan(std::span<const Element> row) {
    NanFinder sample;
    Write(sample, row[0]);
    if (sample.doubleBytes + sample.floatBytes == 0) return false;
    if (sample.doubleBytes == sizeof(Element)) return MayHoldNanDouble(BytesInPlace(row.data(), row.size()));
    if (sample.floatBytes == sizeof(Element)) return MayHoldNanFloat(BytesInPlace(row.data(), row.size()));
    return std::any_of(row.begin(), row.end(), [](const Element& element) { return SumsToNan(element); });
}

/// Works in cache-sized pieces, so that the search for NaNs and the copy read memory only once.
template <class Element>
void WriteRow(ByteWriter& writer, std::span<const Element> row) {
    constexpr std::size_t inPiece = 16'384 / sizeof(Element) + 1;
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

// Standard containers as state. They are recognised by their members, so that their headers need not be included.

template <class T>
concept OwningContainer = requires(T container) {
    typename T::value_type;
    container.begin();
    container.size();
    container.clear();
} && !Unordered<T> && !Customised<T> && !Described<T>;

template <class T>
concept KeyedContainer = OwningContainer<T> && requires { typename T::key_compare; };

template <class T>
concept MapContainer = KeyedContainer<T> && requires { typename T::mapped_type; };

template <class Element>
constexpr std::size_t LeastBytes() {
    return std::max<std::size_t>(Codec<Element>::size, 1);
}

template <class Container>
concept UnpaddedRow = requires(Container container) { container.data(); } &&
                      sizeof(typename Container::value_type) == Codec<typename Container::value_type>::size;

bool CanBeCopiedWhole(const auto& container) { return !container.empty() && LiesAsStored(*container.data()); }

template <class Container>
void WriteElements(ByteWriter& writer, const Container& container) {
    using Element = typename Container::value_type;
    writer.PutCount(container.size());
    if constexpr (Codec<Element>::size > 0) {
        if constexpr (UnpaddedRow<Container>) {
            if (CanBeCopiedWhole(container)) return WriteRow<Element>(writer, {container.data(), container.size()});
        }
        RawWriter raw = writer.Extend(container.size() * Codec<Element>::size);
        for (const Element& element : container) Write(raw, element);
    } else {
        writer.Descend();
        for (const Element& element : container) Write(writer, element);
        writer.Ascend();
    }
}

template <class T>
    requires(OwningContainer<T> && !KeyedContainer<T>)
struct Codec<T> {
    using Element = typename T::value_type;
    static constexpr std::size_t size = 0;

    static void Write(ByteWriter& writer, const T& container) { WriteElements(writer, container); }
    static void Read(ByteReader& reader, T& container) {
        const std::size_t count = reader.GetCount(LeastBytes<Element>());
        if constexpr (Codec<Element>::size > 0) {
            container.resize(count);
            RawReader raw = reader.Take(count * Codec<Element>::size);
            if constexpr (UnpaddedRow<T>) {
                if (CanBeCopiedWhole(container)) {
                    std::memcpy(static_cast<void*>(container.data()), raw.at, count * sizeof(Element));
                    return;
                }
            }
            for (auto&& element : container) {
                if constexpr (std::is_same_v<Element, bool>) {
                    element = raw.Get<std::uint8_t>() != 0;  // vector<bool> has no references
                } else {
                    detail::Read(raw, element);
                }
            }
        } else {
            // Grown as elements are read, since each may take far more memory than it does bytes.
            if (count < container.size()) container.resize(count);
            reader.Descend();
            for (Element& element : container) detail::Read(reader, element);
            while (container.size() < count) detail::Read(reader, container.emplace_back());
            reader.Ascend();
        }
    }
    static std::size_t Count(const T& container) { return container.size(); }
    static void VisitItem(const T& container, std::size_t index, auto visit)
        requires requires {
            { container[index] } -> std::same_as<const Element&>;
        }
    {
        visit(container[index]);
    }
    static std::string_view InPlace(const T& container)
        requires UnpaddedRow<T>
    {
        return BytesInPlace(container.data(), container.size());
    }
    static Type Describe(SchemaBuilder& schema) {
        return {TypeKind::List, 0, {{"", detail::Describe<Element>(schema)}}};
    }
};

template <KeyedContainer T>
struct Codec<T> {
    using Key = typename T::key_type;
    static constexpr std::size_t size = 0;

    static void Write(ByteWriter& writer, const T& container) { WriteElements(writer, container); }
    static void Read(ByteReader& reader, T& container) {
        // The container's nodes are reused, so that a rollback allocates nothing.
        T spare = std::exchange(container, {});
        reader.Descend();
        for (std::size_t count = reader.GetCount(LeastBytes<Key>()); count > 0; --count) {
            if (spare.empty()) spare.emplace();
            auto node = spare.extract(spare.begin());
            if constexpr (MapContainer<T>) {
                detail::Read(reader, node.key());
                detail::Read(reader, node.mapped());
            } else {
                detail::Read(reader, node.value());
            }
            container.insert(container.end(), std::move(node));
        }
        reader.Ascend();
    }
    static Type Describe(SchemaBuilder& schema) {
        Type type{TypeKind::List, 0, {{"", detail::Describe<Key>(schema)}}};
        if constexpr (MapContainer<T>) {
            type.kind = TypeKind::Map;
            type.members.push_back({"", detail::Describe<typename T::mapped_type>(schema)});
        }
        return type;
    }
};

template <class T, class Element, std::size_t count>
struct ArrayCodec {
    static_assert(count > 0, "An array of no elements cannot be state.");
    static constexpr std::size_t size = count * Codec<Element>::size;

    static void Write(auto& writer, const T& array) {
        for (const Element& element : array) detail::Write(writer, element);
    }
    static void Read(auto& reader, T& array) {
        for (Element& element : array) detail::Read(reader, element);
    }
    static std::size_t Count(const T& /*array*/) { return count; }
    static void VisitItem(const T& array, std::size_t index, auto visit) { visit(array[index]); }
    static bool LiesAsStored(const T& array) { return detail::LiesAsStored(array[0]); }
    static Type Describe(SchemaBuilder& schema) {
        return {TypeKind::Array, count, {{"", detail::Describe<Element>(schema)}}};
    }
};

template <class Element, std::size_t count>
struct Codec<std::array<Element, count>> : ArrayCodec<std::array<Element, count>, Element, count> {};

template <class Element, std::size_t count>
struct Codec<Element[count]> : ArrayCodec<Element[count], Element, count> {};

template <class T, class... Elements>
struct TupleCodec {
    static constexpr std::size_t size = sizeOfAll<Elements...>;

    static void Write(auto& writer, const T& tuple) {
        std::apply([&](const auto&... elements) { (detail::Write(writer, elements), ...); }, tuple);
    }
    static void Read(auto& reader, T& tuple) {
        std::apply([&](auto&... elements) { (detail::Read(reader, elements), ...); }, tuple);
    }
    static Type Describe(SchemaBuilder& schema) {
        return {TypeKind::Vector, 0, {Member{"", detail::Describe<Elements>(schema)}...}};
    }
};

template <class First, class Second>
struct Codec<std::pair<First, Second>> : TupleCodec<std::pair<First, Second>, std::remove_const_t<First>, Second> {};

template <class First, class... Others>
struct Codec<std::tuple<First, Others...>> : TupleCodec<std::tuple<First, Others...>, First, Others...> {};

template <class T>
struct Codec<std::optional<T>> {
    static constexpr std::size_t size = 0;

    static void Write(ByteWriter& writer, const std::optional<T>& value) {
        detail::Write(writer, value.has_value());
        if (value) detail::Write(writer, *value);
    }
    static void Read(ByteReader& reader, std::optional<T>& value) {
        if (reader.Get<std::uint8_t>() == 0) {
            value.reset();
        } else {
            detail::Read(reader, value ? *value : value.emplace());
        }
    }
    static Type Describe(SchemaBuilder& schema) { return {TypeKind::Optional, 0, {{"", detail::Describe<T>(schema)}}}; }
};

template <>
struct Codec<std::monostate> : EmptyCodec<std::monostate> {};

template <class... Ts>
struct Codec<std::variant<Ts...>> {
    static constexpr std::size_t size = 0;

    static void Write(ByteWriter& writer, const std::variant<Ts...>& value) {
        writer.Put(static_cast<std::uint32_t>(value.index()));
        std::visit([&](const auto& held) { detail::Write(writer, held); }, value);
    }
    static void Read(ByteReader& reader, std::variant<Ts...>& value) {
        const auto index = reader.Get<std::uint32_t>();
        if (index >= sizeof...(Ts)) throw FormatError("a variant holds an alternative that it does not have");
        [&]<std::size_t... indices>(std::index_sequence<indices...>) {
            ((index == indices ? detail::Read(reader, value.template emplace<indices>()) : void()), ...);
        }(std::index_sequence_for<Ts...>{});
    }
    static Type Describe(SchemaBuilder& schema) {
        return {TypeKind::Variant, 0, {Member{"", detail::Describe<Ts>(schema)}...}};
    }
};

}  // namespace detail

/// A field that is saved and restored, but not hashed, compared or printed. It is for state whose bytes may differ
/// between two runs that are the same, such as a cache, or a physics engine's world with addresses in it.
template <class T>
class Unhashed {
public:
    Unhashed() = default;
    Unhashed(T value) : value(std::move(value)) {}

    T& operator*() { return value; }
    const T& operator*() const { return value; }
    T* operator->() { return &value; }
    const T* operator->() const { return &value; }

private:
    T value{};
};

template <class T>
struct detail::Codec<Unhashed<T>> {
    static constexpr std::size_t size = 0;

    static void Write(ByteWriter& writer, const Unhashed<T>& field) {
        if (writer.isForHash) return writer.Put(std::uint8_t{0});
        detail::Write(writer, *field);
    }
    static void Read(ByteReader& reader, Unhashed<T>& field) { detail::Read(reader, *field); }
    static Type Describe(SchemaBuilder& schema) { return {TypeKind::Unhashed, 0, {{"", detail::Describe<T>(schema)}}}; }
};

}  // namespace tactus
