#include "apps/cli/native/flags.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

void applyFlag(const Flag& flag, const CLI::results_t& results) {
    const auto count = static_cast<std::ptrdiff_t>(flag.valueNames.size());
    try {
        if (count == 0) {
            flag.apply({});
            return;
        }
        if (std::ssize(results) % count != 0)
            throw UsageError("needs " + CLI::detail::join(flag.valueNames, " "));
        for (auto first = results.begin(); first != results.end(); first += count)
            flag.apply({first, first + count});
    } catch (const UsageError& error) {
        throw UsageError(flag.name + " " + error.what());
    }
}

void addFlags(CLI::App& app, const FlagGroup& group) {
    for (const Flag& flag : group.flags) {
        const auto callback = [&flag](const CLI::results_t& results) {
            applyFlag(flag, results);
            return true;
        };
        CLI::Option* option = app.add_option(flag.name, CLI::callback_t(callback), flag.help);
        option->group(group.heading)->required(flag.required);
        if (flag.valueNames.empty())
            option->expected(0)->disable_flag_override();
        else
            option->type_size(static_cast<int>(flag.valueNames.size()));
        if (option->nonpositional())
            option->take_all()->option_text(CLI::detail::join(flag.valueNames, " "));
    }
}

/// Takes all but the usual flags out of a command's help.
void shortenHelp(CLI::App& subcommand, const CommandSyntax& command) {
    if (command.usualFlags.empty())
        return;
    int hidden = 0;
    for (CLI::Option* option : subcommand.get_options()) {
        const bool isUsual = option->get_positional() || std::ranges::count(command.usualFlags, option->get_name()) > 0;
        option->group(isUsual ? "Usual flags" : "");
        hidden += isUsual ? 0 : 1;
    }
    subcommand.footer(fmt::format("q3kiln {} --help-all lists {} more flags.", command.name, hidden));
}

} // namespace

ParsedFlags parseFlags(const ProgramSyntax& syntax, const std::vector<std::string>& arguments) {
    CLI::App app(syntax.summary, "q3kiln");
    app.allow_windows_style_options(false);
    app.get_formatter()->column_width(36);
    app.set_version_flag("--version", "q3kiln " Q3KILN_VERSION);
    app.require_subcommand(0, 1);
    app.set_help_flag("-h,--help", "List the commands, or a command's usual flags");
    app.set_help_all_flag("--help-all", "List every flag");
    addFlags(app, syntax.common);
    std::vector<std::string> names;
    for (const CommandSyntax& command : syntax.commands) {
        CLI::App& subcommand = *app.add_subcommand(command.name, command.summary)->group("Commands");
        for (const FlagGroup& group : command.groups)
            addFlags(subcommand, group);
        addFlags(subcommand, syntax.common);
        names.push_back(command.name);
    }
    app.footer(syntax.footer);

    const auto chosen = [&] { return app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name(); };
    const std::string commands = "the commands are " + CLI::detail::join(names, ", ") + "; see q3kiln --help";
    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForVersion& version) {
        return {.help = version.what() + std::string("\n")};
    } catch (const CLI::CallForAllHelp&) {
        return {.help = app.help("", chosen().empty() ? CLI::AppFormatMode::All : CLI::AppFormatMode::Normal)};
    } catch (const CLI::CallForHelp&) {
        for (const CommandSyntax& command : syntax.commands)
            shortenHelp(*app.get_subcommand(command.name), command);
        return {.help = app.help()};
    } catch (const CLI::ParseError& error) {
        if (!chosen().empty())
            throw UsageError(error.what() + ("; see q3kiln " + chosen() + " --help"));
        const std::vector<std::string> extra = app.remaining();
        throw UsageError((extra.empty() ? error.what() : '"' + extra.front() + "\" is not a command") + "; " +
                         commands);
    }
    if (chosen().empty())
        throw UsageError("no command was given; " + commands);
    return {.command = chosen()};
}

} // namespace q3kiln
