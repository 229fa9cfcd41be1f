#pragma once

#include <chrono>
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>

#include <boost/describe/bases.hpp>
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>

#include <tactus/math/rng.hpp>
#include <tactus/state/bytes.hpp>
#include <tactus/state/schema.hpp>

namespace tactus {

/// Specialise this to use a type of your own as a field, by way of a type that already can be one:
///
///     template <> struct tactus::StateAs<Angle> {
///         static double Save(const Angle& angle) { return angle.Degrees(); }
///         static void Load(Angle& angle, double degrees) { angle = Angle::FromDegrees(degrees); }
///     };
///
/// `Load` may take a `const LoadContext&` as a third argument.
template <class T>
struct StateAs {};

namespace detail {

template <class>
inline constexpr bool never = false;

/// A writer that only adds up: a sum is NaN if any of its numbers is, and rarely otherwise.
struct NanFinder {
    template <class Number>
    void Put(Number value) {
        if constexpr (std::is_same_v<Number, double>) doubles += value, doubleBytes += sizeof value;
        if constexpr (std::is_same_v<Number, float>) floats += value, floatBytes += sizeof value;
    }

    double doubles = -0.0;
    float floats = -0.0F;
    std::size_t doubleBytes = 0;
    std::size_t floatBytes = 0;
};

template <class T>
concept PointerLike = std::is_pointer_v<T> || std::is_member_pointer_v<T> || requires { typename T::element_type; };

template <class T>
concept Unordered = requires { typename T::hasher; };

/// How a type is stored. Each specialisation has `size` (its bytes, or 0 if they vary), Write, Read and Describe.
/// One whose items can be reached where they lie also has Count and VisitItem, and a row of them has InPlace.
template <class T>
struct Codec {
    static_assert(!PointerLike<T>,
                  "A pointer or a view cannot be state: an address differs from run to run. Keep the value, an index "
                  "or a handle, and rebuild the pointer in Awake.");
    static_assert(!Unordered<T>,
                  "An unordered container cannot be state: its order differs between standard libraries. Use std::map "
                  "or std::set.");
    static_assert(!std::is_same_v<T, long double> && !std::is_same_v<T, wchar_t>,
                  "long double and wchar_t cannot be state: they differ between systems. Use double or char32_t.");
    static_assert(PointerLike<T> || Unordered<T> || std::is_arithmetic_v<T>,
                  "This type cannot be state yet. List its fields with BOOST_DESCRIBE_STRUCT, or specialise "
                  "tactus::StateAs for it.");

    // So that the message above is the only one.
    static constexpr std::size_t size = 0;
    static void Write(ByteWriter& writer, const T& value);
    static void Read(ByteReader& reader, T& value);
    static Type Describe(SchemaBuilder& schema);
};

// A value of fixed size is checked for room once, however many numbers it has.
template <class T, class Writer>
[[gnu::always_inline]] inline void Write(Writer& writer, const T& value) {
    if constexpr (std::is_same_v<Writer, ByteWriter> && Codec<T>::size > 0) {
        RawWriter raw = writer.Extend(Codec<T>::size);
        Codec<T>::Write(raw, value);
    } else {
        Codec<T>::Write(writer, value);
    }
}

template <class T, class Reader>
[[gnu::always_inline]] inline void Read(Reader& reader, T& value) {
    static_assert(!std::is_const_v<T>,
                  "A const field cannot be state: it cannot be restored. Leave it out of the list.");
    if constexpr (std::is_same_v<Reader, ByteReader> && Codec<T>::size > 0) {
        RawReader raw = reader.Take(Codec<T>::size);
        Codec<T>::Read(raw, value);
    } else {
        Codec<T>::Read(reader, value);
    }
}

/// True if the value's bytes in memory are its stored bytes, but for the form of a NaN. It depends on the type alone.
template <class T>
bool LiesAsStored(const T& value) {
    if constexpr (sizeof(T) != Codec<T>::size) {
        return false;
    } else if constexpr (requires { Codec<T>::LiesAsStored(value); }) {
        return Codec<T>::LiesAsStored(value);
    } else {
        return (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>);
    }
}

template <class T>
TypeId Describe(SchemaBuilder& schema) {
    return schema.Add(typeid(T), &Codec<T>::Describe);
}

template <class T>
std::string ToBytes(const T& value) {
    ByteWriter writer;
    Write(writer, value);
    return std::string{writer.Bytes()};
}

template <class T>
T FromBytes(std::string_view bytes) {
    ByteReader reader{bytes};
    T value{};
    Read(reader, value);
    reader.ExpectEnd();
    return value;
}

/// The bytes of these types one after another, or 0 if they vary.
template <class... Ts>  // NOLINTNEXTLINE(misc-redundant-expression)
inline constexpr std::size_t sizeOfAll = ((Codec<Ts>::size > 0) && ...) ? (Codec<Ts>::size + ... + 0) : 0;

template <class T>
concept Customised = requires(const T& value) { StateAs<T>::Save(value); };

template <Customised T>
struct Codec<T> {
    using Stored = std::remove_cvref_t<decltype(StateAs<T>::Save(std::declval<const T&>()))>;
    static constexpr std::size_t size = Codec<Stored>::size;

    static void Write(auto& writer, const T& value) { detail::Write(writer, StateAs<T>::Save(value)); }
    static void Read(auto& reader, T& value) {
        Stored stored{};
        detail::Read(reader, stored);
        if constexpr (requires { StateAs<T>::Load(value, std::move(stored), reader.context); }) {
            StateAs<T>::Load(value, std::move(stored), reader.context);
        } else {
            StateAs<T>::Load(value, std::move(stored));
        }
    }
    static Type Describe(SchemaBuilder& schema) { return Codec<Stored>::Describe(schema); }
};

template <>
struct Codec<bool> {
    static constexpr std::size_t size = 1;

    static void Write(auto& writer, bool value) { writer.Put(static_cast<std::uint8_t>(value)); }
    static void Read(auto& reader, bool& value) { value = reader.template Get<std::uint8_t>() != 0; }
    static Type Describe(SchemaBuilder& /*schema*/) { return {TypeKind::Bool}; }
};

template <class T>
    requires(std::is_integral_v<T> && !std::is_same_v<T, wchar_t> && sizeof(T) <= 8)
struct Codec<T> {
    // The width of long and the sign of char differ between systems.
    using Stored = std::conditional_t<std::is_same_v<T, long>, std::int64_t,
                                      std::conditional_t<std::is_same_v<T, unsigned long>, std::uint64_t,
                                                         std::conditional_t<std::is_same_v<T, char>, std::uint8_t, T>>>;
    static constexpr std::size_t size = sizeof(Stored);

    static void Write(auto& writer, T value) { writer.Put(static_cast<Stored>(value)); }
    static void Read(auto& reader, T& value) { value = static_cast<T>(reader.template Get<Stored>()); }
    static Type Describe(SchemaBuilder& /*schema*/) {
        return {std::is_signed_v<Stored> ? TypeKind::Signed : TypeKind::Unsigned, size};
    }
};

template <class T>
    requires(std::is_same_v<T, float> || std::is_same_v<T, double>)
struct Codec<T> {
    static constexpr std::size_t size = sizeof(T);

    static void Write(NanFinder& finder, T value) { finder.Put(value); }
    static void Write(auto& writer, T value) {
        if (std::isnan(value)) [[unlikely]] {
            value = std::numeric_limits<T>::quiet_NaN();
        }
        writer.Put(value);
    }
    static void Read(auto& reader, T& value) { value = reader.template Get<T>(); }
    static Type Describe(SchemaBuilder& /*schema*/) { return {TypeKind::Float, size}; }
};

template <class T>
    requires(std::is_enum_v<T> && !Customised<T>)
struct Codec<T> {
    // Compilers choose the underlying type of a plain enum as they like.
    using Number = std::conditional_t<requires { T{0}; }, std::underlying_type_t<T>, std::int64_t>;
    static constexpr std::size_t size = Codec<Number>::size;

    static void Write(auto& writer, T value) { detail::Write(writer, static_cast<Number>(value)); }
    static void Read(auto& reader, T& value) {
        Number number{};
        detail::Read(reader, number);
        value = static_cast<T>(number);
    }
    static Type Describe(SchemaBuilder& schema) {
        Type type{TypeKind::Enum, 0, {{"", detail::Describe<Number>(schema)}}};
        if constexpr (boost::describe::has_describe_enumerators<T>::value) {
            [&]<template <class...> class List, class... Names>(List<Names...>) {
                (type.members.push_back({Names::name, 0, static_cast<std::int64_t>(Names::value)}), ...);
            }(boost::describe::describe_enumerators<T>{});
        }
        return type;
    }
};

template <>
struct Codec<std::string> {
    static constexpr std::size_t size = 0;

    static void Write(ByteWriter& writer, const std::string& value) {
        writer.PutCount(value.size());
        writer.PutBytes(value);
    }
    static void Read(ByteReader& reader, std::string& value) { value = reader.GetBytes(reader.GetCount(1)); }
    static Type Describe(SchemaBuilder& /*schema*/) { return {TypeKind::String}; }
};

/// A struct with no fields takes one byte, so that a count of anything is bounded by the bytes that follow it.
template <class T>
struct EmptyCodec {
    static constexpr std::size_t size = 1;

    static void ForEachMember(const T& /*value*/, auto /*visit*/) {}
    static void Write(auto& writer, const T& /*value*/) { writer.Put(std::uint8_t{0}); }
    static void Read(auto& reader, T& /*value*/) { reader.template Get<std::uint8_t>(); }
    static Type Describe(SchemaBuilder& /*schema*/) { return {TypeKind::Struct}; }
};

template <class T, class Members>
struct MembersCodec : EmptyCodec<T> {};

template <class T, template <class...> class List, class... Members>
    requires(sizeof...(Members) > 0)
struct MembersCodec<T, List<Members...>> {
    template <class Described>
    using TypeOf = std::remove_cvref_t<decltype(std::declval<T&>().*Described::pointer)>;
    static constexpr std::size_t size = sizeOfAll<TypeOf<Members>...>;

    static void Write(auto& writer, const T& value) { (detail::Write(writer, value.*Members::pointer), ...); }
    static void Read(auto& reader, T& value) { (detail::Read(reader, value.*Members::pointer), ...); }
    static void ForEachMember(const T& value, auto visit) { (visit(value.*Members::pointer, Members::name), ...); }
    static std::size_t Count(const T& /*value*/) { return sizeof...(Members); }
    static void VisitItem(const T& value, std::size_t index, auto visit) {
        ((index-- == 0 ? visit(value.*Members::pointer) : void()), ...);
    }
    static bool LiesAsStored(const T& value) {
        const char* next = reinterpret_cast<const char*>(&value);
        const auto comesNext = [&](const auto& member) {
            return static_cast<const void*>(&member) == std::exchange(next, next + sizeof member) &&
                   detail::LiesAsStored(member);
        };
        return (comesNext(value.*Members::pointer) && ...);
    }
    static Type Describe(SchemaBuilder& schema) {
        return {TypeKind::Struct, 0, {Member{Members::name, detail::Describe<TypeOf<Members>>(schema)}...}};
    }
};

template <class T>
concept Described = boost::describe::has_describe_members<T>::value && !std::is_union_v<T> && !Customised<T>;

template <Described T>
struct Codec<T>
    : MembersCodec<
          T, boost::describe::describe_members<T, boost::describe::mod_any_access | boost::describe::mod_inherited |
                                                      boost::describe::mod_hidden>> {};

}  // namespace detail

template <class Rep, class Period>
struct StateAs<std::chrono::duration<Rep, Period>> {
    // The standard leaves the width of the named durations open.
    using Count = std::conditional_t<std::is_integral_v<Rep>, std::int64_t, Rep>;
    static Count Save(std::chrono::duration<Rep, Period> duration) { return static_cast<Count>(duration.count()); }
    static void Load(std::chrono::duration<Rep, Period>& duration, Count count) {
        duration = std::chrono::duration<Rep, Period>{static_cast<Rep>(count)};
    }
};

template <>
struct StateAs<Rng> {
    static const Rng::State& Save(const Rng& rng) { return rng.GetState(); }
    static void Load(Rng& rng, const Rng::State& state) { rng = Rng::FromState(state); }
};

}  // namespace tactus
