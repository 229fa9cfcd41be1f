#pragma once

#include <memory>
#include <string>
#include <vector>

#include <tactus/engine/clocks.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

/// Owns the services of a simulation. Those that derive from Service are state, and the others are not.
class ServiceStore final : public ServiceRegistry {
public:
    ServiceStore(const Game& game, Calls& calls, Clocks& clocks, MemoryWatch& watch)
        : game(game), calls(calls), clocks(clocks), watch(watch) {}

    /// Newest first.
    void DestroyAll();
    /// Removes those that the game's code made, and sets the program's Services aside. Until EndRestart, that code
    /// cannot replace the program's.
    void BeginRestart();
    void EndRestart();

    void Save(std::vector<std::string>& keys) const;
    void PackFields(StatePacker& packer) const;
    /// Leaves exactly the Services with these keys, keeping existing ones if `reuse`. Throws FormatError.
    void Load(const std::vector<std::string>& keys, bool reuse);
    void LoadFields(ImageReader& reader);
    /// Calls Awake on each Service. False if none has an Awake of its own.
    bool WakeAll();
    /// Does not call Awake. Returns the replaced service. Pass `layoutOf` if the service's class is known.
    AnyService Install(AnyService service, bool fromProgram = false, LayoutGetter layoutOf = nullptr);

    /// Why a restore could not make the Services again; empty if it could.
    [[nodiscard]] std::string Blocker() const;
    /// A sentence for each Service that leaves TACTUS_STATE out.
    [[nodiscard]] std::vector<std::string> Undeclared() const;

    template <class Visit>
    void ForEachStateful(Visit visit) const {
        for (const Entry* entry : stateful) visit(entry->key, *entry->service.stateful);
    }

private:
    struct Entry {
        AnyService service;
        /// The program put it there with Replace, so a restore or a seek keeps this very object.
        bool fromProgram = false;
        /// For a Service: from Game::AddService, or else the name in its TACTUS_STATE.
        std::string key{};
        bool registered = false;
        bool hasAwake = false;
        std::string omission{};
        /// A node put it there with Replace, and a restore could not make it again.
        bool isIrreplaceable = false;
        MemoryWatch::Token watch{};
    };

    [[nodiscard]] void* Find(const std::type_info& type) const override;
    void* FindOrMake(const std::type_info& type) override;
    AnyService Exchange(AnyService service, LayoutGetter layoutOf) override;
    /// Calls Awake on a Service that has just been installed. Does nothing for null.
    void Wake(Service* joining);
    /// Installs a new service, without Awake. If the program's own instance of that class was set aside, it is reused
    /// with fresh fields.
    Service* InstallNew(const ServiceType& type);

    const Game& game;
    Calls& calls;
    Clocks& clocks;
    MemoryWatch& watch;
    /// Oldest first.
    std::vector<std::unique_ptr<Entry>> entries;
    /// The ones that are Services, in order of key.
    std::vector<const Entry*> stateful;
    /// Out of use, but someone may still refer to them: the program's, while the state has no place for them, and those
    /// that a restarted scene would have put in place of the program's.
    std::vector<Entry> setAside;
    bool restarting = false;
};

}  // namespace tactus::detail
