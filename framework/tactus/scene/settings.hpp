#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include <tactus/state/containers.hpp>
#include <tactus/time/clock.hpp>

namespace tactus {

/// The value of a parameter or an output: text, or a number or bool kept as text that reads back exactly.
class TextValue {
public:
    TextValue() = default;
    TextValue(std::string text) : text(std::move(text)) {}
    TextValue(std::string_view text) : text(text) {}
    TextValue(const char* text) : text(text) {}
    TextValue(bool value) : text(value ? "true" : "false") {}
    TextValue(std::integral auto value) : text(std::to_string(value)) {}
    TextValue(double value);

    [[nodiscard]] const std::string& Text() const { return text; }

private:
    std::string text;
};

using Params = std::map<std::string, TextValue, std::less<>>;

/// The bytes of an asset. Copies share them.
class AssetFile {
public:
    AssetFile() : AssetFile(std::string{}) {}
    /// `source` is what messages call the file. It is not recorded.
    AssetFile(std::string content, std::string source = {})
        : content(std::make_shared<const std::string>(std::move(content))), source(std::move(source)) {}
    AssetFile(const char* content) : AssetFile(std::string{content}) {}

    [[nodiscard]] const std::string& Content() const { return *content; }
    [[nodiscard]] const std::string& Source() const { return source; }

private:
    std::shared_ptr<const std::string> content;
    std::string source;
};

using Assets = std::map<std::string, AssetFile, std::less<>>;

/// What one simulation starts from. Assets and rates take the place of the game's own, by name.
struct Settings {
    std::uint64_t seed = 0;
    Params params{};
    Assets assets{};
    /// By the clock's name; also for clocks that a scene adds.
    std::map<std::string, Rate> rates{};
};
BOOST_DESCRIBE_STRUCT(Settings, (), (seed, params, assets, rates))

template <>
struct StateAs<TextValue> {
    static const std::string& Save(const TextValue& value) { return value.Text(); }
    static void Load(TextValue& value, std::string text) { value = std::move(text); }
};

template <>
struct StateAs<AssetFile> {
    static const std::string& Save(const AssetFile& asset) { return asset.Content(); }
    static void Load(AssetFile& asset, std::string content) { asset = std::move(content); }
};

namespace detail {

/// The parameter readers throw InputError for malformed text, naming the key.
bool ReadBoolParam(std::string_view key, const std::string& text);
std::int64_t ReadSignedParam(std::string_view key, const std::string& text, std::int64_t least, std::int64_t most);
std::uint64_t ReadUnsignedParam(std::string_view key, const std::string& text, std::uint64_t most);
double ReadRealParam(std::string_view key, const std::string& text, double most);

}  // namespace detail
}  // namespace tactus
