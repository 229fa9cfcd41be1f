
#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/engine/snapshots.hpp>
#include <tactus/scene/field_path.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

SimulationError::SimulationError(Place place)
    : Error(fmt::format("scene {} failed in {}{}{}, at tick {} of {}: {}", detail::Quote(place.scene), place.callback,
                        place.object.empty() ? "" : " of " + place.object,
                        place.state.empty() ? "" : ", in " + place.state, place.tick, place.clock,
                        detail::MessageOf(std::current_exception()))),
      place(std::move(place)) {}

std::string detail::MessageOf(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "an exception that is not a std::exception";
    }
}

std::exception_ptr detail::CauseOf(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const SimulationError& error) {
        return error.nested_ptr();
    } catch (...) {
        return exception;
    }
}

bool detail::IsBadInput(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(CauseOf(exception));
    } catch (const InputError&) {
        return true;
    } catch (...) {
        return false;
    }
}

std::string detail::DescribeFailure(const std::exception_ptr& exception) {
    return MessageOf(IsBadInput(exception) ? CauseOf(exception) : exception);
}

namespace {

constexpr std::string_view snapshotMagic = "\x89tacsnap";
constexpr std::uint32_t snapshotVersion = 3;

std::shared_ptr<detail::SnapshotContents> ReadSnapshot(detail::ByteReader& reader) {
    auto contents = std::make_shared<detail::SnapshotContents>();
    Settings settings;
    Read(reader, contents->game);
    Read(reader, contents->now);
    Read(reader, settings);
    Read(reader, contents->pending);
    contents->image = detail::StateImage::Load(reader);
    reader.ExpectEnd();
    if (contents->pending.size() > detail::limits::pendingEvents) throw detail::FormatError("it has too many events");
    for (const Event& event : contents->pending) detail::Validate(event);
    contents->seed = settings.seed;
    contents->settings = std::make_shared<const Settings>(std::move(settings));
    return contents;
}

}  // namespace

const detail::SnapshotContents& Snapshot::Contents() const {
    if (!contents) throw Error("this snapshot is empty; fill it with SceneManager::Save first");
    return *contents;
}

std::chrono::nanoseconds Snapshot::Now() const { return Contents().now; }
std::uint64_t Snapshot::Hash() const { return Contents().image.Hash(); }

std::string Snapshot::ToBytes() const {
    Settings settings = *Contents().settings;
    settings.seed = contents->seed;
    detail::ByteWriter writer;
    writer.PutBytes(snapshotMagic);
    writer.Put(snapshotVersion);
    Write(writer, contents->game);
    Write(writer, contents->now);
    Write(writer, settings);
    Write(writer, contents->pending);
    contents->image.Store(writer);
    writer.Put(detail::Digest(writer.Bytes()));
    return std::string{writer.Bytes()};
}

Snapshot Snapshot::FromBytes(std::string_view bytes) {
    constexpr std::size_t checksumBytes = sizeof(std::uint64_t);
    if (!bytes.starts_with(snapshotMagic)) throw InputError("this is not a tactus snapshot");
    if (bytes.size() > detail::limits::stateBytes)
        throw InputError("this snapshot is larger than any that tactus writes");
    const std::string_view body = bytes.substr(0, bytes.size() - checksumBytes);
    if (body.size() < snapshotMagic.size() + sizeof snapshotVersion ||
        detail::FromBytes<std::uint64_t>(bytes.substr(body.size())) != detail::Digest(body)) {
        throw InputError("this snapshot is cut short or damaged");
    }
    detail::ByteReader reader{body.substr(snapshotMagic.size())};
    if (const auto version = reader.Get<std::uint32_t>(); version == 0 || version > snapshotVersion) {
        throw InputError(fmt::format("this snapshot is of format {}, and this release reads up to format {}", version,
                                     snapshotVersion));
    }
    Snapshot snapshot;
    try {
        snapshot.contents = ReadSnapshot(reader);
    } catch (const Error& error) {
        throw InputError(fmt::format("this snapshot is damaged: {}", error.what()));
    }
    return snapshot;
}

detail::Simulation& detail::SimulationOf(const SceneManager& manager) { return *manager.simulation; }

SceneManager::SceneManager(const Game& game, Settings settings)
    : simulation(std::make_unique<detail::Simulation>(game, std::move(settings), detail::runningEdition)) {}

SceneManager::SceneManager(SceneManager&& other) noexcept = default;
SceneManager& SceneManager::operator=(SceneManager&& other) noexcept = default;
SceneManager::~SceneManager() = default;

void SceneManager::LoadScene(std::string_view key, Params params) {
    simulation->ChangeScene({detail::SceneChange::Kind::Load, std::string{key}, std::move(params)});
}

void SceneManager::PushScene(std::string_view key, Params params) {
    simulation->ChangeScene({detail::SceneChange::Kind::Push, std::string{key}, std::move(params)});
}

void SceneManager::PopScene() { simulation->ChangeScene({detail::SceneChange::Kind::Pop}); }
void SceneManager::Quit() { simulation->ChangeScene({detail::SceneChange::Kind::Quit}); }

FrameResult SceneManager::Advance(Duration duration) {
    return simulation->stepper.Advance(duration.Nanoseconds().count());
}

FrameResult SceneManager::RunFrame(Duration duration, const FrameLimits& limits) {
    return simulation->stepper.RunFrame(duration.Nanoseconds().count(), limits);
}

FrameResult SceneManager::Step(std::uint64_t count) { return simulation->stepper.Step(std::nullopt, count); }
FrameResult SceneManager::Step(Clock clock, std::uint64_t count) { return simulation->stepper.Step(clock, count); }

void SceneManager::Reset(std::uint64_t seed) {
    if (simulation->OpeningScene() == nullptr) throw Error("Reset needs a manager that has loaded a scene");
    simulation->snapshots.Restart(seed, [this] { simulation->Reopen(); });
}

void SceneManager::Reseed(std::uint64_t seed) {
    simulation->calls.ExpectOutside("Reseed");
    simulation->calls.GetGate().Admit();
    simulation->settings.SetSeed(seed);
    simulation->random.Reseed(seed, simulation->GetTimeline());
}

void SceneManager::Render(Canvas& canvas) const {
    simulation->Draw("Render", [&](const detail::StackedScene& scene) {
        try {
            simulation->objects.VisitInDrawOrder(
                scene, [&](const GameNode& node) { detail::NodeAccess::Render(node, canvas); });
        } catch (...) {
            SimulationError::Place place = simulation->PlaceOfException();
            place.scene = scene.type->key;
            place.callback = "Render";
            throw SimulationError{std::move(place)};
        }
    });
}

void SceneManager::VisitInDrawOrder(const std::function<void(const GameNode&)>& visit) const {
    simulation->Draw("VisitInDrawOrder",
                     [&](const detail::StackedScene& scene) { simulation->objects.VisitInDrawOrder(scene, visit); });
}

void SceneManager::Feed(Event event) { simulation->Feed(0ns, std::move(event)); }
void SceneManager::FeedAt(Duration instant, Event event) { simulation->Feed(instant.Nanoseconds(), std::move(event)); }

void SceneManager::OnOutput(std::function<void(const std::string&, const std::string&)> handler) {
    simulation->observers.SetHandler(std::move(handler));
}

void SceneManager::Attach(Observer& observer) { simulation->observers.Attach(observer); }
void SceneManager::Detach(Observer& observer) { simulation->observers.Detach(observer); }

std::chrono::nanoseconds SceneManager::Now() const { return std::chrono::nanoseconds{simulation->Now()}; }
ITimeService& SceneManager::Time() { return simulation->clocks.Service(); }
const ITimeService& SceneManager::Time() const { return simulation->clocks.Service(); }
ServiceRegistry& SceneManager::Services() { return simulation->services; }
const ServiceRegistry& SceneManager::Services() const { return simulation->services; }
std::vector<ClockInfo> SceneManager::Clocks() const { return simulation->clocks.GetTimeline().Describe(); }

const std::vector<PlayerInfo>& SceneManager::Players() const { return simulation->input.GetRoster().Players(); }

Scene* SceneManager::GetCurrentScene() { return simulation->scenes.Top(); }
const Scene* SceneManager::GetCurrentScene() const { return simulation->scenes.Top(); }

std::string_view SceneManager::GetCurrentSceneKey() const {
    const auto& scenes = simulation->scenes.Scenes();
    return scenes.empty() ? std::string_view{} : scenes.back()->type->key;
}

const Game& SceneManager::GetGame() const { return simulation->game; }
bool SceneManager::HasQuit() const { return simulation->scenes.HasQuit(); }
bool SceneManager::HasFailed() const { return simulation->calls.Failure() != nullptr; }

std::uint64_t SceneManager::Hash() const { return simulation->snapshots.Hash(); }

Snapshot SceneManager::Save() const {
    Snapshot snapshot;
    Save(snapshot);
    return snapshot;
}

void SceneManager::Save(Snapshot& snapshot) const { simulation->snapshots.Save(snapshot); }
std::vector<std::string> SceneManager::Restore(const Snapshot& snapshot) {
    return simulation->snapshots.Restore(snapshot).All();
}

std::string SceneManager::StateJson() const {
    return detail::ToJson(detail::FieldPath{}.Read(*this).value_or(detail::Value::Object()));
}

std::vector<std::string> SceneManager::Warnings() const {
    std::vector<std::string> warnings = simulation->settings.Unread(GetGame().SaveFiles());
    for (std::string& undeclared : simulation->snapshots.Undeclared()) warnings.push_back(std::move(undeclared));
    return warnings;
}

}  // namespace tactus
