// Main for a browser: it hands the game to a Page, which worker.ts then puts its requests to.
#ifdef __EMSCRIPTEN__

#include <optional>

#include <emscripten.h>

#include <tactus/main.hpp>
#include <tactus/page/page.hpp>

// clang-format off
EM_JS(void, GiveRecorded, (const char* bytes, int size), { Module.onRecorded(HEAPU8.slice(bytes, bytes + size)); });
EM_JS(void, GiveReply, (const char* json, int jsonSize, const char* bytes, int size), {
    Module.onReply(HEAPU8.slice(json, json + jsonSize), HEAPU8.slice(bytes, bytes + size));
});
// clang-format on

namespace {

std::optional<tactus::detail::Page> page;
std::string request;

std::chrono::nanoseconds BrowserTime() {
    return std::chrono::nanoseconds{static_cast<std::int64_t>(emscripten_get_now() * 1e6)};
}

}  // namespace

/// Where to write the next request: a verb, and then its argument.
extern "C" char* TactusReserve(std::size_t size) {
    request.resize(size);
    return request.data();
}

extern "C" void TactusAnswer(std::size_t verbSize) {
    const std::string verb = request.substr(0, verbSize);
    const tactus::detail::PageReply reply = page->Answer(verb, std::move(request.erase(0, verbSize)));
    const std::string json = ToJson(reply.facts);
    GiveReply(json.data(), std::ssize(json), reply.bytes.data(), std::ssize(reply.bytes));
}

int tactus::Main(const Game& game, int /*argc*/, const char* const* /*argv*/) {
    page.emplace(game, BrowserTime, [](std::string_view bytes) { GiveRecorded(bytes.data(), std::ssize(bytes)); });
    return 0;
}

#endif
