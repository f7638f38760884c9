#include "apps/trenchbroom/fgd.h"

#include "apps/settings/described_keys.h"
#include "apps/trenchbroom/editor_files.h"
#include "light/settings/light_settings.h"

#include <fmt/format.h>

#include <sstream>

namespace q3kiln {
namespace {

constexpr KeyChoice kSwitchChoices[] = {{0, "No"}, {1, "Yes"}};
constexpr KeyChoice kTristateChoices[] = {{-1, "Off"}, {0, "As compiled"}, {1, "On"}};

std::string_view typeName(KeyType type) {
    switch (type) {
    case KeyType::Number:
    case KeyType::Factor:
        return "float";
    case KeyType::Whole:
    case KeyType::Limit:
        return "integer";
    case KeyType::Switch:
    case KeyType::Tristate:
    case KeyType::Choice:
        return "choices";
    case KeyType::Colour:
        return "color1";
    case KeyType::Target:
        return "target_destination";
    default:
        return "string";
    }
}

std::span<const KeyChoice> choicesOf(const Key& key) {
    if (key.type == KeyType::Switch)
        return kSwitchChoices;
    return key.type == KeyType::Tristate ? kTristateChoices : key.choices;
}

std::string bitsText(const Key& key) {
    std::string text = fmt::format("\t{}(flags) =\n\t[\n", key.name());
    for (const KeyChoice& bit : key.choices)
        text += fmt::format("\t\t{} : \"{}\" : 0 : \"{}\"\n", bit.number, bit.label, bit.help);
    return text + "\t]\n";
}

std::string propertyText(const DescribedKey& described) {
    const Key& key = described.key;
    if (key.type == KeyType::Bits)
        return bitsText(key);
    std::string help = described.help;
    if (!described.flag.empty())
        help += fmt::format(" It {} {}.", effectOnFlag(key), described.flag);
    if (!described.aliases.empty())
        help += fmt::format(" Also spelled {}.", fmt::join(described.aliases, " or "));

    const std::string_view type = typeName(key.type);
    const std::span<const KeyChoice> choices = choicesOf(key);
    const bool isWhole = type == "integer" || (!choices.empty() && choices.front().word.empty());
    const std::string_view quote = isWhole || described.byDefault.empty() ? "" : "\"";
    std::string text = fmt::format("\t{}({}) : \"{}\" :{}{}{}{} : \"{}\"", key.name(), type, key.label,
                                   described.byDefault.empty() ? "" : " ", quote, described.byDefault, quote, help);
    if (choices.empty())
        return text + '\n';
    text += " =\n\t[\n";
    for (const KeyChoice& choice : choices)
        text += isWhole ? fmt::format("\t\t{} : \"{}\"\n", choice.number, choice.label)
                        : fmt::format("\t\t\"{}\" : \"{}\"\n", choice.word, choice.label);
    return text + "\t]\n";
}

} // namespace

std::string fgdText() {
    const std::vector<DescribedTable> tables = describedKeys();
    std::istringstream lines{std::string(editorFile("q3kiln.fgd.in"))};
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        // A checkout on Windows may have other line ends.
        std::erase(line, '\r');
        if (!line.starts_with("\t%")) {
            text += line + '\n';
            continue;
        }
        const std::vector<std::string> words = listedNames(std::string_view(line).substr(2));
        for (const DescribedTable& table : tables)
            for (const DescribedKey& described : table.keys)
                if (table.name == words[0] &&
                    (words.size() == 1 || std::count(words.begin() + 1, words.end(), described.key.name()) > 0))
                    text += propertyText(described);
    }
    return text;
}

} // namespace q3kiln
