#include <algorithm>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/state/declare.hpp>

namespace tactus::detail {

// One function serves several directions, so it is not const; picking and describing change nothing.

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

void FieldVisitor::MapFields(MemoryMapper& mapper, const Stateful& object) {
    FieldVisitor visitor;
    visitor.mapper = &mapper;
    mapper.Cover(&object, sizeof(Stateful), alignof(Stateful), {});
    const_cast<Stateful&>(object).TactusVisitFields(visitor);
}

void FieldVisitor::NoteClass(const std::type_info& type, const char* name, const std::type_info& base,
                             const char* baseName) {
    if (*lastDeclared != base) declaration->omission = fmt::format("its base class {} has no TACTUS_STATE", baseName);
    lastDeclared = &type;
    declaration->className = name;
}

Member& FieldVisitor::AddMember(const char*& names, TypeId type) {
    std::string name = TakeName(names);
    std::vector<Member>& members = declaration->type.members;
    // A field may hide one of a base class.
    if (std::ranges::find(members, name, &Member::name) != members.end()) name = declaration->className + "::" + name;
    return members.emplace_back(Member{std::move(name), type});
}

}  // namespace tactus::detail
