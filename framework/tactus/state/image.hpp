#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/state/declare.hpp>
#include <tactus/state/value.hpp>

namespace tactus {
namespace detail {

/// What parts of one sort have in common.
struct PartKind {
    /// "scene", "object" or "service", or the name of one of the framework's own records.
    std::string role;
    /// What the game registered the class as.
    std::string key;
    TypeId type = 0;
    bool hashed = true;

    bool operator==(const PartKind&) const = default;
};
BOOST_DESCRIBE_STRUCT(PartKind, (), (role, key, type, hashed))

struct ImageLayout {
    Schema schema;
    std::vector<PartKind> kinds;

    bool operator==(const ImageLayout&) const = default;
};
BOOST_DESCRIBE_STRUCT(ImageLayout, (), (schema, kinds))

struct Part {
    std::uint32_t kind = 0;
    std::uint32_t size = 0;
    std::uint64_t id = 0;
};
BOOST_DESCRIBE_STRUCT(Part, (), (kind, size, id))

struct PartView {
    const PartKind* kind = nullptr;
    std::uint64_t id = 0;
    std::string_view bytes;

    /// For messages: `scene "lander"`, `time`.
    [[nodiscard]] std::string Name() const;
};

/// The state of a whole simulation: the bytes of its parts one after another, and what they are.
struct StateImage {
    std::shared_ptr<const ImageLayout> layout;
    std::vector<Part> parts;
    ByteWriter bytes;

    [[nodiscard]] std::vector<PartView> Parts() const;
    [[nodiscard]] Value Decode(const PartView& part) const;
    /// Equals the hash of the simulation that the image was taken from.
    [[nodiscard]] std::uint64_t Hash() const;

    void Store(ByteWriter& writer) const;
    /// What Store writes before `bytes`.
    void StoreHead(ByteWriter& writer) const;
    /// Throws FormatError for malformed bytes.
    static StateImage Load(ByteReader& reader);
};

/// Packs the parts of a simulation, for a hash or for an image. Its buffers and type descriptions are reused.
class StatePacker {
public:
    void BeginHash();
    [[nodiscard]] std::uint64_t EndHash();
    void BeginImage(StateImage& target);
    void EndImage();

    /// Parts that are not hashed are left out when this is false.
    [[nodiscard]] bool WantsEverything() const { return image != nullptr; }

    template <class Record>
    void AddRecord(std::string_view role, const Record& record, bool hashed = true) {
        if (!hashed && image == nullptr) return;
        Write(*writer, record);
        CloseRecord<Record>(role, hashed);
    }
    /// For a record that has been written before, and has not changed.
    template <class Record>
    void AddWritten(std::string_view role, std::string_view bytes) {
        writer->ExpectRow(bytes.size());
        writer->PutPiece(bytes);
        CloseRecord<Record>(role, true);
    }
    void AddFields(std::string_view role, std::string_view key, std::uint64_t id, const Stateful& object) {
        FieldVisitor::WriteFields(*writer, object);
        image == nullptr ? writer->Drain() : CloseFields(role, key, id, object);
    }

private:
    void CloseFields(std::string_view role, std::string_view key, std::uint64_t id, const Stateful& object);
    template <class Record>
    void CloseRecord(std::string_view role, bool hashed) {
        if (image == nullptr) return;
        const std::uint32_t* kind = FindKind(typeid(Record), role, "");
        ClosePart(kind ? *kind : AddKind(typeid(Record), {std::string{role}, "", Describe<Record>(schema), hashed}), 0);
    }
    [[nodiscard]] const std::uint32_t* FindKind(const std::type_info& type, std::string_view role,
                                                std::string_view key) const;
    std::uint32_t AddKind(const std::type_info& type, PartKind kind);
    void ClosePart(std::uint32_t kind, std::uint64_t id);

    RunningHash hash;
    ByteWriter hashBytes;
    ByteWriter* writer = &hashBytes;
    StateImage* image = nullptr;
    std::size_t partStart = 0;

    SchemaBuilder schema;
    std::vector<PartKind> kinds;
    /// For each kind, the class it was made from.
    std::vector<std::pair<const std::type_info*, std::uint32_t>> kindsByType;
    std::shared_ptr<const ImageLayout> layout;
};

/// Reads an image back into records and nodes. Records are found by role; nodes come in the order they were packed.
/// Its buffers are reused from one image to the next. Its functions throw FormatError.
class ImageReader {
public:
    /// With `upgradeNotes`, each part is checked and converted to the types of this program, and each change is noted.
    /// Without, the image must have been packed by this program.
    void Open(const StateImage& source, LoadContext loadContext, std::vector<std::string>* upgradeNotes);

    template <class Record>
    void ReadRecord(std::string_view role, Record& record) {
        PartView part = FindRecord(role);
        if (notes != nullptr) part.bytes = Convert(part, Describe<Record>(schema), ToBytes(Record{}));
        ByteReader reader{part.bytes, nodes.context};
        Read(reader, record);
    }

    /// The record as stored, without conversion.
    [[nodiscard]] PartView FindRecord(std::string_view role) const;
    /// For a record that an image has only when it is in use.
    [[nodiscard]] bool HasRecord(std::string_view role) const;

    void ReadFields(std::string_view role, std::uint64_t id, Stateful& node) {
        if (notes != nullptr) return ConvertFields(role, id, node);
        FieldVisitor::ReadFields(nodes, node);
    }

    [[nodiscard]] std::vector<std::string_view> KeysOf(std::string_view role) const;
    void ExpectEnd() const;

private:
    void ConvertFields(std::string_view role, std::uint64_t id, Stateful& node);
    /// The field of a node's converted bytes in which a reader has come this far.
    [[nodiscard]] std::string FieldAt(TypeId node, std::size_t offset) const;
    /// The result is good until the next call.
    std::string_view Convert(const PartView& part, TypeId type, std::string_view defaults);

    const StateImage* image = nullptr;
    std::vector<PartView> records;
    ByteReader nodes{{}};
    std::size_t nextNode = 0;

    std::vector<std::string>* notes = nullptr;
    SchemaBuilder schema;
    std::vector<std::pair<const std::type_info*, TypeId>> nodeTypes;
    std::string converted;
};

}  // namespace detail

/// A field that differs between two states. The texts are safe to show on a terminal.
struct FieldDifference {
    /// Whose field it is: `scene "lander"`, or `time`.
    std::string owner;
    /// Such as "enemies[3].position.x"; empty if the whole owner is on one side only.
    std::string path;
    std::string left;
    std::string right;
    /// For floating-point numbers, how many representable values apart they are.
    std::optional<std::uint64_t> ulps{};
};

namespace detail {

/// The first `most` differences in what is hashed: the game's own fields, then the framework's.
std::vector<FieldDifference> Compare(const StateImage& left, const StateImage& right, std::size_t most = 20);

}  // namespace detail
}  // namespace tactus
