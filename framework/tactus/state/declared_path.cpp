#include <optional>

#include <tactus/state/declared_path.hpp>
#include <tactus/state/selection.hpp>

namespace tactus::detail {
namespace {

/// How far a path has been followed.
struct PathPlace {
    TypeId type;
    std::size_t length;
};

std::optional<PathPlace> StepToMember(const Type& type, std::string_view rest) {
    for (const Member& member : type.members) {
        if (rest.starts_with('.') && LeadsTo(member.name, rest.substr(1)))
            return PathPlace{member.type, 1 + member.name.size()};
    }
    return std::nullopt;
}

std::optional<PathPlace> StepToElement(const Type& type, std::string_view rest) {
    const std::optional<IndexStep> step = ParseIndexStep(rest);
    if (!step) return std::nullopt;
    return PathPlace{type.members[0].type, step->length};
}

}  // namespace

std::vector<std::string> CorrectPath(const Schema& schema, TypeId type, const std::string& path,
                                     std::string_view rest) {
    std::string followed = path;
    while (!rest.empty()) {
        const Type& own = schema[type];
        std::optional<PathPlace> next;
        switch (own.kind) {
            case TypeKind::Vector:
                if (rest.starts_with('[')) return {};
                [[fallthrough]];
            case TypeKind::Struct: next = StepToMember(own, rest); break;
            case TypeKind::Array:
            case TypeKind::List: next = StepToElement(own, rest); break;
            case TypeKind::Optional: next = {own.members[0].type, 0}; break;
            case TypeKind::Map:
            case TypeKind::Variant:
            case TypeKind::Matrix: return {};
            default: return {followed};
        }
        if (!next) {
            if (own.members.empty() || own.members[0].name.empty())
                return {followed + (own.members.empty() ? "" : "[*]")};
            std::vector<std::string> paths;
            paths.reserve(own.members.size());
            for (const Member& member : own.members) paths.push_back(followed + '.' + member.name);
            return paths;
        }
        type = next->type;
        followed += rest.substr(0, next->length);
        rest.remove_prefix(next->length);
    }
    return {};
}

}  // namespace tactus::detail
