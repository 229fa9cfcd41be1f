#include <span>

#include <tactus/batch/number_path.hpp>
#include <tactus/batch/path_steps.hpp>
#include <tactus/scene/game_object.hpp>

namespace tactus::detail {
namespace {

/// Nothing if a list is too short, or if a type is stored by way of another and so has no items.
LiveField FollowRoute(LiveField field, std::span<const std::size_t> route) {
    for (const std::size_t item : route) {
        if (!field || !field.HasItems() || item >= field.Count()) return {};
        field = field.Item(item);
    }
    return field;
}

LiveField FollowRoute(const Stateful& node, std::span<const std::size_t> route) {
    return FollowRoute(FieldVisitor::FieldAt(node, route[0]), route.subspan(1));
}

}  // namespace

NumberPath::NumberPath(std::string path) : text(std::move(path)) {
    std::string_view rest = text;
    const bool isByClass = TakeText(rest, "objects.");
    if (isByClass || TakeText(rest, "services.")) {
        rest.remove_prefix(std::min(rest.find_first_of(".["), rest.size()));
    } else if (!TakeText(rest, "objects") || !TakeIndex(rest)) {
        return;
    }
    const std::size_t rootLength = text.size() - rest.size();
    if (isByClass) nodeIndex = TakeIndex(rest);
    if (isByClass && !nodeIndex && !TakeEveryIndex(rest)) return;
    if (!TakeText(rest, ".")) return;
    root = text.substr(0, rootLength);
    inNode = rest;
}

void NumberPath::Resolve(Resolved& known, const Stateful& node, std::string_view path) {
    if (known.type == &typeid(node)) [[likely]]
        return;
    SchemaBuilder schema;
    const TypeId type = schema.Add(FieldVisitor::DescribeFields(schema, node).type);
    known = {&typeid(node), FindLayout(schema.Types(), type, path), TakeName(schema.Types()[type], path).has_value()};
}

bool NumberPath::Find(const SceneManager& manager) {
    const Scene* const scene = manager.GetCurrentScene();
    if (scene == nullptr) return false;
    bytes.Clear();
    outerShape.clear();
    Resolve(ofScene, *scene, text);
    isInScene = ofScene.hasField;
    return isInScene ? ofScene.layout && FindIn(*scene) : !root.empty() && FindInNodes(manager);
}

bool NumberPath::FindIn(const Stateful& node) {
    using enum NumberLayout::Extent;
    const NumberLayout& layout = Layout();
    const LiveField field = FollowRoute(node, layout.route);
    if (!field) return false;
    if (!layout.inElement.empty()) return FindInElements(field);

    stride = layout.valueBytes;
    if (const std::string_view inPlace = field.InPlace(); !inPlace.empty() && layout.extent != Matrix) {
        first = inPlace.data();
        values = layout.extent == List ? outerShape.emplace_back(inPlace.size() / stride) : 1;
        return true;
    }
    field.Write(bytes);
    ByteReader reader{bytes.Bytes()};
    values = layout.extent != One ? outerShape.emplace_back(reader.Get<std::uint32_t>()) : 1;
    if (layout.extent == Matrix) values *= outerShape.emplace_back(reader.Get<std::uint32_t>());
    first = reader.Rest().data();
    return true;
}

template <class ValueAt>
bool NumberPath::Gather(ValueAt valueAt) {
    for (std::size_t index = 0; index < values; ++index) {
        const LiveField value = valueAt(index);
        if (!value) return false;
        value.Write(bytes);
    }
    first = bytes.Bytes().data();
    stride = Layout().valueBytes;
    return true;
}

bool NumberPath::FindInElements(LiveField list) {
    if (!list.HasItems()) return false;
    const NumberLayout& layout = Layout();
    values = outerShape.emplace_back(list.Count());
    const auto valueAt = [&](std::size_t index) { return FollowRoute(list.Item(index), layout.inElement); };
    if (values < 2 || !list.IsRow() || layout.leavesElement || !valueAt(0) || valueAt(0).InPlace().empty())
        return Gather(valueAt);
    first = valueAt(0).InPlace().data();
    stride = static_cast<std::size_t>(valueAt(1).InPlace().data() - first);
    return true;
}

bool NumberPath::FindInNodes(const SceneManager& manager) {
    SceneFields::FindNodes(manager, root, nodes);
    if (nodeIndex && *nodeIndex >= nodes.size()) return false;
    const auto resolve = [&](const Stateful& node) { Resolve(ofNode, node, inNode); };
    if (!nodes.empty()) resolve(*nodes[nodeIndex.value_or(0)]);
    // An empty list still has the shape of its elements.
    if (ofNode.type == nullptr) SceneFields::WithSample(manager, root, resolve);
    if (!ofNode.layout) return false;
    if (nodeIndex) return FindIn(*nodes[*nodeIndex]);
    values = outerShape.emplace_back(nodes.size());
    return Layout().extent == NumberLayout::Extent::One &&
           Gather([&](std::size_t index) { return FollowRoute(*nodes[index], Layout().route); });
}

std::uint64_t NumberPath::FoundObject() const {
    if (isInScene || !root.starts_with("objects") || (!nodeIndex && nodes.size() != 1)) return 0;
    return static_cast<const GameObject*>(nodes[nodeIndex.value_or(0)])->Id();
}

bool NumberPath::FindInObject(const Stateful& object) {
    bytes.Clear();
    outerShape.clear();
    isInScene = false;
    Resolve(ofNode, object, inNode);
    return ofNode.layout && FindIn(object);
}

std::optional<NumberType> NumberPath::ArrayType() const {
    return Layout().isArray ? std::optional{Layout().runs[0].type} : std::nullopt;
}

std::vector<std::size_t> NumberPath::Shape() const {
    std::vector<std::size_t> shape = outerShape;
    shape.insert(shape.end(), Layout().shape.begin(), Layout().shape.end());
    return shape;
}

}  // namespace tactus::detail
