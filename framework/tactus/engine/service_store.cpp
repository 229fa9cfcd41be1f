#include <algorithm>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/engine/service_store.hpp>
#include <tactus/time/time_service.hpp>

namespace tactus::detail {

void ServiceStore::DestroyAll() {
    clocks.SetService(nullptr);
    stateful.clear();
    setAside.clear();
    while (!entries.empty()) {
        const std::unique_ptr<Entry> newest = std::move(entries.back());
        entries.pop_back();
    }
}

void* ServiceStore::Find(const std::type_info& type) const {
    calls.GetGate().ExpectReader();
    for (const auto& entry : entries) {
        if (*entry->service.type == type) return entry->service.object.get();
    }
    return type == typeid(ITimeService) ? &clocks.Service() : nullptr;
}

void* ServiceStore::FindOrMake(const std::type_info& type) {
    if (void* found = Find(type)) return found;
    const ServiceType* const registered = game.FindService(type, nullptr);
    if (registered == nullptr) return nullptr;
    calls.GetGate().Admit();
    Wake(InstallNew(*registered));
    return Find(type);
}

void ServiceStore::Wake(Service* joining) {
    if (joining == nullptr) return;
    joining->Awake();
    for (const Entry* entry : stateful) {
        if (entry->service.stateful == joining) entry->watch.Renew();
    }
}

Service* ServiceStore::InstallNew(const ServiceType& type) {
    AnyService made = type.make();
    const auto own = std::ranges::find_if(setAside, [&](const Entry& entry) {
        const Service* const service = entry.service.stateful;
        return entry.fromProgram && *entry.service.type == *type.face && typeid(*service) == *type.type;
    });
    const bool fromProgram = own != setAside.end();
    if (fromProgram) {
        ByteWriter fields;
        FieldVisitor::WriteFields(fields, *made.stateful);
        ByteReader reader{fields.Bytes()};
        FieldVisitor::ReadFields(reader, *own->service.stateful);
        made = std::move(own->service);
        setAside.erase(own);
    }
    Service* const joining = made.stateful;
    Install(std::move(made), fromProgram, type.layoutOf);
    return joining;
}

void ServiceStore::BeginRestart() {
    if (!stateful.empty()) Load({}, false);
    for (std::size_t index = entries.size(); index > 0; --index) {
        if (!entries[index - 1]->fromProgram) Install({entries[index - 1]->service.type});
    }
    std::erase_if(setAside, [](const Entry& entry) { return !entry.fromProgram; });
    restarting = true;
}

void ServiceStore::EndRestart() {
    restarting = false;
    // The game cannot ask for a class that it does not know, so those go back as they are.
    for (Entry& entry : setAside) {
        if (!entry.fromProgram || entry.registered) continue;
        entry.service = Install(std::move(entry.service), true);
        entry.fromProgram = false;
    }
}

AnyService ServiceStore::Exchange(AnyService service, LayoutGetter layoutOf) {
    calls.GetGate().Admit();
    const auto isProgramsOwn = [&](const auto& entry) {
        return entry->fromProgram && *entry->service.type == *service.type;
    };
    if (restarting && std::ranges::any_of(entries, isProgramsOwn)) {
        setAside.push_back({std::move(service)});
        return {};
    }
    Service* const joining = service.stateful;
    AnyService old = Install(std::move(service), layoutOf == nullptr && !calls.IsInside(), layoutOf);
    Wake(joining);
    return old;
}

AnyService ServiceStore::Install(AnyService service, bool fromProgram, LayoutGetter layoutOf) {
    AnyService old;
    const auto same =
        std::ranges::find_if(entries, [&](const auto& entry) { return *entry->service.type == *service.type; });
    if (same != entries.end()) {
        std::erase(stateful, same->get());
        old = std::move((*same)->service);
        entries.erase(same);
    }
    if (*service.type == typeid(ITimeService)) {
        std::unique_ptr<ITimeService> usual = clocks.SetService(static_cast<ITimeService*>(service.object.get()));
        if (!old.object) old = AnyService::Of(std::move(usual));
    }
    if (!service.object) return old;

    Entry& entry = *entries.emplace_back(std::make_unique<Entry>(Entry{std::move(service), fromProgram}));
    if (const Service* const state = entry.service.stateful) {
        SchemaBuilder unused;
        Declaration declaration = FieldVisitor::DescribeFields(unused, *state);
        const ServiceType* const registered = game.FindService(*entry.service.type, &typeid(*state));
        entry.registered = registered != nullptr;
        entry.hasAwake = entry.registered && registered->hasAwake;
        entry.key = entry.registered ? registered->key : declaration.className;
        entry.omission = std::move(declaration.omission);
        stateful.insert(std::ranges::upper_bound(stateful, entry.key, {}, &Entry::key), &entry);
        if (entry.registered) layoutOf = registered->layoutOf;
    }
    if (fromProgram) return old;
    if (layoutOf != nullptr) {
        entry.watch = watch.Watch(layoutOf(entry.service.whole), entry.service.whole);
    } else {
        // The timeline's state says which of tactus's own time services is in use.
        const bool isStored = *entry.service.type == typeid(ITimeService) &&
                              (clocks.HasNullService() || dynamic_cast<TimelineService*>(&clocks.Service()) != nullptr);
        entry.isIrreplaceable = !isStored;
    }
    return old;
}

void ServiceStore::Save(std::vector<std::string>& keys) const {
    keys.resize(stateful.size());
    std::ranges::transform(stateful, keys.begin(), &Entry::key);
}

void ServiceStore::PackFields(StatePacker& packer) const {
    for (const Entry* entry : stateful) packer.AddFields("service", entry->key, 0, *entry->service.stateful);
}

void ServiceStore::LoadFields(ImageReader& reader) {
    for (const Entry* entry : stateful) reader.ReadFields("service", 0, *entry->service.stateful);
}

std::vector<std::string> ServiceStore::Undeclared() const {
    std::vector<std::string> sentences;
    for (const Entry* entry : stateful) {
        if (!entry->omission.empty()) sentences.push_back("a service: " + entry->omission);
    }
    return sentences;
}

void ServiceStore::Load(const std::vector<std::string>& keys, bool reuse) {
    const auto isKept = [&](const Entry* entry) {
        return reuse && entry->registered && entry->watch.IsUnchanged() && std::ranges::count(keys, entry->key) > 0;
    };
    // A service that is not state is made again on first use, so one that has changed need only go.
    for (std::size_t index = entries.size(); index > 0; --index) {
        const Entry& entry = *entries[index - 1];
        if (entry.service.stateful == nullptr && (entry.isIrreplaceable || !entry.watch.IsUnchanged()))
            Install({entry.service.type});
    }
    for (std::size_t index = stateful.size(); index > 0; --index) {
        const Entry& entry = *stateful[index - 1];
        if (isKept(&entry)) continue;
        Entry removed{.service = {}, .fromProgram = entry.fromProgram, .registered = entry.registered};
        removed.service = Install({entry.service.type});
        if (removed.fromProgram) setAside.push_back(std::move(removed));
    }
    for (const std::string& key : keys) {
        if (std::ranges::count(stateful, key, &Entry::key) == 0) InstallNew(game.FindService(key));
    }
    if (!std::ranges::equal(stateful, keys, {}, &Entry::key)) throw FormatError("its services do not fit together");
}

bool ServiceStore::WakeAll() {
    // By index, because an Awake may make another service.
    for (std::size_t index = 0; index < stateful.size(); ++index) {  // NOLINT(modernize-loop-convert)
        stateful[index]->service.stateful->Awake();
    }
    return std::ranges::any_of(stateful, &Entry::hasAwake);
}

std::string ServiceStore::Blocker() const {
    const auto stranger = std::ranges::find(stateful, false, &Entry::registered);
    if (stranger != stateful.end()) {
        const Service& service = *(*stranger)->service.stateful;
        return fmt::format("class {} was not added with Game::AddService",
                           boost::core::demangle(typeid(service).name()));
    }
    for (const auto& entry : entries) {
        if (!entry->isIrreplaceable) continue;
        return fmt::format(
            "a node has installed the service {} with Replace, and a restore could not make it again; derive its class "
            "from Service, and add it with Game::AddService",
            boost::core::demangle(entry->service.type->name()));
    }
    return {};
}

}  // namespace tactus::detail
