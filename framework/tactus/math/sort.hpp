#pragma once

#include <functional>
#include <iterator>
#include <utility>
#include <vector>

namespace tactus {

namespace detail {

template <class Iterator, class Less, class Value>
void MergeSort(Iterator first, Iterator last, Less& less, std::vector<Value>& spare) {
    if (last - first <= 8) {
        for (Iterator next = first; next != last; ++next) {
            for (Iterator at = next; at != first && less(*at, *(at - 1)); --at) std::iter_swap(at, at - 1);
        }
        return;
    }
    Iterator right = first + (last - first) / 2;
    MergeSort(first, right, less, spare);
    MergeSort(right, last, less, spare);
    if (!less(*right, *(right - 1))) return;
    spare.clear();
    for (Iterator at = first; at != right; ++at) spare.push_back(std::move(*at));
    for (auto left = spare.begin(); left != spare.end(); ++first) {
        if (right != last && less(*right, *left)) {
            *first = std::move(*right++);
        } else {
            *first = std::move(*left++);
        }
    }
}

}  // namespace detail

/// Sorts a random-access range, and keeps ties in the order they had. It makes the same comparisons on every system, so
/// even a NaN among the keys gives one result, which `std::stable_sort` does not promise.
template <class Range, class Less = std::less<>>
void StableSort(Range&& range, Less less = {}) {
    std::vector<typename std::iterator_traits<decltype(std::begin(range))>::value_type> spare;
    detail::MergeSort(std::begin(range), std::end(range), less, spare);
}

}  // namespace tactus
