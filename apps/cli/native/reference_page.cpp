#include "apps/cli/native/reference_page.h"

#include "apps/cli/q3map2/options.h"
#include "apps/settings/described_keys.h"

#include <fmt/format.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Texts = std::vector<std::string>;

constexpr std::string_view kIntroduction = R"(# Reference

Every flag, key and q3map2 option. This page is made from their declarations, by
`build/bin/q3kiln reference markdown > docs/reference.md`.

## Flags

Defaults are in brackets. [Commands](commands.md) has each command's input and output.
)";

constexpr std::string_view kOfKeys = R"(
## Keys

Names ignore case, and aliases are in brackets. A number outside its range counts as the nearer end, unless the range
says what is ignored. [Keys](keys.md) has the classes, and [the rule](keys.md#flags-and-keys) between a flag and a key.
)";

constexpr std::string_view kOfQ3map2 = R"(
## q3map2's options

[q3map2's command lines](q3map2.md) has the modes, the games and the defaults.
)";

std::string row(const Texts& cells) {
    std::string text = "|";
    for (const std::string& cell : cells) {
        text += cell.empty() ? "" : " ";
        for (const char c : cell)
            text.append(c == '|' ? "\\" : "").push_back(c);
        text += " |";
    }
    return text + '\n';
}

std::string tableHead(const Texts& titles) {
    return '\n' + row(titles) + row(Texts(titles.size(), "---"));
}

/// A flag, with all the commands that take it.
struct SharedFlag {
    std::string heading;
    std::string row;
    Texts commands;
};

std::string flagRow(const Flag& flag) {
    return row({fmt::format("`{}{}{}`", flag.name, flag.valueNames.empty() ? "" : " ", fmt::join(flag.valueNames, " ")),
                flag.range, flag.help});
}

std::vector<SharedFlag> sharedFlags(const ProgramSyntax& syntax) {
    std::vector<SharedFlag> flags;
    flags.reserve(syntax.common.flags.size());
    for (const Flag& flag : syntax.common.flags)
        flags.push_back({syntax.common.heading, flagRow(flag)});
    for (const CommandSyntax& command : syntax.commands) {
        for (const FlagGroup& group : command.groups) {
            for (const Flag& flag : group.flags) {
                if (!flag.name.starts_with("--"))
                    continue;
                const std::string text = flagRow(flag);
                auto known = std::ranges::find(flags, text, &SharedFlag::row);
                if (known == flags.end())
                    known = flags.insert(known, {group.heading, text});
                known->commands.push_back(command.name);
            }
        }
    }
    return flags;
}

/// A section for each heading, and in it a table for each set of commands.
std::string flagTables(std::vector<SharedFlag> flags) {
    std::string text;
    for (std::string heading; !flags.empty();) {
        const auto inSection = std::ranges::find(flags, heading, &SharedFlag::heading);
        const SharedFlag first = inSection == flags.end() ? flags.front() : *inSection;
        if (std::exchange(heading, first.heading) != first.heading)
            text += fmt::format("\n### {}\n", heading);
        if (!first.commands.empty())
            text += fmt::format("\nFor `{}`:\n", fmt::join(first.commands, "`, `"));
        text += tableHead({"Flag", "Range", "Meaning"});
        const auto belongs = [&](const SharedFlag& flag) {
            return flag.heading == heading && flag.commands == first.commands;
        };
        for (const SharedFlag& flag : flags)
            text += belongs(flag) ? flag.row : "";
        std::erase_if(flags, belongs);
    }
    return text;
}

std::string valuesOf(const Key& key) {
    Texts parts;
    for (const KeyChoice& choice : key.choices)
        parts.push_back(choice.word.empty() ? std::to_string(choice.number) : std::string(choice.word));
    if (key.type == KeyType::Switch || key.type == KeyType::Tristate)
        parts.emplace_back(key.type == KeyType::Switch ? "0, 1" : "-1, 0, 1");
    if (!parts.empty())
        return fmt::format("{}", fmt::join(parts, ", "));
    if (const std::string range = rangeText(key.range); !range.empty())
        parts.push_back(range);
    constexpr const char* kIgnored[] = {"", "0 is ignored", "0 or less is ignored", "others are ignored"};
    if (key.ignored != Ignored::None)
        parts.emplace_back(kIgnored[static_cast<int>(key.ignored)]);
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::string keyRows(const DescribedKey& described) {
    const Key& key = described.key;
    std::string text;
    if (key.type == KeyType::Bits) {
        for (const KeyChoice& bit : key.choices)
            text += row({fmt::format("`{}` {}", key.name(), bit.number), "", "", "",
                         fmt::format("{}. {}", bit.label, bit.help)});
        return text;
    }
    text = fmt::format("`{}`", key.name());
    if (!described.aliases.empty())
        text += fmt::format(" (`{}`)", fmt::join(described.aliases, "`, `"));
    return row({text, described.byDefault, valuesOf(key),
                described.flag.empty() ? "" : fmt::format("{} `{}`", effectOnFlag(key), described.flag),
                described.help});
}

std::string keySections() {
    std::string text;
    std::string_view heading;
    for (const DescribedTable& table : describedKeys()) {
        if (std::exchange(heading, table.heading) != table.heading)
            text += fmt::format("\n### {}\n", heading) + tableHead({"Key", "Default", "Range", "Flag", "Meaning"});
        for (const DescribedKey& key : table.keys)
            text += keyRows(key);
    }
    return text;
}

std::string q3map2Sections() {
    std::string text;
    q3map2::Settings settings(gameProfiles().front());
    for (const q3map2::ModeOptions& mode : q3map2::optionsOf(settings)) {
        text += fmt::format("\n### {}\n", mode.heading) + tableHead({"Option", "Here"});
        for (const q3map2::Option& option : mode.options) {
            Texts usages;
            for (std::string_view names = option.names; !names.empty();)
                usages.push_back(q3map2::usageOf(takeWord(names), option));
            text += row({fmt::format("`{}`", fmt::join(usages, "`, `")), option.meaning});
        }
    }
    return text;
}

} // namespace

std::string referencePage(const ProgramSyntax& syntax) {
    return fmt::format("{}{}{}{}{}{}", kIntroduction, flagTables(sharedFlags(syntax)), kOfKeys, keySections(),
                       kOfQ3map2, q3map2Sections());
}

} // namespace q3kiln
