#pragma once

#include <utility>

#include <tactus/state/codec.hpp>

namespace tactus {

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
