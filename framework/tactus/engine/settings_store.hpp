#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/scene/settings.hpp>

namespace tactus::detail {

/// The settings of one simulation, and which of them its nodes have asked for.
class SettingsStore {
public:
    /// Simulations that set nothing but a seed share the game's defaults.
    SettingsStore(std::shared_ptr<const Settings> defaults, Settings given);

    [[nodiscard]] std::uint64_t Seed() const { return seed; }
    void SetSeed(std::uint64_t newSeed) { seed = newSeed; }
    [[nodiscard]] const std::map<std::string, Rate>& Rates() const { return shared->rates; }
    [[nodiscard]] Settings All() const;
    /// All settings except the seed.
    [[nodiscard]] const std::shared_ptr<const Settings>& Shared() const { return shared; }
    /// Replaces the settings with those of a snapshot.
    void Adopt(std::shared_ptr<const Settings> settings, std::uint64_t newSeed) {
        shared = std::move(settings);
        seed = newSeed;
    }

    /// The scene's own parameter, or else the program's; null if there is neither.
    const std::string* FindParam(std::string_view key, const Params& own);
    /// A save that was emitted takes the place of the asset of its name.
    const AssetFile& GetAsset(std::string_view name);

    /// The text that it replaces stays in memory until the timeline has moved on, since a node may still be reading it.
    void SetSave(const std::string& name, const std::string& text, std::int64_t now);
    [[nodiscard]] const Assets& Saves() const { return saves; }
    void SetSaves(Assets restored) { saves = std::move(restored); }

    /// A sentence for each of the program's parameters and assets that nothing has asked for, but for saves.
    [[nodiscard]] std::vector<std::string> Unread(const std::vector<std::string>& saves) const;

    [[nodiscard]] std::optional<std::vector<std::string>> AskedInPlaceOf(const std::string& param) const {
        if (!usage || !usage->unreadParams.contains(param)) return std::nullopt;
        return std::vector<std::string>{usage->askedParams.begin(), usage->askedParams.end()};
    }

private:
    using Names = std::set<std::string, std::less<>>;
    struct Usage {
        /// Needed because a parallel loop may ask for a parameter or an asset.
        std::mutex mutex;
        Names unreadParams;
        Names unreadAssets;
        /// Kept only while something is unread, to suggest what was meant.
        Names askedParams;
    };

    std::uint64_t seed;
    std::shared_ptr<const Settings> shared;
    /// Null if the program has given nothing but a seed.
    std::unique_ptr<Usage> usage;
    Assets saves;
    std::vector<AssetFile> replacedSaves;
    std::int64_t replacedAt = 0;
};

}  // namespace tactus::detail
