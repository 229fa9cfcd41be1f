#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/state/codec.hpp>
#include <tactus/state/upgrade.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

/// "a 32-bit integer", "a list".
std::string NameOfType(const Type& type);

bool IsNumeric(const Type& type);

/// Writes a bool, an integer or a float as a type of those kinds. A float may be rounded to a narrower one; if anything
/// else would be lost, it writes nothing and returns false.
bool WriteNumberAs(const Value& number, const Type& type, ByteWriter& writer);

namespace {

// NOLINTNEXTLINE(modernize-use-using): g++ accepts __extension__ before a typedef only.
__extension__ typedef __int128 Int128;

std::optional<double> FloatIn(const Value& number) {
    if (const auto* narrow = std::get_if<float>(&number.scalar)) return *narrow;
    if (const auto* wide = std::get_if<double>(&number.scalar)) return *wide;
    return std::nullopt;
}

std::optional<Int128> WholeIn(const Value& number) {
    if (const auto* flag = std::get_if<bool>(&number.scalar)) return *flag ? 1 : 0;
    if (const auto* integer = std::get_if<std::int64_t>(&number.scalar)) return *integer;
    if (const auto* natural = std::get_if<std::uint64_t>(&number.scalar)) return *natural;
    const std::optional<double> real = FloatIn(number);
    if (real && std::fabs(*real) <= 0x1p64 && std::floor(*real) == *real) return static_cast<Int128>(*real);
    return std::nullopt;
}

template <class Float>
bool WriteAsFloat(const Value& number, ByteWriter& writer) {
    if (const std::optional<double> real = FloatIn(number)) {
        if (std::isfinite(*real) && std::fabs(*real) > std::numeric_limits<Float>::max()) return false;
        Write(writer, static_cast<Float>(*real));
        return true;
    }
    const Int128 whole = WholeIn(number).value_or(0);
    if (static_cast<Int128>(static_cast<Float>(whole)) != whole) return false;
    Write(writer, static_cast<Float>(whole));
    return true;
}

}  // namespace

std::string NameOfType(const Type& type) {
    const auto sized = [&](const char* noun) {
        return fmt::format("{} {}-bit {}", type.size == 1 ? "an" : "a", 8 * type.size, noun);
    };
    switch (type.kind) {
        case TypeKind::Bool: return "a bool";
        case TypeKind::Signed: return sized("integer");
        case TypeKind::Unsigned: return sized("unsigned integer");
        case TypeKind::Float: return type.size == 4 ? "a float" : "a double";
        case TypeKind::String: return "a string";
        case TypeKind::Enum: return "an enum";
        case TypeKind::Struct: return "a struct";
        case TypeKind::Vector: return fmt::format("a vector or tuple of {}", type.members.size());
        case TypeKind::Array: return fmt::format("an array of {}", type.size);
        case TypeKind::List: return "a list";
        case TypeKind::Map: return "a map";
        case TypeKind::Optional: return "an optional";
        case TypeKind::Variant: return "a variant";
        case TypeKind::Unhashed: return "an Unhashed";
        case TypeKind::Matrix: break;
    }
    return "a matrix";
}

bool IsNumeric(const Type& type) { return type.kind <= TypeKind::Float || type.kind == TypeKind::Enum; }

bool WriteNumberAs(const Value& number, const Type& type, ByteWriter& writer) {
    if (type.kind == TypeKind::Float) {
        return type.size == 4 ? WriteAsFloat<float>(number, writer) : WriteAsFloat<double>(number, writer);
    }
    const bool isBool = type.kind == TypeKind::Bool;
    const Int128 range = isBool ? 2 : Int128{1} << (8 * type.size);
    const Int128 least = type.kind == TypeKind::Signed ? -range / 2 : 0;
    const std::optional<Int128> whole = WholeIn(number);
    if (!whole || *whole < least || *whole >= least + range) return false;
    writer.PutBytes(ToBytes(static_cast<std::uint64_t>(*whole)).substr(0, isBool ? 1 : type.size));
    return true;
}

namespace {

/// A path to a field, turned into text only when there is something to say of it.
struct FieldPlace {
    const FieldPlace* parent = nullptr;
    /// Empty for the elements of a container.
    std::string_view name{};
    std::size_t depth = 0;

    [[nodiscard]] FieldPlace Into(std::string_view member = {}) const { return {this, member, depth + 1}; }

    [[nodiscard]] std::string Text() const {
        if (parent == nullptr) return "";
        const std::string before = parent->Text();
        if (name.empty()) return before + "[]";
        return (before.empty() ? "" : before + '.') + Printable(name.substr(0, 100));
    }
};

bool IsRecord(const Type& type) { return type.kind == TypeKind::Struct || type.kind == TypeKind::Vector; }
bool IsSequence(const Type& type) { return type.kind == TypeKind::Array || type.kind == TypeKind::List; }
bool IsTuple(const Type& type) { return !type.members.empty() && type.members[0].name.empty(); }

const Member* FindEnumerator(const Type& type, const auto& wanted, auto field) {
    if (type.kind != TypeKind::Enum) return nullptr;
    const auto found = std::ranges::find(type.members.begin() + 1, type.members.end(), wanted, field);
    return found == type.members.end() ? nullptr : &*found;
}

// Every value takes at least a byte, so an empty `fresh` can mean that the new object has none at that place.
class Upgrader {
public:
    Upgrader(const Schema& stored, const Schema& current, const std::string& owner, std::vector<std::string>& notes)
        : stored(stored), current(current), storedValues(stored), freshValues(current), owner(owner), notes(notes) {}

    std::string Run(TypeId from, TypeId to, std::string_view bytes, std::string_view fresh) {
        ByteReader whole{bytes};
        try {
            storedValues.Take(from, whole);
            whole.ExpectEnd();
        } catch (const FormatError& error) {
            throw FormatError(fmt::format("{}: {}", owner, error.what()));
        }
        if (Same(from, to)) return std::string{bytes};
        ByteReader reader{bytes};
        Convert(from, to, reader, fresh, {});
        return std::string{writer.Bytes()};
    }

private:
    using TypePair = std::pair<TypeId, TypeId>;

    bool Same(TypeId from, TypeId to) {
        if (&stored == &current && from == to) return true;
        const auto [answer, isNew] = sameness.try_emplace({from, to}, false);
        if (!isNew) return answer->second;
        std::set<TypePair> seen{{from, to}};
        for (std::vector<TypePair> pending{{from, to}}; !pending.empty();) {
            const Type& was = stored[pending.back().first];
            const Type& is = current[pending.back().second];
            pending.pop_back();
            if (was.kind != is.kind || was.size != is.size || was.members.size() != is.members.size()) return false;
            for (std::size_t index = 0; index < is.members.size(); ++index) {
                const Member& old = was.members[index];
                const Member& now = is.members[index];
                if (old.name != now.name || old.value != now.value) return false;
                const bool isEnumerator = is.kind == TypeKind::Enum && index > 0;
                if (!isEnumerator && seen.emplace(old.type, now.type).second) pending.emplace_back(old.type, now.type);
            }
        }
        return answer->second = true;
    }

    void Convert(TypeId from, TypeId to, ByteReader& reader, std::string_view fresh, const FieldPlace& place) {
        CheckTypeDepth(place.depth);
        const Type& was = stored[from];
        const Type& is = current[to];
        if (Same(from, to)) {
            writer.PutBytes(storedValues.Take(from, reader));
        } else if (was.kind == TypeKind::Unhashed || is.kind == TypeKind::Unhashed) {
            if (was.kind != is.kind) Note(place, Change(was, is));
            Convert(was.kind == TypeKind::Unhashed ? was.members[0].type : from,
                    is.kind == TypeKind::Unhashed ? is.members[0].type : to, reader, fresh,
                    {place.parent, place.name, place.depth + 1});
        } else if (IsNumeric(was) && IsNumeric(is)) {
            ConvertNumber(from, is, reader, place);
        } else if (IsRecord(was) && IsRecord(is) && IsTuple(was) == IsTuple(is)) {
            ConvertRecord(was, is, reader, fresh, place);
        } else if (IsSequence(was) && IsSequence(is)) {
            ConvertSequence(was, is, reader, fresh, place);
        } else if (was.kind == TypeKind::Optional || is.kind == TypeKind::Optional) {
            ConvertOptional(from, to, reader, fresh, place);
        } else if (was.kind == is.kind && is.kind == TypeKind::Variant) {
            ConvertVariant(was, is, reader, fresh, place);
        } else if (was.kind == is.kind && (is.kind == TypeKind::Map || is.kind == TypeKind::Matrix)) {
            std::size_t count = CopyCount(reader);
            if (is.kind == TypeKind::Matrix) count *= CopyCount(reader);
            for (; count > 0; --count) {
                for (std::size_t index = 0; index < is.members.size(); ++index) {
                    Convert(was.members[index].type, is.members[index].type, reader, {}, place.Into());
                }
            }
        } else {
            Refuse(place, Change(was, is));
        }
    }

    void ConvertNumber(TypeId from, const Type& is, ByteReader& reader, const FieldPlace& place) {
        const Type& was = stored[from];
        const TypeId wasNumber = was.kind == TypeKind::Enum ? was.members[0].type : from;
        const Type& isNumber = is.kind == TypeKind::Enum ? current[is.members[0].type] : is;
        Value number = Decode(stored, wasNumber, reader);
        if (was.kind != is.kind) {
            Note(place, Change(was, is));
        } else if (stored[wasNumber] != isNumber) {
            Note(place, Change(stored[wasNumber], isNumber));
        }
        if (was.kind == TypeKind::Enum && is.kind == TypeKind::Enum && is.members.size() > 1) {
            MatchEnumerator(was, is, number, place);
        }
        if (!WriteNumberAs(number, isNumber, writer)) {
            Refuse(place, fmt::format("holds {}, which does not fit {}", ToText(number), NameOfType(isNumber)));
        }
    }

    void MatchEnumerator(const Type& was, const Type& is, Value& number, const FieldPlace& place) {
        const auto* natural = std::get_if<std::uint64_t>(&number.scalar);
        const auto value = natural ? static_cast<std::int64_t>(*natural) : std::get<std::int64_t>(number.scalar);
        const Member* old = FindEnumerator(was, value, &Member::value);
        if (old == nullptr) return;
        if (const Member* namesake = FindEnumerator(is, old->name, &Member::name)) {
            if (namesake->value == value) return;
            Note(place, "is an enum whose names have other numbers now");
            number = namesake->value;
            return;
        }
        const Member* heir = FindEnumerator(is, value, &Member::value);
        if (heir == nullptr || FindEnumerator(was, heir->name, &Member::name) != nullptr) {
            Refuse(place, fmt::format("holds {}, which its enum no longer has", Excerpt(old->name)));
        }
        Note(place, fmt::format("held {}, which is called {} now", Excerpt(old->name), Excerpt(heir->name)));
    }

    void ConvertRecord(const Type& was, const Type& is, ByteReader& reader, std::string_view fresh,
                       const FieldPlace& place) {
        std::vector<std::string_view> values;
        values.reserve(was.members.size());
        for (const Member& member : was.members) values.push_back(storedValues.Take(member.type, reader));
        if (was.members.empty()) reader.Get<std::uint8_t>();
        if (is.members.empty()) writer.Put(std::uint8_t{0});
        if (IsTuple(is) && was.members.size() != is.members.size()) Note(place, Change(was, is));

        ByteReader freshReader{fresh};
        std::size_t previous = 0;
        for (std::size_t index = 0; index < is.members.size(); ++index) {
            const Member& member = is.members[index];
            const std::string_view freshMember = TakeFresh(member.type, freshReader);
            // A field that hides one of a base has the same name, so values that are used up are passed over.
            std::size_t match = IsTuple(is) ? index : 0;
            while (match < values.size() && (values[match].empty() || was.members[match].name != member.name)) ++match;
            if (match >= values.size()) {
                if (!IsTuple(is)) Note(place.Into(member.name), "is new, and has its default value");
                WriteDefault(member.type, freshMember);
                continue;
            }
            if (match < std::exchange(previous, match)) Note(place.Into(member.name), "has moved in the list");
            if (const std::int64_t parts = was.members[match].value; parts != 0 && parts != member.value)
                Note(place.Into(member.name), "is a Sequence that has changed, so it may carry on from another part");
            ByteReader value{std::exchange(values[match], {})};
            Convert(was.members[match].type, member.type, value, freshMember, place.Into(member.name));
        }
        for (std::size_t index = 0; index < values.size() && !IsTuple(is); ++index) {
            if (!values[index].empty()) Note(place.Into(was.members[index].name), "is gone, and its value was dropped");
        }
    }

    void ConvertSequence(const Type& was, const Type& is, ByteReader& reader, std::string_view fresh,
                         const FieldPlace& place) {
        const std::size_t had = was.kind == TypeKind::List ? reader.GetCount(1) : was.size;
        const std::size_t has = is.kind == TypeKind::List ? had : is.size;
        if (was.kind != is.kind || was.size != is.size) Note(place, Change(was, is));
        ByteReader freshReader{fresh};
        if (is.kind == TypeKind::List) {
            writer.PutCount(has);
            if (!fresh.empty()) freshReader.GetCount(1);
        }
        const TypeId from = was.members[0].type;
        const TypeId to = is.members[0].type;
        for (std::size_t index = 0; index < std::max(had, has); ++index) {
            if (index >= has) {
                storedValues.Take(from, reader);
            } else if (index >= had) {
                WriteDefault(to, TakeFresh(to, freshReader));
            } else {
                Convert(from, to, reader, TakeFresh(to, freshReader), place.Into());
            }
        }
    }

    void ConvertOptional(TypeId from, TypeId to, ByteReader& reader, std::string_view fresh, FieldPlace place) {
        const bool wasOptional = stored[from].kind == TypeKind::Optional;
        const bool isOptional = current[to].kind == TypeKind::Optional;
        const bool present = !wasOptional || reader.Get<std::uint8_t>() != 0;
        if (!present && !isOptional) Refuse(place, "is empty, and is no longer optional");
        if (wasOptional != isOptional) Note(place, Change(stored[from], current[to]));
        if (isOptional) {
            writer.Put(static_cast<std::uint8_t>(present));
            if (!fresh.empty()) fresh.remove_prefix(1);
        }
        if (!present) return;
        ++place.depth;
        Convert(wasOptional ? stored[from].members[0].type : from, isOptional ? current[to].members[0].type : to,
                reader, fresh, place);
    }

    /// Alternatives have no names. One that is unchanged is followed to its new place; any other keeps its index.
    void ConvertVariant(const Type& was, const Type& is, ByteReader& reader, std::string_view fresh, FieldPlace place) {
        std::uint32_t index = reader.Get<std::uint32_t>();
        const TypeId from = was.members[index].type;
        const auto isHeld = [&](const Member& alternative) { return Same(from, alternative.type); };
        const auto held = [&](const Member& alternative) { return alternative.type == from; };
        if (index >= is.members.size() || !isHeld(is.members[index])) {
            if (std::ranges::count_if(is.members, isHeld) == 1 && std::ranges::count_if(was.members, held) == 1) {
                index = static_cast<std::uint32_t>(std::ranges::find_if(is.members, isHeld) - is.members.begin());
                Note(place, "is a variant whose alternatives have moved");
            }
        }
        if (index >= is.members.size()) Refuse(place, "holds an alternative that its variant no longer has");
        writer.Put(index);
        ByteReader freshReader{fresh};
        const bool sameAlternative = !fresh.empty() && freshReader.Get<std::uint32_t>() == index;
        ++place.depth;
        Convert(from, is.members[index].type, reader, sameAlternative ? freshReader.Rest() : "", place);
    }

    std::size_t CopyCount(ByteReader& reader) {
        const auto count = reader.Get<std::uint32_t>();
        writer.Put(count);
        return count;
    }

    std::string_view TakeFresh(TypeId id, ByteReader& reader) {
        return reader.Rest().empty() ? std::string_view{} : freshValues.Take(id, reader);
    }

    void WriteDefault(TypeId id, std::string_view fresh = {}) {
        const Type& type = current[id];
        if (!fresh.empty()) {
            writer.PutBytes(fresh);
        } else if (type.kind == TypeKind::Enum) {
            const bool hasZero = type.members.size() == 1 || FindEnumerator(type, 0, &Member::value) != nullptr;
            WriteNumberAs(hasZero ? 0 : type.members[1].value, current[type.members[0].type], writer);
        } else if (IsNumeric(type)) {
            WriteNumberAs(0, type, writer);
        } else if (type.kind == TypeKind::Array) {
            for (std::size_t count = type.size; count > 0; --count) WriteDefault(type.members[0].type);
        } else if ((IsRecord(type) || type.kind == TypeKind::Unhashed) && !type.members.empty()) {
            for (const Member& member : type.members) WriteDefault(member.type);
        } else if (IsRecord(type) || type.kind == TypeKind::Optional) {
            writer.Put(std::uint8_t{0});
        } else {
            writer.PutCount(0);
            if (type.kind == TypeKind::Matrix) writer.PutCount(0);
            if (type.kind == TypeKind::Variant) WriteDefault(type.members[0].type);
        }
    }

    static std::string Change(const Type& was, const Type& is) {
        return fmt::format("was {} and is {} now", NameOfType(was), NameOfType(is));
    }

    [[nodiscard]] std::string Sentence(const FieldPlace& place, std::string_view predicate) const {
        const std::string path = place.Text();
        return fmt::format("{}: {} {}", owner, path.empty() ? "the state" : "the field " + path, predicate);
    }

    void Note(const FieldPlace& place, std::string_view predicate) {
        // A type that holds itself has no end of paths.
        constexpr std::size_t most = 1000;
        if (notes.size() > most) return;
        std::string note = notes.size() == most ? "more has changed than is listed" : Sentence(place, predicate);
        if (std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
    }

    [[noreturn]] void Refuse(const FieldPlace& place, std::string_view predicate) const {
        throw FormatError(Sentence(place, predicate) + ", so it cannot be restored");
    }

    const Schema& stored;
    const Schema& current;
    Skipper storedValues;
    Skipper freshValues;
    const std::string& owner;
    std::vector<std::string>& notes;
    std::map<TypePair, bool> sameness;
    ByteWriter writer;
};

}  // namespace

std::string Upgrade(const TypedBytes& stored, const TypedBytes& current, const std::string& owner,
                    std::vector<std::string>& notes) {
    return Upgrader{stored.schema, current.schema, owner, notes}.Run(stored.type, current.type, stored.bytes,
                                                                     current.bytes);
}

}  // namespace tactus::detail
