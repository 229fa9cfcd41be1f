#pragma once

#include <initializer_list>
#include <string_view>
#include <typeinfo>

#include <tactus/state/containers.hpp>
#include <tactus/state/memory_watch.hpp>

namespace tactus::detail {

/// A declared field or a part of one, where it lies, for code that does not know its type. It is good until the
/// simulation next runs.
class LiveField {
public:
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
        } else if constexpr (std::is_same_v<T, bool>) {
            return {static_cast<const char*>(field), 1};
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

/// Declares the fields that make up the state of a node or a service. They are hashed, saved, compared and printed
/// from this one line. It may stand anywhere in the class, and the fields may be private. A class with no fields of its
/// own says so with `TACTUS_STATE(Class, Base)`.
#define TACTUS_STATE(Class, ...) TACTUS_DETAIL_STATE(Class, __VA_ARGS__, ::tactus::detail::EndOfFields{})

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define TACTUS_DETAIL_STATE(Class, Base, ...)                                                                 \
    friend class ::tactus::detail::FieldVisitor;                                                              \
    friend struct ::tactus::detail::ObjectLoops;                                                              \
    void TactusVisitFields(::tactus::detail::FieldVisitor& tactusVisitor) override {                          \
        static_assert(std::is_same_v<decltype(this), Class*>, "TACTUS_STATE must name the class it is in.");  \
        using TheSecondArgumentMustBeTheBaseClass = Base;                                                     \
        tactusVisitor.Declare<Class, TheSecondArgumentMustBeTheBaseClass>(*this, #Class, #Base, #__VA_ARGS__, \
                                                                          __VA_ARGS__);                       \
    }                                                                                                         \
    void TactusWriteFields(::tactus::detail::ByteWriter& tactusWriter) override {                             \
        ::tactus::detail::FieldVisitor::WriteDeclared<Base>(tactusWriter, *this, __VA_ARGS__);                \
    }
// NOLINTEND(bugprone-macro-parentheses)

namespace tactus::detail {

class FieldVisitor;
struct ObjectLoops;

/// Closes the list, so that it is never empty.
struct EndOfFields {};

/// The base of every class that can have a TACTUS_STATE.
class Stateful {
public:
    virtual ~Stateful() = default;

private:
    friend class FieldVisitor;
    virtual void TactusVisitFields(FieldVisitor& /*visitor*/) {}
    /// Writing has a function of its own, because a recording does it to every object in every frame.
    virtual void TactusWriteFields(ByteWriter& /*writer*/) {}
};

/// What a class and its bases declare.
struct Declaration {
    Type type{TypeKind::Struct};
    /// As written in the last TACTUS_STATE.
    std::string className{};
    /// Empty, or a sentence about a class that leaves TACTUS_STATE out.
    std::string omission{};
};

class FieldVisitor {
public:
    static void WriteFields(ByteWriter& writer, const Stateful& object) {
        const std::size_t before = writer.Bytes().size();
        const_cast<Stateful&>(object).TactusWriteFields(writer);
        if (writer.Bytes().size() == before) Write(writer, std::monostate{});
    }
    /// The field at this index among the members that DescribeFields gives; nothing if that is a temporary.
    static LiveField FieldAt(const Stateful& object, std::size_t member);
    static void ReadFields(ByteReader& reader, Stateful& object);
    static Declaration DescribeFields(SchemaBuilder& schema, const Stateful& object);
    static void MapFields(MemoryMapper& mapper, const Stateful& object);

    template <class Class, class Base, class... Fields>
    void Declare(Class& self, const char* className, const char* baseName, const char* names, Fields&&... fields) {
        static_assert(std::is_base_of_v<Base, Class> && !std::is_same_v<Base, Class>,
                      "The second argument of TACTUS_STATE must be the base class.");
        static_cast<Base&>(self).Base::TactusVisitFields(*this);
        if (reader != nullptr) {
            (ReadField(fields), ...);
        } else if (picked != nullptr) {
            (PickField<Fields>(fields), ...);
        } else if (mapper != nullptr) {
            (MapField(fields, names), ...);
            ScratchFinder::Map(*mapper, self);
        } else {
            NoteClass(typeid(Class), className, typeid(Base), baseName);
            (DescribeField(fields, names), ...);
        }
    }

    template <class Base>
    [[gnu::always_inline]] static void WriteDeclared(ByteWriter& writer, Base& self, const auto&... fields) {
        self.Base::TactusWriteFields(writer);
        (WriteField(writer, fields), ...);
    }

private:
    /// A few numbers that lie together, such as a Transform, are searched for NaN by one sum and then copied whole.
    template <class Field>
    [[gnu::always_inline]] static void WriteField(ByteWriter& writer, const Field& field) {
        if constexpr (Codec<Field>::size == sizeof field && sizeof field > 16 && sizeof field <= 256) {
            if (LiesAsStored(field) && !SumsToNan(field)) [[likely]]
                return void(
                    std::memcpy(writer.Extend(sizeof field).at, static_cast<const void*>(&field), sizeof field));
        }
        Write(writer, field);
    }
    static void WriteField(ByteWriter& /*writer*/, EndOfFields /*end*/) {}
    template <class Field>
    void PickField([[maybe_unused]] const auto& field) {
        if constexpr (std::is_lvalue_reference_v<Field>) {
            if (beforePicked == 0) *picked = LiveField::Of(field);
        }
        if constexpr (!std::is_same_v<Field, EndOfFields>) --beforePicked;
    }
    void ReadField(auto& field) { Read(*reader, field); }
    void ReadField(EndOfFields& /*end*/) {}

    void MapField(const auto& field, const char*& names) { mapper->AddField(field, TakeName(names)); }
    void MapField(EndOfFields /*end*/, const char*& /*names*/) {}

    template <class Field>
    void DescribeField([[maybe_unused]] const Field& field, const char*& names) {
        [[maybe_unused]] Member& member = AddMember(names, Describe<Field>(*schema));
        if constexpr (requires { Codec<Field>::DigestParts(field); }) member.value = Codec<Field>::DigestParts(field);
    }
    void DescribeField(EndOfFields /*end*/, const char*& /*names*/) {}

    Member& AddMember(const char*& names, TypeId type);
    void NoteClass(const std::type_info& type, const char* name, const std::type_info& base, const char* baseName);

    ByteReader* reader = nullptr;
    LiveField* picked = nullptr;
    std::size_t beforePicked = 0;
    MemoryMapper* mapper = nullptr;
    SchemaBuilder* schema = nullptr;
    Declaration* declaration = nullptr;
    const std::type_info* lastDeclared = &typeid(Stateful);
};

/// The layout of a class, which is worked out from the first instance that this is given.
template <class Class>
const MemoryLayout& LayoutOf(const void* whole) {
    static const MemoryLayout layout = [&] {
        const Class& object = *static_cast<const Class*>(whole);
        MemoryMapper mapper{whole, sizeof(Class)};
        if constexpr (std::is_convertible_v<Class*, Stateful*>) FieldVisitor::MapFields(mapper, object);
        ScratchFinder::Map(mapper, object);
        mapper.CoverPadding(0, object);
        return mapper.Finish(typeid(Class));
    }();
    return layout;
}

using LayoutGetter = const MemoryLayout& (*)(const void* whole);

inline const void* WholeOf(const Stateful& object) { return dynamic_cast<const void*>(&object); }

}  // namespace tactus::detail
