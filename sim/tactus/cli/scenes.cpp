#include <algorithm>

#include <fmt/format.h>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/invocation.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {
namespace {

Status ListScenes(Invocation& invocation) {
    const std::vector<std::string> keys = invocation.game.SceneKeys();
    std::size_t width = 0;
    for (const std::string& key : keys) width = std::max(width, key.size());
    Value list = Value::List();
    for (const std::string& key : keys) {
        const std::string& description = invocation.game.SceneDescription(key);
        invocation.Print(Trim(fmt::format("{:{}}  {}", Printable(key), width, Printable(description))));
        list.Append(Value::Object().Add("key", key).Add("description", description));
    }
    invocation.result.Add("scenes", std::move(list));
    return Status::Good;
}

}  // namespace

Command ScenesCommand() {
    return {"scenes", "List the scenes; the first is the default", "scenes", {}, ListScenes, false};
}

}  // namespace tactus::detail
