#include <algorithm>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <tactus/cli/command_line.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {
namespace {

std::string LastName(const Option& option) { return option.names.substr(option.names.rfind(',') + 1); }

CLI::Option* Declare(CLI::App& app, const Option& option) {
    if (option.value.empty() && option.names.starts_with('-')) {
        return app.add_flag(option.names)->description(option.help)->disable_flag_override();
    }
    CLI::Option* declared = app.add_option(option.names)->description(option.help)->type_name(option.value);
    declared->required(option.required);
    if (option.repeats) declared->take_all();
    if (option.repeats && !option.names.starts_with('-')) declared->expected(1, -1)->allow_extra_args();
    return declared;
}

[[noreturn]] void RefuseExtras(const Options& options, const std::vector<std::string>& extras) {
    const auto flag = std::ranges::find_if(extras, [](const std::string& word) { return word.starts_with('-'); });
    if (flag == extras.end()) throw InputError("there is no place for the argument " + Excerpt(extras.front()));
    std::vector<std::string> flags;
    for (const Option& option : options) {
        if (option.names.starts_with('-')) flags.push_back(LastName(option));
    }
    throw InputError(UnknownName("flag", flag->substr(0, flag->find('=')), flags));
}

}  // namespace

CommandLine ParseCommandLine(const std::string& program, const Command& command, std::vector<std::string> words) {
    CLI::App app{command.summary, program + ' ' + command.name};
    app.allow_extras()->allow_windows_style_options(false);
    app.footer("Example:\n  " + program + ' ' + command.example);
    const Options options = command.options + Options{{"--json", "", "Print the result as one JSON object"}};
    std::vector<CLI::Option*> declared;
    declared.reserve(options.size());
    for (const Option& option : options) declared.push_back(Declare(app, option));

    CommandLine line;
    try {
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        line.help = app.help();
        return line;
    } catch (const CLI::ParseError& error) {
        if (app.remaining_size() == 0)
            throw InputError(std::string{error.what()} + "; see " + app.get_name() + " --help");
    }
    if (app.remaining_size() > 0) RefuseExtras(options, app.remaining());

    for (std::size_t index = 0; index < options.size(); ++index) {
        const std::vector<std::string>& values = declared[index]->results();
        if (!values.empty()) line.arguments.Add(LastName(options[index]), values);
    }
    return line;
}

}  // namespace tactus::detail
