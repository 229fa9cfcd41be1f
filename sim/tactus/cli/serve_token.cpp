#include <cstdlib>

#include <tactus/cli/serve_token.hpp>
#include <tactus/net/token.hpp>

namespace tactus::detail {

Option TokenOption() {
    return {"--token-file", "FILE",
            "A file that holds the server's token (a server's default: the variable TACTUS_TOKEN)"};
}

std::string ReadTokenFile(Invocation& invocation) {
    const std::optional<std::string> path = invocation.arguments.Text("--token-file");
    return path ? ParseToken(invocation.ReadFile(*path), *path) : "";
}

std::string ReadToken(Invocation& invocation) {
    if (invocation.arguments.Has("--token-file")) return ReadTokenFile(invocation);
    const char* const variable = std::getenv("TACTUS_TOKEN");
    return variable == nullptr || *variable == '\0' ? "" : ParseToken(variable, "TACTUS_TOKEN");
}

}  // namespace tactus::detail
