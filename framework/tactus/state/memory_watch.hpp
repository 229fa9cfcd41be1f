#pragma once

// Finds changes to members that no TACTUS_STATE lists. A snapshot lacks such members, so none may be taken after one
// has changed.

#include <forward_list>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include <tactus/state/codec.hpp>

/// Lists the members of a class that change and are not state, because they are rebuilt before each use, or by Awake
/// from declared fields. They are not saved, and a change to them does not block a snapshot.
#define TACTUS_SCRATCH(...)                                                  \
    friend struct ::tactus::detail::ScratchFinder;                           \
    void TactusMapScratch(::tactus::detail::MemoryMapper& tactusMap) const { \
        tactusMap.AddScratch(#__VA_ARGS__, __VA_ARGS__);                     \
    }

namespace tactus::detail {

class MemoryMapper;

/// Takes the first name off a macro's list of arguments.
std::string TakeName(const char*& names);

/// The bytes of a class that are neither declared nor scratch.
struct MemoryLayout {
    struct Gap {
        std::size_t offset = 0;
        std::size_t size = 0;
        /// The listed members on either side; empty if there is none.
        std::string before, after;
    };

    /// A declared field, such as a Sequence, that holds constants which a snapshot lacks.
    struct BuiltField {
        std::size_t offset = 0;
        std::uint64_t (*digestConstants)(const void* field) = nullptr;
        std::string name;
    };

    /// A digest of the constants in each of an instance's `builtFields`.
    [[nodiscard]] std::vector<std::uint64_t> ConstantsOf(const void* whole) const;
    /// The first of `builtFields` whose constants are not these; null if all are.
    [[nodiscard]] const BuiltField* FindOtherConstants(const void* whole,
                                                       const std::vector<std::uint64_t>& expected) const;

    std::string className;
    std::size_t size = 0;
    std::vector<Gap> gaps;
    std::size_t gapBytes = 0;
    std::vector<BuiltField> builtFields;
};

struct ScratchFinder {
    static void Map(MemoryMapper& mapper, const auto& object) {
        if constexpr (requires { object.TactusMapScratch(mapper); }) object.TactusMapScratch(mapper);
    }
};

/// Works out a class's MemoryLayout from the addresses of one instance's members.
class MemoryMapper {
public:
    MemoryMapper(const void* whole, std::size_t size) : whole(static_cast<const char*>(whole)), size(size) {}

    /// A struct that lies in the object is mapped member by member, since its description may leave one out.
    template <class Field>
    void AddField(const Field& field, const std::string& name) {
        if constexpr (requires { Codec<Field>::DigestConstants(field); }) {
            AddBuilt(&field, name, [](const void* built) {
                return Codec<Field>::DigestConstants(*static_cast<const Field*>(built));
            });
        }
        if constexpr (!MayHideMembers<Field>()) {
            Cover(static_cast<const void*>(std::addressof(field)), sizeof field, alignof(Field), name);
        } else if constexpr (requires { field.first, field.second; } && !Described<Field>) {
            const std::size_t first = spans.size();
            AddField(field.first, name + ".first");
            AddField(field.second, name + ".second");
            CoverPadding(first, field);
        } else if constexpr (Described<Field>) {
            const std::size_t first = spans.size();
            Codec<Field>::ForEachMember(
                field, [&](const auto& member, const char* own) { AddField(member, name + '.' + own); });
            ScratchFinder::Map(*this, field);
            CoverPadding(first, field);
        } else {
            for (std::size_t index = 0; index < std::size(field); ++index)
                AddField(field[index], name + '[' + std::to_string(index) + ']');
        }
    }

    template <class... Members>
    void AddScratch(const char* names, const Members&... members) {
        (Cover(static_cast<const void*>(std::addressof(members)), sizeof(Members), alignof(Members), TakeName(names)),
         ...);
    }

    void Cover(const void* start, std::size_t length, std::size_t alignment, std::string name);

    /// Assigning a whole object may change its padding. So if this one can be assigned, the gaps among the members
    /// from number `first` on that alignment alone explains are not watched.
    template <class Object>
    void CoverPadding(std::size_t first, const Object& object) {
        if constexpr (std::is_move_assignable_v<Object>)
            CoverPadding(first, std::addressof(object), sizeof object, alignof(Object));
    }

    MemoryLayout Finish(const std::type_info& type);

private:
    struct Span {
        std::size_t offset, size, alignment;
        std::string name;
    };

    template <class Field>
    static constexpr bool MayHideMembers() {
        if constexpr (Described<Field>) {
            return !std::is_empty_v<Field> && sizeof(Field) != Codec<Field>::size;
        } else if constexpr (requires {
                                 requires std::same_as<
                                     Field, std::pair<typename Field::first_type, typename Field::second_type>>;
                             }) {
            return MayHideMembers<typename Field::first_type>() || MayHideMembers<typename Field::second_type>();
        } else if constexpr (std::is_array_v<Field>) {
            return MayHideMembers<std::remove_extent_t<Field>>();
        } else if constexpr (requires { std::tuple_size<Field>::value, typename Field::value_type{}; }) {
            return !Customised<Field> && MayHideMembers<typename Field::value_type>();
        } else {
            return false;
        }
    }

    /// The object's size if the address is outside it.
    [[nodiscard]] std::size_t OffsetOf(const void* address) const;
    void AddBuilt(const void* field, const std::string& name, std::uint64_t (*digestConstants)(const void*));
    void CoverPadding(std::size_t first, const void* start, std::size_t length, std::size_t alignment);

    const char* whole;
    std::size_t size;
    std::vector<Span> spans;
    MemoryLayout layout;
};

/// Keeps a copy of the undeclared bytes of each node, state and service of one simulation.
class MemoryWatch {
    struct Group;

public:
    /// One object is watched for as long as this exists. The watch must outlive it.
    class Token {
    public:
        Token() = default;
        Token(Token&& other) noexcept : group(std::exchange(other.group, nullptr)), slot(other.slot) {}
        Token& operator=(Token other) noexcept {
            std::swap(group, other.group);
            std::swap(slot, other.slot);
            return *this;
        }
        ~Token() {
            if (group != nullptr) group->Remove(slot);
        }

        /// False if a restore must construct the object anew.
        [[nodiscard]] bool IsUnchanged() const { return group == nullptr || group->IsUnchanged(slot); }
        /// Copies the object's bytes again.
        void Renew() const;

    private:
        friend class MemoryWatch;

        Group* group = nullptr;
        std::size_t slot = 0;
    };

    /// Copies the object's undeclared bytes. `misbuilt` is a field with other constants than a restore would give it.
    [[nodiscard]] Token Watch(const MemoryLayout& layout, const void* whole,
                              const MemoryLayout::BuiltField* misbuilt = nullptr) {
        return layout.gaps.empty() && misbuilt == nullptr ? Token{} : Add(layout, whole, misbuilt);
    }
    void RenewAll();

    /// Names the class and the place of an undeclared member that has changed; empty if none has.
    [[nodiscard]] std::string ChangedMember() const;
    /// As ChangedMember, or else names a misbuilt field (see Watch).
    [[nodiscard]] std::string Blocker() const;

private:
    struct Group {
        void Copy(std::size_t slot);
        void Remove(std::size_t slot) noexcept;
        [[nodiscard]] bool IsUnchanged(std::size_t slot) const;
        /// The first of these slots whose object has changed, or else `end`.
        [[nodiscard]] std::size_t FindChanged(std::size_t first, std::size_t end) const;
        [[nodiscard]] std::string DescribeChange(std::size_t slot) const;

        const MemoryLayout* layout = nullptr;
        const MemoryLayout::BuiltField* misbuilt = nullptr;
        /// By slot; null where one is free.
        std::vector<const char*> objects{};
        std::string copies{};
        std::vector<std::size_t> freeSlots{};
    };

    Token Add(const MemoryLayout& layout, const void* whole, const MemoryLayout::BuiltField* misbuilt);

    std::forward_list<Group> groups;
};

}  // namespace tactus::detail
