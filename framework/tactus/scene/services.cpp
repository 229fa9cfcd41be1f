#include <boost/core/demangle.hpp>
#include <fmt/core.h>

#include <tactus/scene/services.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus {

using detail::AnyService;

void ServiceRegistry::Clear() {
    simulation.SetTimeService(nullptr);
    stateful.clear();
    setAside.clear();
    while (!entries.empty()) {
        const std::unique_ptr<Entry> newest = std::move(entries.back());
        entries.pop_back();
    }
}

void* ServiceRegistry::Find(const std::type_info& type) const {
    simulation.gate.ExpectThread();
    for (const auto& entry : entries) {
        if (*entry->service.type == type) return entry->service.object.get();
    }
    return type == typeid(ITimeService) ? &simulation.Time() : nullptr;
}

void* ServiceRegistry::FindOrMake(const std::type_info& type) {
    if (void* found = Find(type)) return found;
    const detail::ServiceType* const registered = simulation.game.FindService(type, nullptr);
    if (registered == nullptr) return nullptr;
    simulation.gate.Admit();
    if (Service* const joining = InstallNew(*registered)) joining->Awake();
    return Find(type);
}

Service* ServiceRegistry::InstallNew(const detail::ServiceType& type) {
    AnyService made = type.make();
    const auto own = std::ranges::find_if(setAside, [&](const Entry& entry) {
        const Service* const service = entry.service.stateful;
        return entry.fromHost && *entry.service.type == *type.face && typeid(*service) == *type.type;
    });
    const bool fromHost = own != setAside.end();
    if (fromHost) {
        detail::ByteWriter fields;
        detail::FieldVisitor::WriteFields(fields, *made.stateful);
        detail::ByteReader reader{fields.Bytes()};
        detail::FieldVisitor::ReadFields(reader, *own->service.stateful);
        made = std::move(own->service);
        setAside.erase(own);
    }
    Service* const joining = made.stateful;
    Install(std::move(made), fromHost);
    return joining;
}

void ServiceRegistry::BeginRestart() {
    for (std::size_t index = entries.size(); index > 0; --index) {
        if (!entries[index - 1]->fromHost) Install({entries[index - 1]->service.type});
    }
    std::erase_if(setAside, [](const Entry& entry) { return !entry.fromHost; });
    restarting = true;
}

void ServiceRegistry::EndRestart() {
    restarting = false;
    // The game cannot ask for a class that it does not know, so those go back as they are.
    for (Entry& entry : setAside) {
        if (!entry.fromHost || entry.registered) continue;
        entry.service = Install(std::move(entry.service), true);
        entry.fromHost = false;
    }
}

void* ServiceRegistry::Require(void* service, const std::type_info& type) {
    if (service != nullptr) return service;
    throw Error(
        fmt::format("there is no service {} yet; add it with Game::AddService, Instance or Replace, and if "
                    "Render needs it, resolve it in Awake first",
                    boost::core::demangle(type.name())));
}

AnyService ServiceRegistry::Exchange(AnyService service, bool byReplace) {
    simulation.gate.Admit();
    const auto isHostsOwn = [&](const auto& entry) { return entry->fromHost && *entry->service.type == *service.type; };
    if (restarting && std::ranges::any_of(entries, isHostsOwn)) {
        setAside.push_back({std::move(service)});
        return {};
    }
    Service* const joining = service.stateful;
    AnyService old = Install(std::move(service), byReplace && !simulation.gate.inside);
    if (joining != nullptr) joining->Awake();
    return old;
}

AnyService ServiceRegistry::Install(AnyService service, bool fromHost) {
    AnyService old;
    const auto same =
        std::ranges::find_if(entries, [&](const auto& entry) { return *entry->service.type == *service.type; });
    if (same != entries.end()) {
        std::erase(stateful, same->get());
        old = std::move((*same)->service);
        entries.erase(same);
    }
    if (*service.type == typeid(ITimeService)) {
        std::unique_ptr<ITimeService> usual =
            simulation.SetTimeService(static_cast<ITimeService*>(service.object.get()));
        if (!old.object) old = AnyService::Of(std::move(usual));
    }
    if (!service.object) return old;

    Entry& entry = *entries.emplace_back(std::make_unique<Entry>(Entry{std::move(service), fromHost}));
    if (const Service* const state = entry.service.stateful) {
        detail::SchemaBuilder unused;
        detail::Declaration declaration = detail::FieldVisitor::DescribeFields(unused, *state);
        const detail::ServiceType* const registered = simulation.game.FindService(*entry.service.type, &typeid(*state));
        entry.registered = registered != nullptr;
        entry.hasAwake = entry.registered && registered->hasAwake;
        entry.key = entry.registered ? registered->key : declaration.className;
        entry.omission = std::move(declaration.omission);
        stateful.insert(std::ranges::upper_bound(stateful, entry.key, {}, &Entry::key), &entry);
    }
    return old;
}

void ServiceRegistry::Save(std::vector<std::string>& keys) const {
    keys.resize(stateful.size());
    std::ranges::transform(stateful, keys.begin(), &Entry::key);
}

void ServiceRegistry::Load(const std::vector<std::string>& keys, bool reuse) {
    const auto isKept = [&](const Entry* entry) {
        return reuse && entry->registered && std::ranges::count(keys, entry->key) > 0;
    };
    for (std::size_t index = stateful.size(); index > 0; --index) {
        const Entry& entry = *stateful[index - 1];
        if (isKept(&entry)) continue;
        Entry removed{.service = {}, .fromHost = entry.fromHost, .registered = entry.registered};
        removed.service = Install({entry.service.type});
        if (removed.fromHost) setAside.push_back(std::move(removed));
    }
    for (const std::string& key : keys) {
        if (std::ranges::count(stateful, key, &Entry::key) == 0) InstallNew(simulation.game.FindService(key));
    }
    if (!std::ranges::equal(stateful, keys, {}, &Entry::key))
        throw detail::FormatError("its services do not fit together");
}

bool ServiceRegistry::WakeAll() {
    // By index, because one may make another.
    for (std::size_t index = 0; index < stateful.size(); ++index) {  // NOLINT(modernize-loop-convert)
        stateful[index]->service.stateful->Awake();
    }
    return std::ranges::any_of(stateful, &Entry::hasAwake);
}

std::string ServiceRegistry::Blocker() const {
    const auto stranger = std::ranges::find(stateful, false, &Entry::registered);
    if (stranger == stateful.end()) return {};
    const Service& service = *(*stranger)->service.stateful;
    return fmt::format("class {} was not added with Game::AddService", boost::core::demangle(typeid(service).name()));
}

}  // namespace tactus
