#include <algorithm>
#include <cmath>

#include <tactus/analysis/novelty.hpp>
#include <tactus/core/digest.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {
namespace {

using Kind = FieldReading::Kind;

/// Up to this many elements of a list are told apart, and of a longer one this many are read at all.
constexpr std::size_t mostIndexed = 16, mostRead = 32;
constexpr std::size_t mostFactValues = 16;
/// A field's first samples decide how it is rounded.
constexpr std::uint32_t samplesToLearn = 1024, movesToLearn = 64;

bool IsNumber(const Type& type) {
    return type.kind == TypeKind::Float || type.kind == TypeKind::Signed || type.kind == TypeKind::Unsigned;
}

/// The greatest power of two that is no greater. It takes no libm, so that every machine agrees.
double PowerOfTwoBelow(double value) {
    int exponent = 0;
    std::frexp(value, &exponent);
    return std::ldexp(0.5, exponent);
}

std::uint64_t KeyOf(double value) { return std::bit_cast<std::uint64_t>(value + 0.0); }

/// The feature of a vector that ends with this reading. A vector in a list is seldom where the player is.
Feature PlaceOf(const FieldReading& reading, const std::array<std::uint64_t, 3>& rounded,
                const std::array<std::uint64_t, 3>& coarse) {
    const auto join = [&](const auto& parts) {
        return JoinKeys(JoinKeys(parts[0], parts[1]), reading.vectorLength == 3 ? parts[2] : 0);
    };
    const std::uint64_t field = JoinKeys(reading.field, reading.vectorLength);
    if (reading.isShared) return {field, join(coarse), Feature::Group::Single};
    return {field, join(rounded), Feature::Group::Place, join(coarse)};
}

/// True of names such as `px` and `py`.
bool AreXAndY(std::string_view one, std::string_view other) {
    const auto [x, y] = std::ranges::mismatch(one, other);
    return one.size() == other.size() && x != one.end() && (*x == 'x' || *x == 'X') && *y == *x + 1 &&
           std::equal(x + 1, one.end(), y + 1);
}

void AddToPlaces(std::uint64_t key, std::vector<Feature>& features) {
    for (Feature& feature : features) {
        if (feature.group != Feature::Group::Place) continue;
        feature.value = JoinKeys(feature.value, key);
        feature.coarse = JoinKeys(feature.coarse, key);
    }
}

}  // namespace

/// Walks the stored bytes of nodes, which is much faster than decoding them.
class FieldModel::Reader {
public:
    Reader(const FieldModel& model, const Schema& schema, std::vector<FieldReading>& readings)
        : model(model), schema(schema), readings(readings) {}

    /// Reads the length of a list, and says whether its elements keep their places.
    bool AddLength(std::uint64_t field, std::size_t length, bool isShared) {
        readings.push_back({field, static_cast<double>(length), Kind::Length, isShared});
        const Field* const known = model.Find(field);
        return !isShared && length <= mostIndexed && (known == nullptr || known->least == known->most);
    }

    void Read(TypeId id, ByteReader& bytes, std::uint64_t field, bool isShared) {
        const Type& type = schema[id];
        const auto add = [&](double value, Kind kind) {
            readings.push_back({field, std::isfinite(value) ? value : 0, kind, isShared});
        };
        switch (type.kind) {
            case TypeKind::Bool: return add(bytes.Get<std::uint8_t>(), Kind::Name);
            case TypeKind::Signed:
            case TypeKind::Unsigned: return add(ReadInteger(type, bytes), type.size == 8 ? Kind::Wide : Kind::Whole);
            case TypeKind::Enum: return add(ReadInteger(schema[type.members[0].type], bytes), Kind::Name);
            case TypeKind::Float: return add(type.size == 4 ? bytes.Get<float>() : bytes.Get<double>(), Kind::Real);
            case TypeKind::Struct:
            case TypeKind::Vector: return ReadMembers(type, bytes, field, isShared);
            case TypeKind::Array: return ReadElements(type, type.size, bytes, field, isShared);
            case TypeKind::List: return ReadElements(type, bytes.GetCount(1), bytes, field, isShared);
            case TypeKind::Optional:
                add(bytes.Get<std::uint8_t>(), Kind::Name);
                if (readings.back().value != 0) Read(type.members[0].type, bytes, JoinKeys(field, 0), isShared);
                return;
            case TypeKind::String:
            case TypeKind::Map:
            case TypeKind::Variant: return AddDigest(field, Skip(id, bytes), isShared);
            default: Skip(id, bytes);
        }
    }

private:
    static double ReadInteger(const Type& type, ByteReader& bytes) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes.GetBytes(type.size).data(), type.size);
        const unsigned spare = type.kind == TypeKind::Signed ? 64 - 8 * type.size : 0;
        return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
    }

    std::string_view Skip(TypeId id, ByteReader& bytes) {
        return (skipper ? *skipper : skipper.emplace(schema)).Take(id, bytes);
    }

    void AddDigest(std::uint64_t field, std::string_view bytes, bool isShared) {
        readings.push_back({field, static_cast<double>(Digest(bytes) >> 12U), Kind::Name, isShared});
    }

    void ReadMembers(const Type& type, ByteReader& bytes, std::uint64_t field, bool isShared) {
        if (type.members.empty()) bytes.Get<std::uint8_t>();
        for (std::size_t item = 0; item < type.members.size(); ++item) {
            const TypeId own = type.members[item].type;
            Read(own, bytes, JoinKeys(field, item), isShared);
            if (item == 0 || !IsNumber(schema[own])) continue;
            if (own != type.members[item - 1].type) {
                PairByName(type, item, field);
            } else if (type.kind == TypeKind::Struct) {
                readings.back().vectorLength = 2;
            } else if (item + 1 == type.members.size() && item < 3) {
                readings.back().vectorLength = static_cast<std::uint8_t>(item + 1);
            }
        }
    }

    /// If the member that was just read is the y of an earlier x, brings the two readings together.
    void PairByName(const Type& type, std::size_t item, std::uint64_t field) {
        const Member& y = type.members[item];
        if (y.name.find_first_of("yY") == std::string::npos) return;
        for (std::size_t earlier = 0; earlier < item; ++earlier) {
            if (type.members[earlier].type != y.type || !AreXAndY(type.members[earlier].name, y.name)) continue;
            const auto x =
                std::ranges::find(readings.rbegin(), readings.rend(), JoinKeys(field, earlier), &FieldReading::field)
                    .base() -
                1;
            x[0].vectorLength = x[1].vectorLength = 0;
            std::rotate(x, x + 1, readings.end() - 1);
            readings.back().vectorLength = 2;
        }
    }

    void ReadElements(const Type& type, std::size_t count, ByteReader& bytes, std::uint64_t field, bool isShared) {
        const TypeId element = type.members[0].type;
        const bool isIndexed = AddLength(field, count, isShared);
        const std::string_view start = bytes.Rest();
        const bool isGrid =
            count > mostIndexed && schema[element].kind != TypeKind::Struct && schema[element].kind != TypeKind::Vector;
        const std::size_t read = isGrid ? 0 : std::min(count, mostRead);
        for (std::size_t item = 0; item < read; ++item)
            Read(element, bytes, JoinKeys(field, isIndexed ? item : mostIndexed), !isIndexed);
        if (read == count) return;
        const std::size_t each = FixedBytesOf(schema, element);
        for (std::size_t item = read; each == 0 && item < count; ++item) Skip(element, bytes);
        bytes.GetBytes(each * (count - read));
        // A long row of plain values, such as the tiles of a map, counts as one value.
        if (isGrid && schema[element].kind != TypeKind::Float)
            AddDigest(JoinKeys(field, mostIndexed + 1), start.substr(0, start.size() - bytes.Rest().size()), isShared);
    }

    const FieldModel& model;
    const Schema& schema;
    std::vector<FieldReading>& readings;
    std::optional<Skipper> skipper;
};

const FieldModel::Field* FieldModel::Find(std::uint64_t field) const {
    const auto found = fields.find(field);
    return found != fields.end() ? &found->second : nullptr;
}

void FieldModel::Read(const StateImage& image, std::vector<FieldReading>& readings) const {
    struct Class {
        std::uint32_t kind = 0;
        std::uint64_t field = 0;
        std::size_t count = 0, read = 0;
        bool isIndexed = false;
    };
    // Classes are taken in the order of their first nodes, since the image's own order depends on the simulation's
    // past.
    std::vector<Class> classes;
    const auto classOf = [&](const Part& part) { return std::ranges::find(classes, part.kind, &Class::kind); };
    for (const Part& part : image.parts) {
        const PartKind& kind = image.layout->kinds[part.kind];
        if (kind.key.empty()) continue;
        auto own = classOf(part);
        if (own == classes.end()) own = classes.insert(own, {part.kind, JoinKeys(Digest(kind.role), Digest(kind.key))});
        ++own->count;
    }
    readings.clear();
    Reader reader{*this, image.layout->schema, readings};
    for (Class& own : classes) own.isIndexed = reader.AddLength(own.field, own.count, false);
    for (std::string_view rest = image.bytes.Bytes(); const Part& part : image.parts) {
        ByteReader bytes{rest.substr(0, part.size)};
        rest.remove_prefix(part.size);
        const auto own = classOf(part);
        if (own == classes.end() || own->read == mostRead) continue;
        const std::uint64_t field = JoinKeys(own->field, own->isIndexed ? own->read : mostIndexed);
        ++own->read;
        reader.Read(image.layout->kinds[part.kind].type, bytes, field, !own->isIndexed);
    }
}

void FieldModel::AddFeatures(const Field& field, const FieldReading& reading, std::uint64_t rounded,
                             std::vector<Feature>& features) const {
    using enum Feature::Group;
    if (reading.kind != Kind::Name && field.IsCounter()) {
        features.push_back({reading.field, KeyOf(std::floor(reading.value / field.size / 4)), Counter});
        // A counter that moves in most readings is a clock, and on a grid one that moves in an eighth counts the moves.
        if ((hasMotion ? 3 : 16) * (field.rises + field.falls) < 2 * field.samples && !reading.isShared)
            features.push_back(
                {reading.field, rounded, Record, 0, field.rises > field.falls ? reading.value : -reading.value});
    } else if (!reading.isShared || reading.kind != Kind::Real) {
        // The real numbers of a list's many elements add little one by one.
        features.push_back({reading.field, rounded, Single});
    }
    if (reading.isShared && reading.kind != Kind::Real) features.push_back({reading.field, rounded, Record});
}

void FieldModel::Describe(const std::vector<FieldReading>& readings, StateFeatures& state) const {
    state.progress = 0;
    state.changedFacts.clear();
    state.features.clear();
    std::uint64_t layout = 0, stance = 0, flags = 0;
    // The rounded values of the last three readings, and whether each goes to and fro.
    std::array<std::uint64_t, 3> rounded{}, coarse{};
    std::array<bool, 3> roams{};
    const Field unknown{.isIgnored = true};
    for (const FieldReading& reading : readings) {
        const Field* const known = Find(reading.field);
        const Field& field = known != nullptr && !known->isIgnored ? *known : unknown;
        const bool varies = !field.isFact && field.size > 0, isReal = reading.kind == Kind::Real;
        const double size = field.size > 0 ? field.size : 1;
        rounded = {KeyOf(std::floor(reading.value / size)), rounded[0], rounded[1]};
        coarse = {KeyOf(std::floor(reading.value / size / (isReal ? 2 : 1))), coarse[0], coarse[1]};
        roams = {varies && (reading.kind == Kind::Name || !field.IsCounter()), roams[0], roams[1]};

        // Sums, since the order of fields that come and go must not matter.
        if (field.isFact && reading.value != field.values[0])
            state.progress += state.changedFacts.emplace_back(JoinKeys(reading.field, KeyOf(reading.value)));
        if (!reading.isShared && reading.value > 0 && field.IsCountdown())
            state.progress += state.changedFacts.emplace_back(reading.field);
        if (roams[0] && !isReal && !reading.isShared) layout += JoinKeys(reading.field, rounded[0]);
        if (roams[0] && reading.kind == Kind::Name && !reading.isShared && field.most - field.least == 1)
            stance += JoinKeys(reading.field, rounded[0]), ++flags;
        if (varies) AddFeatures(field, reading, rounded[0], state.features);
        if (std::ranges::count(std::span{roams}.first(reading.vectorLength), true) > 0)
            state.features.push_back(PlaceOf(reading, rounded, coarse));
    }
    // A flag or two, such as being on the ground, decide what the player can do in a place.
    if (hasMotion && flags <= 2) AddToPlaces(stance, state.features);
    state.isLayoutPlace = IsDiscrete() || state.features.size() < 5;
    state.features.push_back({Feature::layout, layout, Feature::Group::Layout});
}

void FieldModel::Compare(const std::vector<FieldReading>& before, const std::vector<FieldReading>& after,
                         std::vector<Change>& changes) const {
    auto old = before.begin();
    for (const FieldReading& reading : after) {
        // The two readings have the same order, but for lists whose lengths differ.
        const auto end = old + std::min<std::ptrdiff_t>(before.end() - old, 8 * mostRead);
        const auto same = std::ranges::find(old, end, reading.field, &FieldReading::field);
        const double was = same != end ? same->value : reading.value;
        if (same != end) old = same + 1;

        const Field* const field = Find(reading.field);
        if (field == nullptr || (field->samples < samplesToLearn && !field->isIgnored) ||
            (field->isFact ? was != reading.value || std::ranges::count(field->values, reading.value) == 0
                           : was != reading.value && !field->isIgnored && field->rises + field->falls < movesToLearn)) {
            changes.push_back({reading, was});
        }
    }
}

void FieldModel::Field::NoteMove(double move, Kind kind) {
    ++(move > 0 ? rises : falls);
    moved += std::fabs(move);
    if (const std::uint32_t moves = rises + falls; kind == Kind::Name) {
        size = 1;
    } else if (kind != Kind::Real) {
        size = PowerOfTwoBelow(std::max(1.0, (most - least) / 128));
    } else if (moves == 1 || moves == 8 || moves == movesToLearn) {
        // A real number is rounded to about what it moves in one burst of input.
        size = PowerOfTwoBelow(std::max(1.4 * moved / moves, 1e-300));
    }
}

bool FieldModel::Learn(const std::vector<Change>& changes, std::size_t readings) {
    bool hasLostFact = false;
    readingsSeen += readings;
    for (const auto& [reading, before] : changes) {
        const double value = reading.value;
        const auto [entry, isNew] = fields.try_emplace(reading.field);
        Field& field = entry->second;
        if (isNew) {
            field.isFact = reading.kind != Kind::Real && !reading.isShared;
            field.firstSeen = readingsSeen - readings;
            field.values = {before};
            field.least = field.most = before;
        }
        ++field.samples;
        field.isIgnored = field.isIgnored || (reading.kind == Kind::Wide && std::fabs(value) > 1e6);
        // The elements of a list whose length has changed are no longer told apart.
        hasLostFact =
            hasLostFact || (reading.kind == Kind::Length && field.least == field.most && value != field.least);
        field.least = std::min(field.least, value);
        field.most = std::max(field.most, value);
        if (field.isFact && std::ranges::count(field.values, value) == 0) field.values.push_back(value);
        if (value != before) field.NoteMove(value - before, reading.kind);
        // What goes to and fro all the time, such as being on the ground, is no progress.
        const std::uint64_t returns = std::min(field.rises, field.falls);
        const std::uint64_t seen = field.samples < samplesToLearn ? field.samples : readingsSeen - field.firstSeen;
        hasMotion = hasMotion || (reading.kind == Kind::Real && returns > 0);
        if (field.isFact &&
            (field.isIgnored || field.values.size() > mostFactValues || (returns >= 6 && 40 * returns > seen))) {
            field.isFact = false;
            field.size = std::max(field.size, 1.0);
            hasLostFact = true;
        }
    }
    return hasLostFact;
}

}  // namespace tactus::detail
