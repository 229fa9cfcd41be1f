#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace tactus {

class GameObject;

namespace detail {

/// Objects in the order they run. Removing leaves a null, so it is safe during a walk; adding is not.
class ObjectList {
public:
    /// The execution order, then the id.
    using Key = std::pair<int, std::uint64_t>;

    [[nodiscard]] const std::vector<GameObject*>& Objects() const { return objects; }
    [[nodiscard]] bool IsEmpty() const { return objects.empty() && arrivals.empty(); }

    void Add(Key key, GameObject& object);
    void Remove(Key key);
    /// Puts what was added in order, and closes the gaps once they are many. Call it before a walk.
    void Tidy() {
        if (gaps > 0 || !arrivals.empty()) Rearrange();
    }

private:
    void Rearrange();

    std::vector<GameObject*> objects;
    std::vector<Key> keys;
    /// Those that do not belong at the end.
    std::vector<std::pair<Key, GameObject*>> arrivals;
    std::size_t gaps = 0;
};

}  // namespace detail
}  // namespace tactus
