#include <algorithm>
#include <ostream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/cli/command.hpp>
#include <tactus/cli/command_line.hpp>
#include <tactus/cli/dispatch.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {
namespace {

std::string Overview(const std::string& program, const std::vector<Command>& commands) {
    std::string text = fmt::format("Usage: {} [COMMAND] [OPTIONS]\n\nCommands:\n", program);
    for (const Command& command : commands) text += fmt::format("  {:8} {}\n", command.name, command.summary);
    return text + fmt::format(
                      "\nEach has --help with an example: {} run --help\n"
                      "Exit status: 0 good; 1 the simulation differed or failed; 2 bad usage or input;\n"
                      "3 the recording is cut short or damaged, and good up to there.\n",
                      program);
}

std::string VersionOf(const Game& game) {
    if (game.Name() == "tactus") return "tactus " TACTUS_VERSION;
    return fmt::format("{} (tactus " TACTUS_VERSION ")", Printable(Trim(game.Name() + ' ' + game.Version())));
}

/// Takes the command's name off the words. A scene, a flag or nothing in its place means the first command.
Command TakeCommand(const Game& game, const std::vector<Command>& commands, std::vector<std::string>& words) {
    if (words.empty() || words.front().starts_with('-')) return commands.front();
    if (const auto named = std::ranges::find(commands, words.front(), &Command::name); named != commands.end()) {
        words.erase(words.begin());
        return *named;
    }
    const std::vector<std::string> scenes = game.SceneKeys();
    if (std::ranges::find(scenes, words.front()) != scenes.end()) return commands.front();
    std::vector<std::string> names;
    names.reserve(commands.size());
    for (const Command& command : commands) names.push_back(command.name);
    throw InputError(UnknownName("command", words.front(), names) + "; or name a scene to play: " + Join(scenes));
}

/// tactus's commands, and then the program's own, which have only a name and a summary here.
std::vector<Command> ListCommands(const std::vector<ProgramCommand>& ownCommands) {
    std::vector<Command> commands = AllCommands();
    for (const ProgramCommand& own : ownCommands) {
        auto listed = std::ranges::find(commands, own.name, &Command::name);
        if (listed == commands.end()) listed = commands.insert(listed, {own.name, {}, {}, {}});
        listed->summary = own.summary;
    }
    return commands;
}

Status RunWords(Invocation& invocation, std::vector<std::string> words,
                const std::vector<ProgramCommand>& ownCommands) {
    const Game& game = invocation.game;
    const auto answer = [&](const std::string& text) {
        invocation.json = false;
        invocation.Print(text);
        return Status::Good;
    };
    if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
    const std::vector<Command> commands = ListCommands(ownCommands);
    const std::string first = words.empty() ? "" : words.front();
    if (first == "--help" || first == "-h" || first == "help") return answer(Overview(invocation.program, commands));
    if (first == "--version") return answer(VersionOf(game));

    Command command = TakeCommand(game, commands, words);
    if (const auto own = std::ranges::find(ownCommands, command.name, &ProgramCommand::name);
        own != ownCommands.end()) {
        invocation.json = false;
        return static_cast<Status>(own->run(words));
    }
    if (!game.SceneKeys().empty()) boost::algorithm::replace_all(command.example, "SCENE", game.SceneKeys().front());
    if (command.runsScenes)
        command.options.push_back(
            {"--threads", "N", "Threads for a scene's parallel loops; no result depends on it (default: 1)"});
    CommandLine line = ParseCommandLine(invocation.program, command, std::move(words));
    if (!line.help.empty()) return answer(line.help);
    invocation.arguments = std::move(line.arguments);
    invocation.json = invocation.arguments.Has("--json");
    if (const auto threads = invocation.arguments.Count("--threads", 1, limits::threads))
        invocation.UseThreads(static_cast<std::size_t>(*threads));
    return command.run(invocation);
}

}  // namespace

Status Dispatch(Invocation& invocation, std::vector<std::string> words,
                const std::vector<ProgramCommand>& ownCommands) {
    const Console& console = invocation.console;
    // Known before parsing, so that a fault in the words is JSON too.
    invocation.json = std::ranges::find(words, "--json") != words.end();
    Status status{};
    try {
        status = RunWords(invocation, std::move(words), ownCommands);
    } catch (...) {
        status = StatusOf(std::current_exception());
        const std::string message = DescribeFailure(std::current_exception());
        invocation.result.Add("error", message);
        console.out.flush();
        console.err << invocation.program << ": " << Printable(message) << '\n';
    }
    if (invocation.json)
        console.out << ToJson(invocation.result.Add("warnings", Value::ListOf(invocation.warnings))) << '\n';
    if (console.out.flush() || console.readerHasLeft()) return status;
    console.err << invocation.program << ": cannot write the result to standard output\n";
    return status == Status::Good ? Status::BadInput : status;
}

}  // namespace tactus::detail
