#include <algorithm>
#include <cstring>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/state/declare.hpp>

namespace tactus::detail {

void Stateful::TactusVisitFields(FieldVisitor& /*visitor*/) {}

// One function serves every direction, so it is not const; writing and describing change nothing.
void FieldVisitor::WriteFields(ByteWriter& writer, const Stateful& object) {
    FieldVisitor visitor;
    visitor.writer = &writer;
    const std::size_t before = writer.Bytes().size();
    const_cast<Stateful&>(object).TactusVisitFields(visitor);
    if (writer.Bytes().size() == before) Write(writer, std::monostate{});
}

LiveField FieldVisitor::FieldAt(const Stateful& object, std::size_t member) {
    LiveField field;
    FieldVisitor visitor;
    visitor.picked = &field;
    visitor.beforePicked = member;
    const_cast<Stateful&>(object).TactusVisitFields(visitor);
    return field;
}

void FieldVisitor::ReadFields(ByteReader& reader, Stateful& object) {
    FieldVisitor visitor;
    visitor.reader = &reader;
    const std::size_t before = reader.Rest().size();
    object.TactusVisitFields(visitor);
    if (reader.Rest().size() == before) reader.Get<std::uint8_t>();
}

Declaration FieldVisitor::DescribeFields(SchemaBuilder& schema, const Stateful& object) {
    Declaration declaration;
    FieldVisitor visitor;
    visitor.schema = &schema;
    visitor.declaration = &declaration;
    const_cast<Stateful&>(object).TactusVisitFields(visitor);
    if (*visitor.lastDeclared != typeid(object)) {
        declaration.omission =
            fmt::format("class {} has no TACTUS_STATE", boost::core::demangle(typeid(object).name()));
    }
    return declaration;
}

void FieldVisitor::NoteClass(const std::type_info& type, const char* name, const std::type_info& base,
                             const char* baseName) {
    if (*lastDeclared != base) declaration->omission = fmt::format("its base class {} has no TACTUS_STATE", baseName);
    lastDeclared = &type;
    declaration->className = name;
}

void FieldVisitor::AddMember(const char*& names, TypeId type) {
    const char* const comma = std::strchr(names, ',');
    std::string name{Trim({names, comma})};
    names = comma + 1;
    std::vector<Member>& members = declaration->type.members;
    // A field may hide one of a base class.
    if (std::ranges::find(members, name, &Member::name) != members.end()) name = declaration->className + "::" + name;
    members.push_back({std::move(name), type});
}

}  // namespace tactus::detail
