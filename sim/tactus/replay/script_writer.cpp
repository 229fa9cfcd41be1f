#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/duration.hpp>
#include <tactus/core/text.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::detail {
namespace {

struct WrittenAction {
    std::string verb;
    std::string what{};
};

WrittenAction ActionOf(const Event& event, bool isTap) {
    const std::string position = HasPosition(event) ? fmt::format(" {} {}", event.position.x, event.position.y) : "";
    const auto chord = [&](const std::string& key) {
        return fmt::format("{}{}{}{}{}", Has(event.modifiers, Modifiers::Ctrl) ? "ctrl+" : "",
                           Has(event.modifiers, Modifiers::Alt) ? "alt+" : "",
                           Has(event.modifiers, Modifiers::Shift) ? "shift+" : "", key, position);
    };
    const std::string key = KeyName(event.key);
    if (isTap && IsMouseButton(event.key)) return {"click", chord(key.substr(std::string_view{"mouse"}.size()))};
    switch (event.kind) {
        case Event::Kind::Press: return {isTap ? "tap" : "press", chord(key)};
        case Event::Kind::Release: return {"release", chord(key)};
        case Event::Kind::Repeat: return {"repeat", chord(key)};
        case Event::Kind::Text: return {"type", Quote(event.text)};
        case Event::Kind::MouseMove: return {"mouse", position.substr(1)};
        case Event::Kind::Wheel: return {"wheel", std::to_string(event.notches) + position};
        case Event::Kind::Resize: return {"resize", fmt::format("{} {}", event.size.width, event.size.height)};
        case Event::Kind::Focus: return {"focus"};
        case Event::Kind::Blur: return {"blur"};
        case Event::Kind::Join: return {"join", Quote(event.name)};
        case Event::Kind::Leave: return {"leave"};
        case Event::Kind::Message:
        case Event::Kind::Control: break;
    }
    const bool plain = event.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    const std::string name = plain ? event.name : Quote(event.name);
    if (event.kind == Event::Kind::Message) return {"message", fmt::format("{} {}", name, Quote(event.text))};
    // A script has no infinity, and the largest number is clamped to the same end.
    constexpr double largest = std::numeric_limits<double>::max();
    return {"set", fmt::format("{} {}", name, std::clamp(event.Value(), -largest, largest))};
}

std::string FormatAction(const Event& event, bool isTap, int verbWidth) {
    auto [verb, what] = ActionOf(event, isTap);
    if (event.player != 1) verb = fmt::format("p{} {}", event.player, verb);
    return what.empty() ? verb : fmt::format("{:{}} {}", verb, verbWidth, what);
}

}  // namespace

std::string DescribeEvent(const Event& event) { return FormatAction(event, false, 1); }

ScriptWriter::ScriptWriter(std::ostream& out) : out(out) { out << "# time         action   what\n"; }

void ScriptWriter::Write(const Event& event) {
    if (press) {
        Event release = *press;
        release.kind = Event::Kind::Release;
        const bool isTap = event == release;
        WriteLine(*std::exchange(press, std::nullopt), isTap);
        if (isTap) return;
    }
    if (event.kind == Event::Kind::Press) {
        press = event;
    } else {
        WriteLine(event, false);
    }
}

void ScriptWriter::Finish() {
    if (press) WriteLine(*std::exchange(press, std::nullopt), false);
}

void ScriptWriter::WriteLine(const Event& event, bool isTap) {
    out << fmt::format("{:14} {}\n", FormatDuration(event.at), FormatAction(event, isTap, 8));
}

}  // namespace tactus::detail
