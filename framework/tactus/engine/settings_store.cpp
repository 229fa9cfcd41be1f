#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/settings_store.hpp>

namespace tactus::detail {

SettingsStore::SettingsStore(std::shared_ptr<const Settings> defaults, Settings given)
    : seed(given.seed), shared(std::move(defaults)) {
    if (given.params.empty() && given.assets.empty() && given.rates.empty()) return;
    usage = std::make_unique<Usage>();
    for (const auto& [key, value] : given.params) usage->unreadParams.insert(key);
    for (const auto& [name, file] : given.assets) usage->unreadAssets.insert(name);
    given.assets.insert(shared->assets.begin(), shared->assets.end());
    given.rates.insert(shared->rates.begin(), shared->rates.end());
    shared = std::make_shared<const Settings>(std::move(given));
}

Settings SettingsStore::All() const {
    Settings settings = *shared;
    settings.seed = seed;
    return settings;
}

const std::string* SettingsStore::FindParam(std::string_view key, const Params& own) {
    if (const auto found = own.find(key); found != own.end()) return &found->second.Text();
    if (usage) {
        auto& [mutex, unread, assets, asked] = *usage;
        const std::scoped_lock lock{mutex};
        if (const auto first = unread.find(key); first != unread.end()) unread.erase(first);
        constexpr std::size_t mostSuggested = 100;
        if (!unread.empty() && asked.size() < mostSuggested && !asked.contains(key)) asked.emplace(key);
    }
    const auto found = shared->params.find(key);
    return found == shared->params.end() ? nullptr : &found->second.Text();
}

void SettingsStore::SetSave(const std::string& name, const std::string& text, std::int64_t now) {
    if (std::exchange(replacedAt, now) != now) replacedSaves.clear();
    replacedSaves.push_back(std::exchange(saves[name], AssetFile{text}));
}

const AssetFile& SettingsStore::GetAsset(std::string_view name) {
    if (const auto save = saves.find(name); save != saves.end()) return save->second;
    const auto found = shared->assets.find(name);
    if (found == shared->assets.end()) throw InputError(UnknownName("asset", name, KeysOf(shared->assets)));
    if (usage) {
        const std::scoped_lock lock{usage->mutex};
        usage->unreadAssets.erase(found->first);
    }
    return found->second;
}

std::vector<std::string> SettingsStore::Unread(const std::vector<std::string>& saves) const {
    if (!usage) return {};
    const auto& [mutex, unreadParams, unreadAssets, askedParams] = *usage;
    std::vector<std::string> sentences;
    const std::string asked = Printable(Join({askedParams.begin(), askedParams.end()}));
    for (const std::string& key : unreadParams) {
        sentences.push_back(fmt::format("nothing read the parameter {}{}{}", Excerpt(key),
                                        asked.empty() ? "" : "; the parameters that were asked for are: ", asked));
    }
    for (const std::string& name : unreadAssets) {
        if (std::ranges::find(saves, name) == saves.end())
            sentences.push_back(fmt::format("nothing read the asset {}", Excerpt(name)));
    }
    return sentences;
}

}  // namespace tactus::detail
