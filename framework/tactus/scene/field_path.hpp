#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

/// True if `path` is `wanted`, or names something that holds it.
bool LeadsTo(std::string_view path, std::string_view wanted);

/// True if the path has a "[*]" or a slice, and so names a list of values.
bool NamesMany(std::string_view path);

/// A path, cut at its outermost "[*]" or slice.
struct PathSlice {
    std::string before, after;
    /// The elements that the slice names.
    std::size_t first = 0, count = 0;

    [[nodiscard]] std::string PathTo(std::size_t element) const {
        return before + '[' + std::to_string(element) + ']' + after;
    }
};
/// Nothing unless that is a slice with an end.
std::optional<PathSlice> FindSlice(std::string_view path);

/// How a field path can begin in this simulation: "energy", "objects.bullet", "services.wallet".
std::vector<std::string> FieldRoots(const SceneManager& manager);
/// By key, a list of the objects of each class, each with its "id" first.
Value ReadObjects(const SceneManager& manager);
/// The declared fields of each service, by its key.
Value ReadServices(const SceneManager& manager);

/// Names declared state: "energy", "bodies[*].mass", "objects.bullet[0].health", "objects[17]", "services.wallet.gold".
/// A slice such as "[:8]" or "[2:5]" is as "[*]", but for only those of the elements. It is resolved once for each
/// class of node, and then reads only what it names. Keep one to read often; it serves any number of simulations, on
/// one thread at a time.
class FieldPath {
public:
    /// Gets each place that the path names, with an index for each "[*]". The value is null if nothing is there.
    using Visit = std::function<void(const std::string& path, Value* value)>;

    /// What the declarations say of the value at a path.
    struct Declared {
        enum class Kind : std::uint8_t { Unknown, Flag, Number, Text, Compound };

        Kind kind = Kind::Unknown;
        /// The names of an enum's values, which count as text.
        std::vector<std::string> choices{};
    };

    /// The empty path names the whole of the current scene.
    /// Of each list that is read as a value, only the first `mostItems` are decoded.
    explicit FieldPath(std::string text = {}, std::size_t mostItems = allItems)
        : text(std::move(text)), mostItems(mostItems) {}

    [[nodiscard]] const std::string& Text() const { return text; }

    /// Nothing if the simulation has nothing there. A path with "[*]" gives one flat list.
    std::optional<Value> Read(const SceneManager& manager);
    void ForEach(const SceneManager& manager, const Visit& visit);
    /// Visits each scalar under the path.
    void ForEachScalar(const SceneManager& manager, const std::function<void(const std::string&, const Value&)>& visit);

    /// Why the simulation has nothing at the path, with the nearest names; empty if it has something. With
    /// `mayComeLater`, an element or an object need only be declared.
    std::string Explain(const SceneManager& manager, bool mayComeLater = false);
    /// Throws that explanation as an InputError.
    void Expect(const SceneManager& manager, bool mayComeLater = false);
    /// For a path that Explain accepts.
    Declared Declaration(const SceneManager& manager);

    /// A value of the shape that is declared for each place that the path names; null if that shape can vary.
    Value Blank(const SceneManager& manager);

    /// Much faster than Read. Null if nothing is there, or if the path leads through a map or an optional, or to text
    /// or a list of lists. The result is good until the next call, or until the simulation changes.
    const Numbers* FindNumbers(const SceneManager& manager);
    /// As FindNumbers, but in an object that an earlier call has read, wherever the path leads now.
    const Numbers* FindNumbersIn(const GameObject& object);
    /// The id of the one object that the last call has read; 0 if it read none, or several.
    [[nodiscard]] std::uint64_t FoundObject() const;
    /// How far from the Scene those numbers lie, if they are at that place in every scene of its class.
    [[nodiscard]] std::optional<std::ptrdiff_t> OffsetInScene(const SceneManager& manager);

private:
    friend Value ReadObjects(const SceneManager& manager);
    friend Value ReadServices(const SceneManager& manager);
    struct Route;
    class Walker;
    enum class Root : std::uint8_t { Unknown, Class, Object, Service };

    const Route& RouteIn(const Stateful& node, bool isScene);
    /// Fills `nodes` with those in which the path begins. False if there is no such beginning.
    bool FindNodes(const SceneManager& manager);
    bool FindRoot(const Simulation& simulation);
    /// While there is no object to resolve the path against, one is constructed for that, and never started.
    void ResolveInSamples(const Simulation& simulation);
    void Walk(const SceneManager& manager, Walker& walker);
    const Numbers* NumbersOf(const Stateful& node, const Route& route);

    std::string text;
    std::size_t mostItems;
    /// Whether a field of the scene's own that is called "objects" or "services" wins.
    bool prefersScene = true;

    /// For a path outside the scene: where it begins, and how many characters say so.
    Root root = Root::Unknown;
    std::string key;
    /// An object's id, or its place in its class. Nothing for several of a class.
    std::optional<std::uint64_t> index;
    /// The places in the class that are wanted.
    std::size_t first = 0, end = allItems;
    std::size_t rootLength = 0;

    std::shared_ptr<const Route> ofScene, ofNode;
    bool isInScene = true;
    std::vector<const Stateful*> nodes;
    ByteWriter bytes;
    Numbers numbers;
};

}  // namespace tactus::detail
