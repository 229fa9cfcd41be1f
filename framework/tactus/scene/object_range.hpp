#pragma once

#include <iterator>

#include <tactus/scene/handle.hpp>

namespace tactus {
namespace detail {

/// A walk over the active objects of one scene that are of some class.
struct ObjectSearch {
    /// The next one, or null.
    GameObject* Next();

    const ObjectTable* table = nullptr;
    const NodeHome* scene = nullptr;
    bool (*isWanted)(const GameObject&) = nullptr;
    /// A place in the table as it was at `epoch`. The ids find that place again once entries have moved.
    std::size_t index = 0;
    std::size_t end = 0;
    std::uint32_t epoch = 0;
    std::uint64_t lastFound = 0;
    std::uint64_t lastId = 0;
    /// A bit for each kind of object, so that each is asked about once.
    std::uint64_t asked = 0;
    std::uint64_t wanted = 0;
};

}  // namespace detail

/// What FindAll gives, for a range-based `for`. It is good until the callback ends. Objects may be destroyed and
/// spawned meanwhile; it passes over both.
template <class Object>
class ObjectRange {
public:
    class Iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = std::remove_const_t<Object>;
        using difference_type = std::ptrdiff_t;
        using pointer = Object*;
        using reference = Object&;

        Iterator() = default;
        explicit Iterator(const detail::ObjectSearch& from) : search(from), object(search.Next()) {}

        Object& operator*() const { return static_cast<Object&>(*object); }
        Object* operator->() const { return &**this; }
        Iterator& operator++() {
            object = search.Next();
            return *this;
        }
        Iterator operator++(int) {
            Iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const Iterator& other) const { return object == other.object; }

    private:
        detail::ObjectSearch search;
        GameObject* object = nullptr;
    };

    explicit ObjectRange(const detail::ObjectSearch& from) : search(from) {
        search.isWanted = [](const GameObject& object) { return dynamic_cast<const Object*>(&object) != nullptr; };
    }

    [[nodiscard]] Iterator begin() const { return Iterator{search}; }
    [[nodiscard]] static Iterator end() { return {}; }
    [[nodiscard]] bool empty() const { return begin() == end(); }
    /// Walks the range.
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(std::distance(begin(), end())); }

private:
    detail::ObjectSearch search;
};

}  // namespace tactus
