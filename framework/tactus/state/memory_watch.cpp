#include <algorithm>
#include <cstring>
#include <span>

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/state/memory_watch.hpp>

namespace tactus::detail {
namespace {

/// As memcmp, without a call for the few bytes that most gaps have.
bool AreSameBytes(const char* left, const char* right, std::size_t size) {
    const auto sameWord = [&](auto word, std::size_t at) {
        return std::memcmp(left + at, right + at, sizeof word) == 0;
    };
    if (size >= 8 && size <= 16) return sameWord(std::uint64_t{}, 0) && sameWord(std::uint64_t{}, size - 8);
    if (size >= 4 && size < 8) return sameWord(std::uint32_t{}, 0) && sameWord(std::uint32_t{}, size - 4);
    return std::memcmp(left, right, size) == 0;
}

}  // namespace

std::string TakeName(const char*& names) {
    const std::string_view name{names, std::strcspn(names, ",")};
    names += name.size();
    if (*names == ',') ++names;
    return std::string{Trim(name)};
}

std::vector<std::uint64_t> MemoryLayout::ConstantsOf(const void* whole) const {
    std::vector<std::uint64_t> digests;
    digests.reserve(builtFields.size());
    for (const BuiltField& field : builtFields)
        digests.push_back(field.digestConstants(static_cast<const char*>(whole) + field.offset));
    return digests;
}

const MemoryLayout::BuiltField* MemoryLayout::FindOtherConstants(const void* whole,
                                                                 const std::vector<std::uint64_t>& expected) const {
    for (std::size_t index = 0; index < expected.size(); ++index) {
        const BuiltField& field = builtFields[index];
        if (field.digestConstants(static_cast<const char*>(whole) + field.offset) != expected[index]) return &field;
    }
    return nullptr;
}

std::size_t MemoryMapper::OffsetOf(const void* address) const {
    return std::min<std::size_t>(reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(whole),
                                 size);
}

void MemoryMapper::Cover(const void* start, std::size_t length, std::size_t alignment, std::string name) {
    // The framework's own members would mean nothing in a message.
    if (name.starts_with("tactus")) name.clear();
    if (OffsetOf(start) < size) spans.push_back({OffsetOf(start), length, alignment, std::move(name)});
}

void MemoryMapper::AddBuilt(const void* field, const std::string& name, std::uint64_t (*digestConstants)(const void*)) {
    if (OffsetOf(field) < size) layout.builtFields.push_back({OffsetOf(field), digestConstants, name});
}

void MemoryMapper::CoverPadding(std::size_t first, const void* start, std::size_t length, std::size_t alignment) {
    std::size_t end = OffsetOf(start);
    if (end == size) return;
    // Empty spans at both ends stand for the object's own alignment.
    spans.push_back({end, 0, alignment, {}});
    spans.push_back({end + length, 0, alignment, {}});
    std::ranges::sort(std::span{spans}.subspan(first), {},
                      [](const Span& span) { return std::pair{span.offset, ~span.alignment}; });
    for (std::size_t index = first, count = spans.size(); index < count; ++index) {
        const Span next = spans[index];
        if (next.offset > end && next.offset - end < next.alignment) spans.push_back({end, next.offset - end, 1, {}});
        end = std::max(end, next.offset + next.size);
    }
}

MemoryLayout MemoryMapper::Finish(const std::type_info& type) {
    layout.className = boost::algorithm::erase_all_copy(boost::core::demangle(type.name()), "(anonymous namespace)::");
    layout.size = size;
    spans.push_back({size, 0, 1, {}});
    std::ranges::sort(spans, {}, &Span::offset);
    std::size_t end = 0;
    std::string before;
    std::size_t closedGaps = 0;
    for (const Span& span : spans) {
        if (span.offset > end) {
            layout.gaps.push_back({end, span.offset - end, before, {}});
            layout.gapBytes += span.offset - end;
        }
        end = std::max(end, span.offset + span.size);
        if (span.name.empty()) continue;
        before = span.name;
        for (; closedGaps < layout.gaps.size(); ++closedGaps) layout.gaps[closedGaps].after = span.name;
    }
    return std::move(layout);
}

void MemoryWatch::Group::Copy(std::size_t slot) {
    char* copy = copies.data() + slot * layout->gapBytes;
    for (const MemoryLayout::Gap& gap : layout->gaps) copy = std::copy_n(objects[slot] + gap.offset, gap.size, copy);
}

void MemoryWatch::Group::Remove(std::size_t slot) noexcept {
    objects[slot] = nullptr;
    freeSlots.push_back(slot);
}

std::size_t MemoryWatch::Group::FindChanged(std::size_t first, std::size_t end) const {
    const std::size_t stride = layout->gapBytes;
    for (std::size_t slot = first; slot < end; ++slot) {
        const char* const object = objects[slot];
        if (object == nullptr) continue;
        const char* copy = copies.data() + slot * stride;
        for (const MemoryLayout::Gap& gap : layout->gaps) {
            if (!AreSameBytes(object + gap.offset, copy, gap.size)) return slot;
            copy += gap.size;
        }
    }
    return end;
}

bool MemoryWatch::Group::IsUnchanged(std::size_t slot) const {
    return misbuilt == nullptr && FindChanged(slot, slot + 1) != slot;
}

std::string MemoryWatch::Group::DescribeChange(std::size_t slot) const {
    const char* copy = copies.data() + slot * layout->gapBytes;
    auto gap = layout->gaps.begin();
    while (AreSameBytes(objects[slot] + gap->offset, copy, gap->size)) copy += gap++->size;
    const auto offset = std::mismatch(copy, copy + gap->size, objects[slot] + gap->offset).second - objects[slot];
    const std::string before = Quote(gap->before), after = Quote(gap->after);
    std::string place;
    if (!gap->before.empty()) place = gap->after.empty() ? " after " + before : " between " + before + " and " + after;
    if (gap->before.empty() && !gap->after.empty()) place = " before " + after;
    return fmt::format(
        "a member of class {} that is not declared has changed; it lies{} at byte {}. List it in TACTUS_STATE, or in "
        "TACTUS_SCRATCH if it is rebuilt before each use",
        layout->className, place.empty() ? place : place + ',', offset);
}

void MemoryWatch::Token::Renew() const {
    if (group != nullptr) group->Copy(slot);
}

MemoryWatch::Token MemoryWatch::Add(const MemoryLayout& layout, const void* whole,
                                    const MemoryLayout::BuiltField* misbuilt) {
    const auto known = std::ranges::find_if(
        groups, [&](const Group& one) { return one.layout == &layout && one.misbuilt == misbuilt; });
    Group& group = known != groups.end() ? *known : groups.emplace_front(Group{&layout, misbuilt});
    if (group.freeSlots.empty()) {
        group.copies.append(layout.gapBytes, '\0');
        group.objects.push_back(nullptr);
        // So that Remove never allocates.
        group.freeSlots.reserve(group.objects.capacity());
        group.freeSlots.push_back(group.objects.size() - 1);
    }
    Token token;
    token.group = &group;
    token.slot = group.freeSlots.back();
    group.freeSlots.pop_back();
    group.objects[token.slot] = static_cast<const char*>(whole);
    token.Renew();
    return token;
}

void MemoryWatch::RenewAll() {
    for (Group& group : groups) {
        for (std::size_t slot = 0; slot < group.objects.size(); ++slot) {
            if (group.objects[slot] != nullptr) group.Copy(slot);
        }
    }
}

std::string MemoryWatch::ChangedMember() const {
    for (const Group& group : groups) {
        const std::size_t slot = group.FindChanged(0, group.objects.size());
        if (slot < group.objects.size()) return group.DescribeChange(slot);
    }
    return {};
}

std::string MemoryWatch::Blocker() const {
    for (const Group& group : groups) {
        if (group.misbuilt == nullptr || group.freeSlots.size() == group.objects.size()) continue;
        return fmt::format(
            "the Sequence {} of class {} was built from a constructor's argument, which a restore would not have; keep "
            "the value in a declared field, and give the part a callable that returns it",
            Quote(group.misbuilt->name), group.layout->className);
    }
    return ChangedMember();
}

}  // namespace tactus::detail
