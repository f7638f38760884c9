#pragma once

#include "apps/job/usage_error.h"

#include <functional>
#include <string>
#include <vector>

namespace q3kiln {

// A description of commands and flags as data. Only flags.cpp sees CLI11, so a change to an option never rebuilds it.

using FlagValues = std::vector<std::string>;

struct Flag {
    std::string name;                    ///< "--name", "-n,--name", or with no dash a positional argument
    std::vector<std::string> valueNames; ///< one for each value that it takes
    std::string help;
    /// Called each time that the flag is given. A UsageError that it throws gets the flag's name put in front.
    std::function<void(const FlagValues&)> apply;
    bool required = false;
    std::string range; ///< of its number, in words for the manual
};

struct FlagGroup {
    std::string heading;
    std::vector<Flag> flags;
};

struct CommandSyntax {
    std::string name;
    std::string summary;
    std::vector<FlagGroup> groups;
    /// The flags that --help lists, if the command has too many to list all. --help-all lists the rest too.
    std::vector<std::string> usualFlags;
};

struct ProgramSyntax {
    std::string summary;
    std::string footer;
    FlagGroup common; ///< may stand before or after the command
    std::vector<CommandSyntax> commands;
};

/// The command that was named, or else the text that --help or --version asked for.
struct ParsedFlags {
    std::string command;
    std::string help;
};

/// Applies the flags among `arguments`. Throws UsageError.
ParsedFlags parseFlags(const ProgramSyntax& syntax, const std::vector<std::string>& arguments);

} // namespace q3kiln
