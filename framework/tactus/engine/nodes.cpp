#include <algorithm>
#include <tuple>

#include <tactus/engine/nodes.hpp>

namespace tactus::detail {

void ObjectList::Add(Key key, GameObject& object) {
    // A list that is never walked must not fill with gaps.
    if (2 * gaps > objects.size()) Tidy();
    if (keys.empty() || keys.back() < key) {
        keys.push_back(key);
        objects.push_back(&object);
        return;
    }
    const auto place = std::ranges::lower_bound(keys, key);
    if (*place == key) {
        objects[static_cast<std::size_t>(place - keys.begin())] = &object;
        --gaps;
    } else {
        arrivals.emplace_back(key, &object);
    }
}

void ObjectList::Remove(Key key) {
    // A walk begins with Tidy, so none is under way if anything has arrived.
    if (!arrivals.empty()) Tidy();
    objects[static_cast<std::size_t>(std::ranges::lower_bound(keys, key) - keys.begin())] = nullptr;
    ++gaps;
}

void ObjectList::Rearrange() {
    if (4 * gaps > objects.size()) {
        std::size_t kept = 0;
        for (std::size_t index = 0; index < objects.size(); ++index) {
            keys[kept] = keys[index];
            objects[kept] = objects[index];
            if (objects[kept] != nullptr) ++kept;
        }
        keys.resize(kept);
        objects.resize(kept);
        gaps = 0;
    }
    if (arrivals.empty()) return;

    // Merged from the back, which needs no other room.
    std::ranges::sort(arrivals, {}, [](const auto& arrival) { return arrival.first; });
    std::size_t from = keys.size();
    keys.resize(from + arrivals.size());
    objects.resize(keys.size());
    for (std::size_t to = keys.size() - 1; !arrivals.empty(); --to) {
        if (from > 0 && keys[from - 1] > arrivals.back().first) {
            keys[to] = keys[--from];
            objects[to] = objects[from];
        } else {
            std::tie(keys[to], objects[to]) = arrivals.back();
            arrivals.pop_back();
        }
    }
}

}  // namespace tactus::detail
