#pragma once

#include <tactus/state/rows.hpp>

namespace tactus::detail {

/// A declared field or a part of one, where it lies, for code that does not know its type. It is good until the
/// simulation next runs.
class LiveField {
public:
    /// Stands for nothing.
    LiveField() = default;
    template <class T>
    static LiveField Of(const T& field) {
        static constexpr Access ofType{&WriteAs<T>, &InPlaceAs<T>, &CountAs<T>, hasItems<T> ? &ItemAs<T> : nullptr,
                                       isRow<T>};
        LiveField live;
        live.value = std::addressof(field);
        live.access = &ofType;
        return live;
    }

    explicit operator bool() const { return value != nullptr; }
    void Write(ByteWriter& writer) const { access->write(writer, value); }
    /// Its bytes, or those of a list's elements, if they are the stored ones but for the form of a NaN; else none.
    [[nodiscard]] std::string_view InPlace() const { return access->inPlace(value); }

    /// True for a described struct, an array, a vector or the like. Items are in the order of the schema.
    [[nodiscard]] bool HasItems() const { return access->item != nullptr; }
    /// Its items lie one after another in memory.
    [[nodiscard]] bool IsRow() const { return access->isRow; }
    [[nodiscard]] std::size_t Count() const { return access->count(value); }
    [[nodiscard]] LiveField Item(std::size_t index) const { return access->item(value, index); }

private:
    struct Access {
        void (*write)(ByteWriter&, const void*);
        std::string_view (*inPlace)(const void*);
        std::size_t (*count)(const void*);
        LiveField (*item)(const void*, std::size_t);
        bool isRow;
    };
    struct Finder {
        void operator()(const auto& item) const { *found = Of(item); }
        LiveField* found;
    };

    template <class T>
    static constexpr bool hasItems = requires(const T& whole) { Codec<T>::VisitItem(whole, 0, Finder{}); };

    template <class T>
    static constexpr bool isRow = hasItems<T> && !Described<T> && requires(const T& row) { std::data(row); };

    template <class T>
    static void WriteAs(ByteWriter& writer, const void* field) {
        detail::Write(writer, *static_cast<const T*>(field));
    }
    template <class T>
    static std::string_view InPlaceAs(const void* field) {
        if constexpr (requires(const T& row) { Codec<T>::InPlace(row); }) {
            return Codec<T>::InPlace(*static_cast<const T*>(field));
        } else {
            return BytesInPlace(static_cast<const T*>(field), 1);
        }
    }
    template <class T>
    static std::size_t CountAs([[maybe_unused]] const void* field) {
        if constexpr (hasItems<T>) return Codec<T>::Count(*static_cast<const T*>(field));
        return 0;
    }
    template <class T>
    static LiveField ItemAs([[maybe_unused]] const void* field, [[maybe_unused]] std::size_t index) {
        LiveField item;
        if constexpr (hasItems<T>) Codec<T>::VisitItem(*static_cast<const T*>(field), index, Finder{&item});
        return item;
    }

    const void* value = nullptr;
    const Access* access = nullptr;
};

}  // namespace tactus::detail
