#pragma once

#include <tactus/state/image.hpp>

namespace tactus::detail {

/// Reads an image back into records and nodes. Records are found by role; nodes come in the order they were packed.
/// It keeps its memory from one image to the next. Its functions throw FormatError.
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

    /// As it is stored.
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

}  // namespace tactus::detail
