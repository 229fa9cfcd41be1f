#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tactus/scene/field_path.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

/// A run may go on to other scenes, so a column may name a field of any. Gives a simulation at the start of the first
/// other scene that has the field; nothing if `manager` has it, or if no scene has.
std::optional<SceneManager> StartSceneWith(const SceneManager& manager, FieldPath& path, bool mayComeLater);

/// True if a cell is NaN or an infinity, or is a list that holds one.
bool HasNonFinite(std::string_view cell);

/// Quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string CsvCell(const Value& scalar);

/// 16 hex digits.
std::string FormatHash(std::uint64_t hash);

/// Writes fields as CSV: a row now, and then one at each interval. The first row fixes the columns, and a field that
/// was chosen and is not yet there gets its columns after the others. A field that is missing leaves its cells empty.
class Tracer final : private Observer {
public:
    using Sink = std::function<void(std::string_view text)>;

    /// An interval of 0 means every frame. With no fields chosen it writes all of the scene's. The columns of a field
    /// that only another scene has are those of that scene as it starts.
    Tracer(SceneManager& manager, Sink sink, const std::vector<std::string>& paths, std::chrono::nanoseconds interval);
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;
    ~Tracer() override { manager.Detach(*this); }

    /// The first field that appeared after the columns were fixed; empty if none did.
    [[nodiscard]] const std::string& LeftOut() const { return leftOut; }

private:
    void OnFrame(const FrameResult& frame) override;
    [[nodiscard]] std::chrono::nanoseconds NextSample() const override { return nextSample; }
    void OnSample() override;
    void WriteRow();

    SceneManager& manager;
    Sink sink;
    std::vector<FieldPath> fields;
    std::chrono::nanoseconds interval;
    std::chrono::nanoseconds nextSample = std::chrono::nanoseconds::max();
    /// Counted from 1, after the time.
    std::map<std::string, std::size_t> columns;
    std::string leftOut;
};

}  // namespace tactus::detail
