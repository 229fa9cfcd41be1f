#pragma once

#include <tactus/core/prefetch.hpp>
#include <tactus/scene/game_node.hpp>
#include <tactus/state/eigen.hpp>

namespace tactus {

/// Where an object is. tactus only stores it.
struct Transform {
    /// From the object's own space to the scene's.
    [[nodiscard]] Vector3d Apply(const Vector3d& point) const {
        return position + rotation * scale.cwiseProduct(point);
    }

    Vector3d position{0, 0, 0};
    Quaterniond rotation{1, 0, 0, 0};
    Vector3d scale{1, 1, 1};
};
BOOST_DESCRIBE_STRUCT(Transform, (), (position, rotation, scale))

/// Something in a scene, made by Spawn. It ends with its scene.
class GameObject : public GameNode {
public:
    /// From 1, in order of spawning.
    [[nodiscard]] std::uint64_t Id() const { return tactusNode.id & ~detail::objectBit; }

    /// At once, it gets no more calls, its tasks are cancelled and its handles read as empty. Stop and the destructor
    /// run when the running step, Update or Start ends. Calling it again does nothing.
    void Destroy();

    /// An inactive object gets no FixedUpdate, Update or Render, is not found, and costs nothing. Its tasks go on.
    /// Like a paused clock, it sees no key from meanwhile, and the other events once it is active again.
    /// Deactivating takes effect at once; after activating, it runs from the next step or Update.
    void SetActive(bool isActive);
    [[nodiscard]] bool IsActive() const { return tactusObject->active; }

    /// Lower orders run first, and among equals the older object. The default is 0. It counts from the next step.
    void SetExecutionOrder(int order);
    [[nodiscard]] int GetExecutionOrder() const { return tactusObject->executionOrder; }

    /// Higher orders are drawn over lower ones, and among equals the younger object. The scene is drawn just before
    /// the objects of order 0, which is the default.
    void SetDrawOrder(int order);
    [[nodiscard]] int GetDrawOrder() const { return tactusObject->drawOrder; }

protected:
    GameObject() = default;

private:
    friend struct detail::NodeAccess;

    TACTUS_STATE(GameObject, GameNode, transform)
    TACTUS_SCRATCH(tactusObject)

    std::unique_ptr<detail::ObjectRecord> tactusObject = std::make_unique<detail::ObjectRecord>();

public:
    /// Last, so that it lies beside the fields of the derived class.
    Transform transform;
};

namespace detail {

/// Makes the loops of an ObjectClass. TACTUS_STATE befriends it, so that it can call a private callback directly, and
/// the compiler can put that call inline.
struct ObjectLoops {
    template <class Class>
    static constexpr ObjectClass Make() {
        constexpr bool hasNoStep = requires {
            { &Class::FixedUpdate } -> std::same_as<void (GameNode::*)()>;
        };
        constexpr bool hasNoUpdate = requires {
            { &Class::Update } -> std::same_as<void (GameNode::*)()>;
        };
        ObjectClass made{&LayoutOf<Class>};
        if constexpr (!hasNoStep) made.step = &Run<Step<Class>>;
        if constexpr (!hasNoUpdate) made.update = &Run<Update<Class>>;
        return made;
    }

private:
    template <void (*call)(GameObject&)>
    static void Run(std::span<GameObject* const> objects, std::uint64_t& caller, const GameObject*& visited) {
        const auto itself = [](const GameObject* object) { return object; };
        VisitPrefetching(objects, itself, [&](GameObject* object) {
            if (object == nullptr) return;
            caller = object->tactusNode.id;
            visited = object;
            call(*object);
        });
    }

    template <class Class>
    static void Step(GameObject& object) {
        if constexpr (requires {
                          (static_cast<Class&>(object).*static_cast<void (Class::*)()>(&Class::FixedUpdate))();
                      }) {
            static_cast<Class&>(object).Class::FixedUpdate();
        } else {
            object.FixedUpdate();
        }
    }

    template <class Class>
    static void Update(GameObject& object) {
        if constexpr (requires { (static_cast<Class&>(object).*static_cast<void (Class::*)()>(&Class::Update))(); }) {
            static_cast<Class&>(object).Class::Update();
        } else {
            object.Update();
        }
    }
};

template <class Object>
const ObjectClass* ClassOf() {
    static constexpr ObjectClass made = ObjectLoops::Make<Object>();
    return &made;
}

}  // namespace detail

}  // namespace tactus
