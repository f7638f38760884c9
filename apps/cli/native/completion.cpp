#include "apps/cli/native/completion.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <string_view>

namespace q3kiln {
namespace {

using Words = std::vector<std::string>;

Words split(const std::string& text, char separator) {
    std::istringstream stream(text);
    Words words;
    for (std::string word; std::getline(stream, word, separator);)
        words.push_back(word);
    return words;
}

std::string join(const Words& words, std::string_view separator) {
    std::string text;
    for (const std::string& word : words)
        text.append(text.empty() ? "" : separator).append(word);
    return text;
}

/// `text` with a backslash before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text)
        result.append(special.find(c) == std::string_view::npos ? "" : "\\").push_back(c);
    return result;
}

/// What to offer for one value.
struct Offer {
    enum Kind { Nothing, Choices, Folders, Files } kind = Nothing;
    Words words; ///< the choices, or the files' extensions; none means any file
};

Offer offerFor(const std::string& valueName) {
    const Words names = split(valueName, '|');
    if (std::ranges::none_of(valueName, [](char c) { return c >= 'A' && c <= 'Z'; }))
        return {Offer::Choices, names};
    if (valueName == "DIR")
        return {Offer::Folders};
    Offer offer;
    for (const std::string& name : names) {
        if (name == "MAP")
            offer.words.emplace_back("map");
        else if (name == "BSP")
            offer.words.insert(offer.words.end(), {"bsp", "pk3"});
        else if (name.starts_with("OUT."))
            offer.words.push_back(name.substr(4));
    }
    if (!offer.words.empty() || valueName == "FILE")
        offer.kind = Offer::Files;
    return offer;
}

bool isPositional(const Flag& flag) {
    return !flag.name.starts_with('-');
}

std::vector<Flag> flagsOf(const CommandSyntax& command) {
    std::vector<Flag> flags;
    for (const FlagGroup& group : command.groups)
        flags.insert(flags.end(), group.flags.begin(), group.flags.end());
    return flags;
}

std::vector<Flag> commonFlags(const ProgramSyntax& syntax) {
    std::vector<Flag> flags = syntax.common.flags;
    flags.push_back({"-h,--help", {}, "List the commands, or a command's usual flags"});
    flags.push_back({"--help-all", {}, "List every flag"});
    return flags;
}

/// What counts only before the command. The command itself is their positional argument.
std::vector<Flag> leadingFlags() {
    return {{"--version", {}, "Print the version"}};
}

// Bash

std::string bashOffer(const std::string& valueName) {
    const Offer offer = offerFor(valueName);
    constexpr const char* kKinds[] = {"nothing", "choices", "folders", "files"};
    return fmt::format("'{}:{}'", kKinds[offer.kind], join(offer.words, offer.kind == Offer::Files ? "|" : " "));
}

/// Adds to the table a row for each flag, keyed "command flag", and one keyed "command " for the positional argument.
void addBashRows(std::string& table, const std::string& command, const std::vector<Flag>& flags) {
    for (const Flag& flag : flags) {
        Words offers;
        for (const std::string& valueName : flag.valueNames)
            offers.push_back(bashOffer(valueName));
        for (const std::string& name : isPositional(flag) ? Words{""} : split(flag.name, ','))
            table += fmt::format("        ['{} {}']=\"{}\"\n", command, name, join(offers, " "));
    }
}

constexpr std::string_view kBashBody = R"bash(    )
    local cur prev words cword split word key command=q3kiln given='' awaited=()
    _init_completion -s || return

    for word in "${words[@]:1:cword-1}"; do
        if ((${#awaited[@]} > 0)); then
            awaited=("${awaited[@]:1}")
        elif [[ $word == -* ]]; then
            eval "awaited=(${takes["$command $word"]-${takes["any $word"]-}})"
        elif [[ $command == q3kiln ]]; then
            command=$word
        else
            given=yes
        fi
    done
    if [[ $split == true ]]; then
        eval "awaited=(${takes["$command $prev"]-${takes["any $prev"]-}})"
    elif [[ ${words[1]} == -[!-]?* || ${words[1]} == *.map ]]; then
        # One of q3map2's command lines
        awaited=(files:)
    elif [[ ${#awaited[@]} == 0 && $cur != -* && ! $given ]]; then
        eval "awaited=(${takes["$command "]-})"
    fi

    case ${awaited[0]-} in
    nothing:*) ;;
    choices:*) mapfile -t COMPREPLY < <(compgen -W "${awaited[0]#*:}" -- "$cur") ;;
    folders:*) _filedir -d ;;
    files:) _filedir ;;
    files:*) _filedir "@(${awaited[0]#*:})" ;;
    *)
        for key in "${!takes[@]}"; do
            if [[ $key == "$command -"* || $key == 'any -'* ]] && [[ ${key#* } == "$cur"* ]]; then
                COMPREPLY+=("${key#* }")
            fi
        done
        ;;
    esac
}
complete -F _q3kiln q3kiln
)bash";

std::string bashScript(const ProgramSyntax& syntax) {
    std::string script = "# Completion of q3kiln, for bash with bash-completion.\n_q3kiln() {\n    local -A takes=(\n";
    Words names;
    for (const CommandSyntax& command : syntax.commands) {
        addBashRows(script, command.name, flagsOf(command));
        names.push_back(command.name);
    }
    addBashRows(script, "any", commonFlags(syntax));
    addBashRows(script, "q3kiln", leadingFlags());
    addBashRows(script, "q3kiln", {{"COMMAND", {join(names, "|")}}});
    return script.append(kBashBody);
}

// Zsh

std::string zshQuoted(std::string_view text) {
    std::string result = "'";
    for (const char c : text)
        result += c == '\'' ? "'\\''" : std::string(1, c);
    return result + "'";
}

std::string zshAction(const Offer& offer) {
    if (offer.kind == Offer::Choices)
        return "(" + join(offer.words, " ") + ")";
    if (offer.kind == Offer::Folders)
        return "_files -/";
    if (offer.kind == Offer::Files)
        return offer.words.empty() ? "_files" : "_files -g \"(#i)*.(" + join(offer.words, "|") + ")(-.)\"";
    return " ";
}

/// The arguments of _arguments, each on a line that continues the one before.
std::string zshSpecs(const std::vector<Flag>& flags) {
    std::string specs;
    for (const Flag& flag : flags) {
        std::string values;
        for (const std::string& valueName : flag.valueNames)
            values += ":" + valueName + ":" + zshAction(offerFor(valueName));
        for (const std::string& name : split(flag.name, ',')) {
            const char* equals = name.starts_with("--") && flag.valueNames.size() == 1 ? "=" : "";
            const std::string head = fmt::format("*{}{}[{}]", name, equals, escaped(flag.help, "[]:\\"));
            specs += " \\\n            " + zshQuoted(isPositional(flag) ? values : head + values);
        }
    }
    return specs;
}

std::string zshScript(const ProgramSyntax& syntax) {
    const std::string common = zshSpecs(commonFlags(syntax));
    std::string commands;
    std::string cases;
    for (const CommandSyntax& command : syntax.commands) {
        commands += "    " + zshQuoted(command.name + ":" + command.summary) + "\n";
        cases += fmt::format("    {})\n        _arguments{}{} ;;\n", command.name, zshSpecs(flagsOf(command)), common);
    }
    return fmt::format(R"zsh(#compdef q3kiln
local context state state_descr line
local -A opt_args
local -a commands=(
{})
# One of q3map2's command lines
if [[ $words[2] == (-[^-]?*|*.map) ]]; then
    _files
    return
fi
_arguments{}{} \
            ': :{{_describe command commands}}' '*:: :->command' && return
[[ $state == command ]] && case $words[1] in
{}esac
)zsh",
                       commands, zshSpecs(leadingFlags()), common, cases);
}

// Fish

std::string fishQuoted(std::string_view text) {
    return "'" + escaped(text, "'\\") + "'";
}

std::string fishArguments(const Offer& offer) {
    if (offer.kind == Offer::Choices)
        return " -fa " + fishQuoted(join(offer.words, " "));
    if (offer.kind == Offer::Folders)
        return " -fa '(__fish_complete_directories)'";
    if (offer.kind == Offer::Files)
        return offer.words.empty() ? " -F" : " -fa '(__q3kiln_files \"" + join(offer.words, "|") + "\")'";
    return " -f";
}

void addFishLines(std::string& script, const std::string& condition, const std::vector<Flag>& flags) {
    for (const Flag& flag : flags) {
        script += "complete -c q3kiln -n " + fishQuoted(condition);
        if (!isPositional(flag)) {
            for (const std::string& name : split(flag.name, ','))
                script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
            script += " -d " + fishQuoted(flag.help) + (flag.valueNames.empty() ? "" : " -r");
        }
        script += (flag.valueNames.empty() ? "" : fishArguments(offerFor(flag.valueNames.front()))) + "\n";
    }
}

std::string fishScript(const ProgramSyntax& syntax) {
    std::string script = R"fish(# Completion of q3kiln, for fish.
function __q3kiln_files -a extensions
    __fish_complete_path (commandline -ct) | string replace -r '\t.*' '' | string match -eri "(?:/|\.(?:$extensions))\$"
end
complete -c q3kiln -f
# One of q3map2's command lines
complete -c q3kiln -n 'string match -qr -- "^(-[^-].|.*\.map\$)" (commandline -opc)[2]' -F
)fish";
    Words names;
    for (const CommandSyntax& command : syntax.commands)
        names.push_back(command.name);
    const std::string noCommand = "not __fish_seen_subcommand_from " + join(names, " ");
    script += "function __q3kiln_needs_command\n    " + noCommand + "\nend\n";
    addFishLines(script, "true", commonFlags(syntax));
    addFishLines(script, "__q3kiln_needs_command", leadingFlags());
    // A command's name can be a flag's value too, as in `render --mode light`, so only the first counts.
    script += "function __q3kiln_command_is -a name\n    set -l named (string match -r -- '^(?:" + join(names, "|") +
              ")$' (commandline -opc))\n    test \"$named[1]\" = $name\nend\n";
    for (const CommandSyntax& command : syntax.commands) {
        script += fmt::format("complete -c q3kiln -n __q3kiln_needs_command -a {} -d {}\n", command.name,
                              fishQuoted(command.summary));
        addFishLines(script, "__q3kiln_command_is " + command.name, flagsOf(command));
    }
    return script;
}

} // namespace

std::string completionScript(const ProgramSyntax& syntax, Shell shell) {
    if (shell == Shell::Bash)
        return bashScript(syntax);
    return shell == Shell::Zsh ? zshScript(syntax) : fishScript(syntax);
}

} // namespace q3kiln
