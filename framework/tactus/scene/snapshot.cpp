#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/scene/snapshot.hpp>
#include <tactus/scene/snapshot_contents.hpp>

namespace tactus {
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

}  // namespace tactus
