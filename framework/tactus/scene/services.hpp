#pragma once

#include <memory>
#include <span>
#include <string>
#include <typeinfo>
#include <vector>

#include <tactus/state/declare.hpp>

namespace tactus {

class ServiceRegistry;

namespace detail {
struct AwakeFinder;
struct ServiceType;
}  // namespace detail

/// Any class can be a service. One that has state derives from this and lists it with TACTUS_STATE; it is then hashed,
/// and saved if the game added it with AddService.
class Service : public detail::Stateful {
protected:
    /// When it joins a simulation, and again after every restore.
    virtual void Awake() {}

private:
    friend class ServiceRegistry;
    friend struct detail::AwakeFinder;
    TACTUS_STATE(Service, detail::Stateful)
};

namespace detail {

/// A service of any class, by the type that it is asked for as.
struct AnyService {
    template <class Interface>
    static AnyService Of(std::unique_ptr<Interface> service) {
        Service* stateful = nullptr;
        if constexpr (std::is_polymorphic_v<Interface>) stateful = dynamic_cast<Service*>(service.get());
        return {&typeid(Interface),
                {service.release(), [](void* held) { delete static_cast<Interface*>(held); }},
                stateful};
    }

    const std::type_info* type = nullptr;
    std::unique_ptr<void, void (*)(void*)> object{nullptr, nullptr};
    /// The same object, if it is a Service.
    Service* stateful = nullptr;
};

}  // namespace detail

/// The services of one simulation, by type. They outlive scenes. ITimeService is always among them.
class ServiceRegistry {
public:
    explicit ServiceRegistry(detail::Simulation& simulation) : simulation(simulation) {}
    ServiceRegistry(const ServiceRegistry&) = delete;
    ServiceRegistry& operator=(const ServiceRegistry&) = delete;

    /// One that the game added with AddService is made on first use. Throws if there is none.
    template <class Interface>
    [[nodiscard]] Interface& Resolve() {
        return *static_cast<Interface*>(Require(FindOrMake(typeid(Interface)), typeid(Interface)));
    }
    /// Makes nothing, so ask for it in Awake if Render needs it.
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
        if (FindOrMake(typeid(Class)) == nullptr) Exchange(detail::AnyService::Of(std::make_unique<Class>()), false);
        return Resolve<Class>();
    }

    /// Adds, replaces or, with null, removes. The old service is handed back, and the simulation has no more to do with
    /// it. References to it stay references to it, and are good for as long as the result is kept.
    template <class Interface>
    std::unique_ptr<Interface> Replace(std::unique_ptr<Interface> service) {
        detail::AnyService old = Exchange(detail::AnyService::Of(std::move(service)), true);
        return std::unique_ptr<Interface>{static_cast<Interface*>(old.object.release())};
    }

private:
    friend class detail::Simulation;

    struct Entry {
        detail::AnyService service;
        /// The host put it there with Replace, so a restore or a seek keeps this very object.
        bool fromHost = false;
        /// For a Service: from Game::AddService, or else the name in its TACTUS_STATE.
        std::string key{};
        bool registered = false;
        bool hasAwake = false;
        std::string omission{};
    };

    [[nodiscard]] void* Find(const std::type_info& type) const;
    void* FindOrMake(const std::type_info& type);
    static void* Require(void* service, const std::type_info& type);
    detail::AnyService Exchange(detail::AnyService service, bool byReplace);
    /// Without Awake. Returns the one it replaces.
    detail::AnyService Install(detail::AnyService service, bool fromHost = false);
    /// Installs a new one, without Awake. If the host's own of that class was set aside, that serves, with new fields.
    Service* InstallNew(const detail::ServiceType& type);
    /// Removes those that the game's code made. Until EndRestart, that code cannot replace the host's.
    void BeginRestart();
    void EndRestart();

    /// The ones that are Services, in order of key.
    [[nodiscard]] std::span<const Entry* const> Stateful() const { return stateful; }
    /// Makes the Services those of these keys, keeping the ones that exist if `reuse`. Throws FormatError.
    void Load(const std::vector<std::string>& keys, bool reuse);
    void Save(std::vector<std::string>& keys) const;
    void Clear();
    /// True if any has an Awake of its own.
    bool WakeAll();
    [[nodiscard]] std::string Blocker() const;

    detail::Simulation& simulation;
    /// Oldest first; they are destroyed in reverse.
    std::vector<std::unique_ptr<Entry>> entries;
    std::vector<const Entry*> stateful;
    /// Out of use, but someone may still refer to them: the host's, while the state has no place for them, and those
    /// that a restarted scene would have put in place of the host's.
    std::vector<Entry> setAside;
    bool restarting = false;
};

}  // namespace tactus
