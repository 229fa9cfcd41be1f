#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/scene/state_machine.hpp>

namespace tactus::detail {
namespace {

std::string NameOfState(const std::type_info& type) {
    // The build gives Eigen's namespace another name, which must not reach what is stored.
    const std::string name =
        boost::algorithm::replace_all_copy(boost::core::demangle(type.name()), "tactus_Eigen", "Eigen");
    const std::size_t scope = name.rfind("::", name.find('<'));
    return scope == std::string::npos ? name : name.substr(scope + 2);
}

}  // namespace

MachineBase::MachineBase(GameNode& owner) : owner(owner) {}

// NOLINTNEXTLINE(bugprone-exception-escape): ending a task can only run out of memory.
MachineBase::~MachineBase() { owner.tactusNode.jobs.Cancel(*this); }

MachineBase& StateBase::Machine() const {
    if (tactusMachine == nullptr)
        throw Error("a state cannot reach its machine from its constructor; do this in Enter");
    return *tactusMachine;
}

void MachineBase::Adopt(StateBase& state, const StateType& type, bool hasArguments) {
    state.tactusMachine = this;
    const MemoryLayout& layout = type.layoutOf(WholeOf(state));
    const MemoryLayout::BuiltField* misbuilt = nullptr;
    if (hasArguments && !layout.builtFields.empty())
        misbuilt = layout.FindOtherConstants(WholeOf(state), layout.ConstantsOf(WholeOf(*type.make())));
    state.tactusWatch = SimulationOf(owner.tactusNode).watch.Watch(layout, WholeOf(state), misbuilt);
}

void MachineBase::Call(const char* name, void (StateBase::*callback)()) {
    StateBase& state = *current;
    try {
        (state.*callback)();
    } catch (...) {
        Simulation& simulation = SimulationOf(owner.tactusNode);
        if (rules::FailuresNameTheState(simulation.calls.GetEdition())) {
            simulation.calls.Blame(simulation.objects.NameOf(owner.tactusNode.id),
                                   fmt::format("{} of the state {}", name, NameOfState(typeid(state))));
        }
        throw;
    }
}

void MachineBase::Request(std::unique_ptr<StateBase> state, bool hasArguments) {
    const StateBase& asked = *state;
    const std::span<const StateType> types = Types();
    const auto type = std::ranges::find_if(types, [&](const StateType& known) { return *known.type == typeid(asked); });
    if (type == types.end()) {
        throw Error(fmt::format("{} is not one of this StateMachine's states", NameOfState(typeid(asked))));
    }
    SimulationOf(owner.tactusNode).AdmitChange(false);
    Adopt(*state, *type, hasArguments);
    Run([&] { next = std::move(state); });
}

bool MachineBase::HasEnded() const {
    if (!owner.tactusNode.IsObject()) return false;
    const ObjectRecord& object = ObjectOf(static_cast<const GameObject&>(owner));
    const bool isInStop = object.startingOrStopping && !object.started;
    return object.destroyed && !isInStop &&
           rules::MachinesEndWithTheirOwner(SimulationOf(owner.tactusNode).calls.GetEdition());
}

void MachineBase::OnIdle() {
    if (!next || changing) return;
    changing = true;
    try {
        for (std::size_t changes = 0; next && !HasEnded(); ++changes) {
            if (changes == limits::sceneChain)
                throw Error("states keep changing to one another in Enter, with no step between");
            if (current) Call("Exit", &StateBase::Exit);
            owner.tactusNode.jobs.Cancel(*this);
            if (HasEnded()) break;
            current = std::move(next);
            time = {};
            Call("Enter", &StateBase::Enter);
        }
    } catch (...) {
        changing = false;
        throw;
    }
    changing = false;
}

void MachineBase::FixedUpdate() {
    if (!current || HasEnded()) return;
    time = std::min(time + owner.Elapsed(), limits::timelineEnd);
    Run([&] { Call("FixedUpdate", &StateBase::FixedUpdate); });
}

void MachineBase::Update() {
    if (current && !HasEnded()) Run([&] { Call("Update", &StateBase::Update); });
}

void MachineCodec::Write(ByteWriter& writer, const MachineBase& machine) {
    detail::Write(writer, machine.time);
    const StateBase* const current = machine.current.get();
    for (const StateType& state : machine.Types()) {
        const bool isCurrent = current != nullptr && *state.type == typeid(*current);
        detail::Write(writer, isCurrent);
        if (isCurrent) FieldVisitor::WriteFields(writer, *current);
    }
}

void MachineCodec::Read(ByteReader& reader, MachineBase& machine) {
    detail::Read(reader, machine.time);
    if (machine.time < 0ns || machine.time >= limits::timelineEnd)
        throw FormatError("the time in a state is out of range");
    machine.next.reset();
    machine.current.reset();
    for (const StateType& state : machine.Types()) {
        if (reader.Get<std::uint8_t>() == 0) continue;
        machine.current = state.make();
        machine.Adopt(*machine.current, state, false);
        FieldVisitor::ReadFields(reader, *machine.current);
    }
}

Type MachineCodec::Describe(SchemaBuilder& schema, std::span<const StateType> types) {
    Type machine{TypeKind::Struct, 0, {{"timeInState", detail::Describe<std::chrono::nanoseconds>(schema)}}};
    for (const StateType& state : types) {
        const TypeId fields = schema.Add(FieldVisitor::DescribeFields(schema, *state.make()).type);
        machine.members.push_back({NameOfState(*state.type), schema.Add({TypeKind::Optional, 0, {{"", fields}}})});
    }
    return machine;
}

}  // namespace tactus::detail
