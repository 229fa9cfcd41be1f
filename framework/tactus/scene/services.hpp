#pragma once

#include <memory>
#include <typeinfo>

#include <tactus/state/declare.hpp>

namespace tactus {

namespace detail {
struct AwakeFinder;
class ServiceStore;
}  // namespace detail

/// Any class can be a service. One that has state derives from this and lists it with TACTUS_STATE; it is then hashed,
/// and saved if the game added it with AddService.
class Service : public detail::Stateful {
protected:
    /// When it joins a simulation, and again after every restore.
    virtual void Awake() {}

private:
    friend class detail::ServiceStore;
    friend struct detail::AwakeFinder;
    TACTUS_STATE(Service, detail::Stateful)
};

namespace detail {

/// A service of any class, by the type that it is asked for as.
struct AnyService {
    template <class Interface>
    static AnyService Of(std::unique_ptr<Interface> service) {
        Service* stateful = nullptr;
        const void* whole = service.get();
        if constexpr (std::is_polymorphic_v<Interface>) {
            stateful = dynamic_cast<Service*>(service.get());
            whole = dynamic_cast<const void*>(service.get());
        }
        return {&typeid(Interface),
                {service.release(), [](void* held) { delete static_cast<Interface*>(held); }},
                stateful,
                whole};
    }

    const std::type_info* type = nullptr;
    std::unique_ptr<void, void (*)(void*)> object{nullptr, nullptr};
    /// The same object, if it is a Service.
    Service* stateful = nullptr;
    /// The most derived object.
    const void* whole = nullptr;
};

}  // namespace detail

/// The services of one simulation, by type. They outlive scenes. ITimeService is always among them.
class ServiceRegistry {
public:
    ServiceRegistry(const ServiceRegistry&) = delete;
    ServiceRegistry& operator=(const ServiceRegistry&) = delete;

    /// One that the game added with AddService is made on first use. Throws if there is none.
    template <class Interface>
    [[nodiscard]] Interface& Resolve() {
        return *static_cast<Interface*>(Require(FindOrMake(typeid(Interface)), typeid(Interface)));
    }
    /// Never creates the service, so resolve it in Awake if Render needs it.
    template <class Interface>
    [[nodiscard]] const Interface& Resolve() const {
        return *static_cast<const Interface*>(Require(Find(typeid(Interface)), typeid(Interface)));
    }

    template <class Interface>
    [[nodiscard]] bool Has() const {
        return Find(typeid(Interface)) != nullptr;
    }

    /// Made on first use: a singleton that simulations do not share.
    template <class Class>
    Class& Instance() {
        if (FindOrMake(typeid(Class)) == nullptr)
            Exchange(detail::AnyService::Of(std::make_unique<Class>()), &detail::LayoutOf<Class>);
        return Resolve<Class>();
    }
    template <class Class>
    const Class& Instance() const {
        static_assert(detail::never<Class>,
                      "Instance<T>() may make a service, so Render and other const functions cannot call it. Call it "
                      "in Awake, and use Services().Resolve<T>() here.");
        return Resolve<Class>();
    }

    /// Adds, replaces or, with null, removes a service. Returns the old one, which the simulation no longer uses.
    /// Existing references still refer to the old service, and are valid for as long as the result is kept.
    template <class Interface>
    std::unique_ptr<Interface> Replace(std::unique_ptr<Interface> service) {
        detail::AnyService old = Exchange(detail::AnyService::Of(std::move(service)), nullptr);
        return std::unique_ptr<Interface>{static_cast<Interface*>(old.object.release())};
    }

protected:
    ServiceRegistry() = default;
    virtual ~ServiceRegistry() = default;

private:
    /// Null if there is no such service.
    [[nodiscard]] virtual void* Find(const std::type_info& type) const = 0;
    virtual void* FindOrMake(const std::type_info& type) = 0;
    /// Returns the replaced service. `layoutOf` is null for Replace, which does not know the service's class.
    virtual detail::AnyService Exchange(detail::AnyService service, detail::LayoutGetter layoutOf) = 0;
    static void* Require(void* service, const std::type_info& type);
};

}  // namespace tactus
