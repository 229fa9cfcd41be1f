#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/scene/field_path.hpp>

namespace tactus::detail {
namespace {

constexpr std::string_view wildcard = "[*]";
constexpr std::size_t everyItem = ~std::size_t{0};

/// One step of a path: into a member, an element, or every element.
struct PathStep {
    std::size_t item = 0;
    /// How many characters of the path it takes.
    std::size_t length = 0;
    /// The type that it steps into.
    TypeId from = 0;
    /// With `everyItem`, only the elements from `first` to before `end` are meant.
    std::size_t first = 0, end = allItems;

    [[nodiscard]] bool IsSlice() const { return first != 0 || end != allItems; }
    [[nodiscard]] std::size_t CountOf(std::size_t items) const { return std::min(end, std::max(items, first)) - first; }
};

/// Only as it would be printed, so that one element has one path.
std::optional<std::size_t> ParsePlace(std::string_view text) {
    const auto place = ParseInteger<std::uint32_t>(text);
    return place && std::to_string(*place) == text ? std::optional<std::size_t>{*place} : std::nullopt;
}

/// The "[3]", "[*]" or "[2:5]" with which `rest` begins, if it does.
std::optional<PathStep> ParseIndex(std::string_view rest) {
    if (rest.starts_with(wildcard)) return PathStep{everyItem, wildcard.size()};
    const std::size_t close = rest.find(']');
    if (!rest.starts_with('[') || close == std::string_view::npos) return std::nullopt;
    const std::string_view inside = rest.substr(1, close - 1);
    if (const auto place = ParsePlace(inside)) return PathStep{*place, close + 1};
    const std::size_t colon = inside.find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    const auto first = colon == 0 ? 0 : ParsePlace(inside.substr(0, colon));
    const auto end = colon + 1 == inside.size() ? allItems : ParsePlace(inside.substr(colon + 1));
    return first && end && *first < *end ? std::optional{PathStep{everyItem, close + 1, 0, *first, *end}}
                                         : std::nullopt;
}

bool HasBadSlice(std::string_view path) {
    const std::size_t colon = path.find(':'), open = path.rfind('[', colon);
    return colon != std::string_view::npos && open != std::string_view::npos && path.find(']', open) > colon &&
           !ParseIndex(path.substr(open));
}

bool HasElements(const Type& type) { return type.kind == TypeKind::Array || type.kind == TypeKind::List; }
bool HasMembers(const Type& type) { return type.kind == TypeKind::Struct || type.kind == TypeKind::Vector; }
bool HasNames(const Type& type) { return HasMembers(type) && (type.members.empty() || !type.members[0].name.empty()); }

std::optional<PathStep> ParseStep(const Type& type, std::string_view rest) {
    for (std::size_t item = 0; HasNames(type) && rest.starts_with('.') && item < type.members.size(); ++item) {
        if (const std::string& name = type.members[item].name; LeadsTo(name, rest.substr(1)))
            return PathStep{item, 1 + name.size()};
    }
    const auto step = HasElements(type) || (HasMembers(type) && !HasNames(type)) ? ParseIndex(rest) : std::nullopt;
    if (!step || (step->item == everyItem && HasElements(type)) || type.kind == TypeKind::List) return step;
    return step->item < (type.kind == TypeKind::Array ? type.size : type.members.size()) ? step : std::nullopt;
}

/// A scene's own paths begin without the dot.
std::string Extend(const std::string& path, std::string_view step) {
    return path + std::string{step.substr(path.empty() && step.starts_with('.') ? 1 : 0)};
}

/// Follows steps up to a "[*]". Gives nothing if a list is too short, or a type is stored by way of another.
LiveField Follow(LiveField field, std::span<const PathStep>& steps) {
    for (; !steps.empty() && steps[0].item != everyItem; steps = steps.subspan(1)) {
        if (!field || !field.HasItems() || steps[0].item >= field.Count()) return {};
        field = field.Item(steps[0].item);
    }
    return field;
}

/// Writes each value that the steps lead to. False if one is not there.
bool Gather(LiveField field, std::span<const PathStep> steps, ByteWriter& bytes) {
    field = Follow(field, steps);
    if (!field || (!steps.empty() && !field.HasItems())) return false;
    if (steps.empty()) field.Write(bytes);
    for (std::size_t item = 0; !steps.empty() && item < steps[0].CountOf(field.Count()); ++item) {
        if (!Gather(field.Item(steps[0].first + item), steps.subspan(1), bytes)) return false;
    }
    return true;
}

}  // namespace

/// A path resolved against the declarations of one class.
struct FieldPath::Route {
    Route(const Stateful& node, std::string_view path, bool isObject) : type(&typeid(node)) {
        whole = end = builder.Add(FieldVisitor::DescribeFields(builder, node).type);
        std::string_view rest = path;
        while (!rest.empty()) {
            TypeId id = end;
            while (Types()[id].kind == TypeKind::Optional) id = Types()[id].members[0].type;
            const Type& own = Types()[id];
            const std::optional<PathStep> index = ParseIndex(rest);
            isSliceOfNoList = index && index->IsSlice() && !HasElements(own) && own.kind != TypeKind::Matrix &&
                              own.kind != TypeKind::Variant;
            // From here on only a value can tell, as with the key of a map.
            if ((own.kind == TypeKind::Map && !isSliceOfNoList) || own.kind == TypeKind::Variant ||
                own.kind == TypeKind::Matrix || (HasMembers(own) && rest.starts_with(wildcard)))
                return;
            const std::optional<PathStep> step = ParseStep(own, rest);
            if (!step) {
                isId = isObject && steps.empty() && rest == ".id";
                if (!isId) NoteWrong(own, std::string{path.substr(0, path.size() - rest.size())});
                return;
            }
            steps.push_back({step->item, step->length, end, step->first, step->end});
            end = own.members[HasElements(own) ? 0 : step->item].type;
            rest.remove_prefix(step->length);
        }
        isWhole = true;
        if (!steps.empty()) PlanNumbers();
    }

    [[nodiscard]] const Schema& Types() const { return builder.Types(); }

    void NoteWrong(const Type& own, const std::string& followed) {
        isWrong = true;
        if (!HasNames(own)) return meant.push_back(followed + (HasElements(own) || HasMembers(own) ? "[*]" : ""));
        for (const Member& member : own.members) meant.push_back(followed + '.' + member.name);
    }

    /// Numbers can be read directly if only the outermost of their lists varies in length.
    void PlanNumbers() {
        numberSteps = steps;
        TypeId value = end;
        for (; numberSteps.back().item == everyItem && !numberSteps.back().IsSlice();
             numberSteps = numberSteps.first(numberSteps.size() - 1))
            value = numberSteps.back().from;
        for (const PathStep& step : numberSteps) {
            const Type& from = Types()[step.from];
            if (step.item != everyItem) {
                isInPlace = isInPlace && !(varies && from.kind == TypeKind::List);
            } else if (from.kind == TypeKind::Array && !step.IsSlice()) {
                fixedLengths.push_back(from.size);
            } else if (std::exchange(varies, true) || !fixedLengths.empty()) {
                return;
            }
        }
        if (const Type& last = Types()[value]; last.kind == TypeKind::List || last.kind == TypeKind::Matrix) {
            if (std::exchange(varies, true) || !fixedLengths.empty()) return;
            lengthsAtEnd = last.kind == TypeKind::List ? 1 : 2;
            value = last.members[0].type;
        }
        if (layout.emplace(Types(), value).bytes == 0) layout.reset();
    }

    const std::type_info* type;
    SchemaBuilder builder;
    TypeId whole = 0;
    /// The steps that the declarations alone can resolve, and the type that they lead to.
    std::vector<PathStep> steps;
    TypeId end = 0;
    /// The path is the id of an object that has no field of that name.
    bool isId = false;
    /// The steps go to the end of the path.
    bool isWhole = false;
    bool isWrong = false, isSliceOfNoList = false;
    /// Suggestions for the part of the path that did not resolve.
    std::vector<std::string> meant;

    /// Set if numbers can be read directly. They lie at the end of `numberSteps`, which has no "[*]" last.
    std::optional<NumberLayout> layout;
    std::span<const PathStep> numberSteps;
    /// The outermost list varies in length. If the path ends at it, it is stored with this many lengths first.
    bool varies = false;
    std::size_t lengthsAtEnd = 0;
    /// The lengths of the arrays that a "[*]" goes through.
    std::vector<std::size_t> fixedLengths;
    /// False if the path leaves an element for another list, whose memory lies elsewhere.
    bool isInPlace = true;
};

/// Follows a path through live fields as far as it can, and from there through their decoded value.
class FieldPath::Walker {
public:
    explicit Walker(Visit visit, bool explains = false) : explains(explains), visit(std::move(visit)) {}

    void InNode(const Stateful& node, const Route& nodeRoute, const std::string& path, std::string_view rest) {
        route = &nodeRoute;
        if (route->isWrong && !explains) return;
        const auto* const object = dynamic_cast<const GameObject*>(&node);
        if (route->isId) return InValue(object->Id(), path + ".id", "");
        if (const LiveField field =
                route->steps.empty() ? LiveField{} : FieldVisitor::FieldAt(node, route->steps[0].item))
            return InField(field, 1, Extend(path, rest.substr(0, route->steps[0].length)),
                           rest.substr(route->steps[0].length));
        bytes.Clear();
        FieldVisitor::WriteFields(bytes, node);
        Value fields = Decoded(route->whole);
        if (object != nullptr && fields.Find("id") == nullptr) {
            fields.names.insert(fields.names.begin(), "id");
            fields.items.insert(fields.items.begin(), object->Id());
        }
        InValue(std::move(fields), path, rest);
    }

    /// The path goes no further than `path`, which has `count` items.
    template <class NameItem>
    void Miss(const std::string& path, std::string_view rest, std::size_t count, NameItem nameItem) {
        constexpr std::size_t mostListed = 50;
        for (std::size_t item = 0; explains && !hasMissed && item < std::min(count, mostListed); ++item)
            nearest.push_back(nameItem(item));
        hasMissed = true;
        if (!NamesMany(rest)) visit(Extend(path, rest), nullptr);
    }

    bool explains;
    std::size_t mostItems = allItems;
    bool hasReachedList = false;
    bool hasMissed = false;
    /// The paths that there are at the first place that was missed.
    std::vector<std::string> nearest;

private:
    Value Decoded(TypeId type) {
        ByteReader reader{bytes.Bytes()};
        return Decode(route->Types(), type, reader, mostItems);
    }

    void InField(LiveField field, std::size_t at, const std::string& path, std::string_view rest) {
        if (at == route->steps.size() || !field.HasItems()) {
            bytes.Clear();
            field.Write(bytes);
            return InValue(Decoded(at == route->steps.size() ? route->end : route->steps[at].from), path, rest);
        }
        const PathStep& step = route->steps[at];
        const std::size_t wanted = step.item, length = step.length;
        const auto nameItem = [&](std::size_t item) { return fmt::format("{}[{}]", path, item); };
        if (wanted == everyItem) {
            hasReachedList = true;
            for (std::size_t item = step.first; item < std::min(step.end, field.Count()); ++item)
                InField(field.Item(item), at + 1, nameItem(item), rest.substr(length));
        } else if (wanted < field.Count()) {
            InField(field.Item(wanted), at + 1, Extend(path, rest.substr(0, length)), rest.substr(length));
        } else {
            Miss(path, rest, field.Count(), nameItem);
        }
    }

    void InValue(Value value, const std::string& path, std::string_view rest) {
        if (rest.empty()) return visit(path, &value);
        const auto nameItem = [&](std::size_t item) { return value.PathTo(item, path); };
        const auto enter = [&](std::size_t item, std::size_t length) {
            InValue(std::move(value.items[item]), nameItem(item), rest.substr(length));
        };
        const std::optional<PathStep> step = ParseIndex(rest);
        if (step && step->item == everyItem) {
            hasReachedList = true;
            for (std::size_t item = step->first; item < std::min(step->end, value.items.size()); ++item)
                enter(item, step->length);
            return;
        }
        if (step && value.names.empty() && step->item < value.items.size()) return enter(step->item, step->length);
        for (std::size_t item = 0; rest.starts_with('.') && item < value.names.size(); ++item) {
            if (LeadsTo(value.names[item], rest.substr(1))) return enter(item, 1 + value.names[item].size());
        }
        Miss(path, rest, value.items.size(), nameItem);
    }

    Visit visit;
    const Route* route = nullptr;
    ByteWriter bytes;
};

bool LeadsTo(std::string_view path, std::string_view wanted) {
    return wanted.starts_with(path) &&
           (wanted.size() == path.size() || wanted[path.size()] == '.' || wanted[path.size()] == '[');
}

bool NamesMany(std::string_view path) {
    for (std::size_t open = path.find('['); open != std::string_view::npos; open = path.find('[', open + 1)) {
        if (const auto step = ParseIndex(path.substr(open)); step && step->item == everyItem) return true;
    }
    return false;
}

std::optional<PathSlice> FindSlice(std::string_view path) {
    for (std::size_t open = path.find('['); open != std::string_view::npos; open = path.find('[', open + 1)) {
        const std::optional<PathStep> step = ParseIndex(path.substr(open));
        if (!step || step->item != everyItem) continue;
        if (step->end == allItems) break;
        return PathSlice{std::string{path.substr(0, open)}, std::string{path.substr(open + step->length)}, step->first,
                         step->end - step->first};
    }
    return std::nullopt;
}

const FieldPath::Route& FieldPath::RouteIn(const Stateful& node, bool isScene) {
    std::shared_ptr<const Route>& known = isScene ? ofScene : ofNode;
    if (!known || known->type != &typeid(node)) [[unlikely]] {
        const std::string path = !isScene ? text.substr(rootLength) : text.empty() ? "" : '.' + text;
        known = std::make_shared<const Route>(node, path, !isScene && root != Root::Service);
    }
    return *known;
}

bool FieldPath::FindRoot(const Simulation& simulation) {
    const auto take = [&](Root kind, const std::string& start, const std::string& name) {
        if (root != Root::Unknown || !LeadsTo(start + name, text)) return;
        const std::size_t length = start.size() + name.size();
        const auto step = kind == Root::Service ? std::nullopt : ParseIndex(std::string_view{text}.substr(length));
        if (kind == Root::Object ? !step || step->item == everyItem
                                 : kind == Root::Class && !step && length < text.size())
            return;
        root = kind;
        key = name;
        rootLength = length + (step ? step->length : 0);
        if (step && step->item != everyItem) index = step->item;
        if (step) first = index ? step->item : step->first, end = index ? first + 1 : step->end;
    };
    take(Root::Object, "objects", "");
    for (const std::string& name : simulation.objects.Keys()) take(Root::Class, "objects.", name);
    simulation.services.ForEachStateful(
        [&](const std::string& name, const Stateful& /*service*/) { take(Root::Service, "services.", name); });
    return root != Root::Unknown;
}

bool FieldPath::FindNodes(const SceneManager& manager) {
    const Simulation& simulation = SimulationOf(manager);
    const Scene* const scene = simulation.scenes.Top();
    nodes.clear();
    if (scene == nullptr) return false;
    isInScene = prefersScene && (text.empty() || !RouteIn(*scene, true).steps.empty());
    if (isInScene) return nodes.push_back(scene), true;
    if (root == Root::Unknown && !FindRoot(simulation)) return false;

    if (root == Root::Service) {
        simulation.services.ForEachStateful([&](const std::string& name, const Stateful& service) {
            if (name == key) nodes.push_back(&service);
        });
    } else if (root == Root::Object) {
        const ObjectTable* const table = simulation.objects.FindTable();
        if (const GameObject* const object = table != nullptr ? table->Find(*index) : nullptr) nodes.push_back(object);
    } else {
        for (std::size_t place = 0; const auto& [id, object] : simulation.objects.Entries()) {
            if (object == nullptr || simulation.objects.KeyOf(*object) != key) continue;
            if (place >= first) nodes.push_back(object);
            if (++place == end) break;
        }
    }
    return true;
}

void FieldPath::ResolveInSamples(const Simulation& simulation) {
    for (const std::string& name : simulation.objects.Keys()) {
        if (root == Root::Service || (root == Root::Class && name != key) || (ofNode && !ofNode->isWrong)) continue;
        ObjectPools pools;
        if (const OwnedObject sample = simulation.objects.MakeSample(name, pools)) RouteIn(*sample, false);
    }
}

void FieldPath::Walk(const SceneManager& manager, Walker& walker) {
    walker.mostItems = mostItems;
    if (!FindNodes(manager)) return;
    if (isInScene) return walker.InNode(*nodes[0], RouteIn(*nodes[0], true), "", text.empty() ? "" : '.' + text);
    const bool isWholeClass = root == Root::Class && !index;
    walker.hasReachedList = isWholeClass;
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        const std::string path =
            isWholeClass ? fmt::format("objects.{}[{}]", key, first + place) : text.substr(0, rootLength);
        walker.InNode(*nodes[place], RouteIn(*nodes[place], false), path, std::string_view{text}.substr(rootLength));
    }
}

void FieldPath::ForEach(const SceneManager& manager, const Visit& visit) {
    Walker walker{visit};
    Walk(manager, walker);
}

void FieldPath::ForEachScalar(const SceneManager& manager,
                              const std::function<void(const std::string&, const Value&)>& visit) {
    ForEach(manager, [&](const std::string& path, const Value* value) {
        if (value != nullptr) detail::ForEachScalar(*value, path, visit);
    });
}

std::optional<Value> FieldPath::Read(const SceneManager& manager) {
    Value list = Value::List();
    Walker walker{[&](const std::string& /*path*/, Value* value) {
        if (value != nullptr) list.Append(std::move(*value));
    }};
    Walk(manager, walker);
    if (walker.hasReachedList) return list;
    return list.items.empty() ? std::nullopt : std::optional{std::move(list.items[0])};
}

std::string FieldPath::Explain(const SceneManager& manager, bool mayComeLater) {
    if (text.empty()) return "a field path cannot be empty";
    bool isFound = false;
    Walker walker{[&](const std::string& /*path*/, const Value* value) { isFound = isFound || value != nullptr; },
                  true};
    Walk(manager, walker);
    const bool hasRoot = !nodes.empty() || root != Root::Unknown;
    if (hasRoot && nodes.empty()) ResolveInSamples(SimulationOf(manager));
    const Route* const route = !hasRoot ? nullptr : isInScene ? ofScene.get() : ofNode.get();
    if (route != nullptr && route->isSliceOfNoList)
        return fmt::format("{} takes a slice of something that is no list", Excerpt(text));
    if (isFound) return {};
    if (HasBadSlice(text))
        return fmt::format("{} has a slice that is not like [:8] or [2:5], with an end above its start", Excerpt(text));
    if (route != nullptr && route->isWrong) {
        for (std::size_t item = 0, count = walker.nearest.empty() ? route->meant.size() : 0; item < count; ++item)
            walker.nearest.push_back(Extend(isInScene ? "" : text.substr(0, rootLength), route->meant[item]));
    } else if ((walker.hasReachedList && !walker.hasMissed) ||
               (hasRoot && mayComeLater && text.find('[') != std::string::npos)) {
        return {};
    }
    return UnknownName("field", text, walker.nearest.empty() ? FieldRoots(manager) : walker.nearest);
}

void FieldPath::Expect(const SceneManager& manager, bool mayComeLater) {
    if (const std::string fault = Explain(manager, mayComeLater); !fault.empty()) throw InputError(fault);
}

FieldPath::Declared FieldPath::Declaration(const SceneManager& manager) {
    using enum Declared::Kind;
    Explain(manager, true);
    const Route* const route = isInScene ? ofScene.get() : ofNode.get();
    if (route == nullptr || !route->isWhole) return {};
    const Type* type = &route->Types()[route->end];
    while (type->kind == TypeKind::Optional) type = &route->Types()[type->members[0].type];
    if (type->kind == TypeKind::Bool) return {Flag};
    if (type->kind == TypeKind::String) return {Text};
    if (type->kind != TypeKind::Enum) return {type->members.empty() && !HasMembers(*type) ? Number : Compound};
    Declared declared{type->members.size() > 1 ? Text : Number};
    for (const Member& value : std::span{type->members}.subspan(1)) declared.choices.push_back(value.name);
    return declared;
}

Value FieldPath::Blank(const SceneManager& manager) {
    Explain(manager, true);
    const Route* const route = isInScene ? ofScene.get() : ofNode.get();
    const std::string zeros(route != nullptr && route->isWhole ? FixedBytesOf(route->Types(), route->end) : 0, '\0');
    ByteReader reader{zeros};
    return zeros.empty() ? Value{} : Decode(route->Types(), route->end, reader);
}

const Numbers* FieldPath::NumbersOf(const Stateful& node, const Route& route) {
    if (!route.layout) return nullptr;
    std::span<const PathStep> steps = route.numberSteps.subspan(1);
    const LiveField field = Follow(FieldVisitor::FieldAt(node, route.steps[0].item), steps);
    if (!field || (!steps.empty() && !field.HasItems())) return nullptr;
    numbers.layout = &*route.layout;
    numbers.stride = route.layout->bytes;
    numbers.outerShape.clear();
    const std::size_t count = steps.empty() ? 0 : steps[0].CountOf(field.Count());
    if (route.varies && !steps.empty()) numbers.outerShape.push_back(count);

    if (const std::string_view row = steps.empty() && route.lengthsAtEnd < 2 ? field.InPlace() : ""; !row.empty()) {
        numbers.first = row.data();
        numbers.values = route.varies ? numbers.outerShape.emplace_back(row.size() / numbers.stride) : 1;
        return &numbers;
    }
    if (!steps.empty() && route.fixedLengths.empty() && route.isInPlace && field.IsRow() && count > 1) {
        const auto bytesIn = [&](std::size_t item) {
            std::span<const PathStep> inElement = steps.subspan(1);
            const LiveField value = Follow(field.Item(steps[0].first + item), inElement);
            return value ? value.InPlace() : std::string_view{};
        };
        if (!bytesIn(0).empty()) {
            numbers.first = bytesIn(0).data();
            numbers.stride = static_cast<std::size_t>(bytesIn(1).data() - numbers.first);
            numbers.values = count;
            return &numbers;
        }
    }
    bytes.Clear();
    if (!Gather(field, steps, bytes)) return nullptr;
    ByteReader reader{bytes.Bytes()};
    for (std::size_t length = 0; length < route.lengthsAtEnd; ++length)
        numbers.outerShape.push_back(reader.Get<std::uint32_t>());
    numbers.outerShape.insert(numbers.outerShape.end(), route.fixedLengths.begin(), route.fixedLengths.end());
    numbers.first = reader.Rest().data();
    numbers.values = reader.Rest().size() / numbers.stride;
    return &numbers;
}

const Numbers* FieldPath::FindNumbers(const SceneManager& manager) {
    if (!FindNodes(manager)) return nullptr;
    if (isInScene || root != Root::Class || index)
        return nodes.empty() ? nullptr : NumbersOf(*nodes[0], RouteIn(*nodes[0], isInScene));

    // An empty list of objects still has the shape of its elements.
    if (nodes.empty() && !ofNode) ResolveInSamples(SimulationOf(manager));
    const Route* const route = nodes.empty() ? ofNode.get() : &RouteIn(*nodes[0], false);
    if (route == nullptr || !route->layout || route->varies) return nullptr;
    bytes.Clear();
    for (const Stateful* node : nodes) {
        if (!Gather(FieldVisitor::FieldAt(*node, route->steps[0].item), route->numberSteps.subspan(1), bytes))
            return nullptr;
    }
    numbers.layout = &*route->layout;
    numbers.first = bytes.Bytes().data();
    numbers.stride = route->layout->bytes;
    numbers.values = bytes.Bytes().size() / numbers.stride;
    numbers.outerShape.assign(1, nodes.size());
    numbers.outerShape.insert(numbers.outerShape.end(), route->fixedLengths.begin(), route->fixedLengths.end());
    return &numbers;
}

const Numbers* FieldPath::FindNumbersIn(const GameObject& object) { return NumbersOf(object, RouteIn(object, false)); }

std::uint64_t FieldPath::FoundObject() const {
    if (isInScene || root == Root::Service || nodes.size() != 1) return 0;
    return static_cast<const GameObject*>(nodes[0])->Id();
}

std::optional<std::ptrdiff_t> FieldPath::OffsetInScene(const SceneManager& manager) {
    if (FindNumbers(manager) == nullptr || !isInScene || ofScene->varies || numbers.values != 1) return std::nullopt;
    const auto isInList = [&](const PathStep& step) { return ofScene->Types()[step.from].kind == TypeKind::List; };
    const Scene& scene = *manager.GetCurrentScene();
    const auto* const whole = static_cast<const char*>(WholeOf(scene));
    // A field may be declared by way of a pointer.
    const bool isInside = std::less_equal{}(whole, numbers.first) &&
                          std::less{}(numbers.first, whole + HomeOf(scene).type->layoutOf(whole).size);
    if (!isInside || std::ranges::any_of(ofScene->steps, isInList)) return std::nullopt;
    return numbers.first - reinterpret_cast<const char*>(&scene);
}

std::vector<std::string> FieldRoots(const SceneManager& manager) {
    const Simulation& simulation = SimulationOf(manager);
    std::vector<std::string> roots;
    if (const Scene* const scene = simulation.scenes.Top()) {
        SchemaBuilder unused;
        for (const Declaration own = FieldVisitor::DescribeFields(unused, *scene);
             const Member& member : own.type.members)
            roots.push_back(member.name);
    }
    for (const std::string& key : simulation.objects.Keys()) roots.push_back("objects." + key);
    simulation.services.ForEachStateful(
        [&](const std::string& key, const Stateful& /*service*/) { roots.push_back("services." + key); });
    return roots;
}

Value ReadObjects(const SceneManager& manager) {
    Value all = Value::Object();
    for (const std::string& key : SimulationOf(manager).objects.Keys()) {
        FieldPath path{"objects." + key};
        path.prefersScene = false;
        all.Add(key, path.Read(manager).value_or(Value::List()));
    }
    return all;
}

Value ReadServices(const SceneManager& manager) {
    Value all = Value::Object();
    SimulationOf(manager).services.ForEachStateful([&](const std::string& key, const Stateful& /*service*/) {
        FieldPath path{"services." + key};
        path.prefersScene = false;
        all.Add(key, path.Read(manager).value_or(Value{}));
    });
    return all;
}

}  // namespace tactus::detail
