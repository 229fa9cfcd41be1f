#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <tactus/engine/scene_fields.hpp>

namespace tactus::detail {

/// Writes fields as CSV: a row now, and then one at each interval. The first row fixes the columns, and a path that was
/// chosen and is not yet there gets one after the others. A field that is missing leaves its cells empty.
class Tracer final : private Observer {
public:
    using Sink = std::function<void(std::string_view text)>;

    /// An interval of 0 means every frame. With no fields chosen it writes all of the scene's.
    Tracer(SceneManager& manager, Sink sink, std::vector<std::string> fields, std::chrono::nanoseconds interval);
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
    std::vector<std::string> fields;
    std::chrono::nanoseconds interval;
    std::chrono::nanoseconds nextSample = std::chrono::nanoseconds::max();
    SceneFields state;
    /// Counted from 1, after the time.
    std::map<std::string, std::size_t> columns;
    std::string leftOut;
};

}  // namespace tactus::detail
