#include "apps/cli/q3map2/q3map2_form.h"

#include "apps/cli/q3map2/modes.h"
#include "apps/input/level_input.h"
#include "apps/job/usage_error.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using q3map2::Option;
using q3map2::Settings;
using Path = std::filesystem::path;
using Words = std::vector<std::string>;

constexpr std::string_view kMainModes = "-bsp -vis -light -info";
// -export and -scale are also options of -light, so these are modes only on a line with no main mode.
constexpr std::string_view kOtherModes =
    "-convert -export -import -exportents -scale -shift -minimap -pk3 -repack -json -mergebsp -fixaas -analyze";

bool isAmong(std::string_view word, std::string_view names) {
    while (!names.empty())
        if (equalsIgnoringCase(word, takeWord(names)))
            return true;
    return false;
}

bool looksLikeOption(const std::string& word) {
    return word.starts_with('-') && !parseNumber(word);
}

std::string modeNamedIn(const Words& arguments) {
    std::string mode;
    for (const std::string& word : arguments) {
        if (!isAmong(word, kMainModes))
            continue;
        if (!mode.empty() && !equalsIgnoringCase(mode, word))
            throw UsageError(
                fmt::format("{} and {} cannot be given together; run them one after the other", mode, word));
        mode = lowerCase(word);
    }
    if (!mode.empty())
        return mode;
    const auto other = std::ranges::find_if(arguments, [](const auto& word) { return isAmong(word, kOtherModes); });
    return other == arguments.end() ? "-bsp" : lowerCase(*other);
}

std::string modeNames(std::string_view between) {
    std::string names;
    for (const q3map2::Mode& mode : q3map2::modes())
        names.append(names.empty() ? "" : between).append(mode.name);
    return names;
}

const q3map2::Mode& modeOf(const Words& arguments) {
    const std::string name = modeNamedIn(arguments);
    const auto found = std::ranges::find(q3map2::modes(), name, &q3map2::Mode::name);
    if (found == q3map2::modes().end())
        throw UsageError(fmt::format("q3map2's mode {} is not supported; the modes are {}", name, modeNames(", ")));
    return *found;
}

const Option* findOption(const std::string& word, std::span<const Option> options) {
    const auto found = std::ranges::find_if(options, [&](const Option& option) { return isAmong(word, option.names); });
    return found == options.end() ? nullptr : &*found;
}

/// The values at the start of `rest` that `option` takes.
std::span<const std::string> valuesOf(const std::string& name, const Option& option,
                                      std::span<const std::string> rest) {
    std::size_t count = 0;
    for (const char kind : option.values) {
        const bool present = count < rest.size() && !looksLikeOption(rest[count]);
        const bool isNumber = present && parseNumber(rest[count]);
        // The last word is the file, even if its name is a number.
        if (kind == 'o' && (!isNumber || count + 1 == rest.size()))
            break;
        if (kind == 't' ? !present : !isNumber)
            throw UsageError(fmt::format("{} needs a {}{}", name, kind == 't' ? "value" : "number",
                                         count < rest.size() ? fmt::format(", not \"{}\"", rest[count]) : ""));
        ++count;
    }
    return rest.first(count);
}

const GameProfile& gameNamedIn(const Words& arguments, Words& warnings) {
    const std::span<const GameProfile> games = gameProfiles();
    std::string name(games.front().name);
    for (std::size_t i = 0; i + 1 < arguments.size(); ++i)
        if (equalsIgnoringCase(arguments[i], "-game"))
            name = lowerCase(arguments[i + 1]);
    const auto found = std::ranges::find(games, name, &GameProfile::name);
    if (found != games.end())
        return *found;
    warnings.push_back(fmt::format("-game {} is not supported; using {}", name, games.front().name));
    return games.front();
}

/// Applies the options, and returns the words that are neither options nor their values.
Words applyOptions(std::span<const std::string> rest, std::string_view mode, Settings& settings,
                   Invocation& invocation) {
    const std::vector<q3map2::ModeOptions> all = optionsOf(settings);
    const auto ofMode = std::ranges::find(all, mode, &q3map2::ModeOptions::heading);
    Words& warnings = invocation.warnings;
    Words& recorded = invocation.stageWords = {std::string(mode)};
    Words others;
    while (!rest.empty()) {
        const std::string& word = rest.front();
        rest = rest.subspan(1);
        const Option* common = findOption(word, all.front().options);
        if (const Option* option =
                common != nullptr || ofMode == all.end() ? common : findOption(word, ofMode->options)) {
            const std::span<const std::string> values = valuesOf(word, *option, rest);
            if (common == nullptr)
                recorded.insert(recorded.end(), &word, &word + 1 + values.size());
            rest = rest.subspan(values.size());
            if (option->apply != nullptr)
                option->apply({word, values, warnings});
            if (option->unsupported)
                warnings.push_back(word + " is not supported, so the result differs from q3map2's");
        } else if (!looksLikeOption(word)) {
            if (!word.empty())
                others.push_back(word);
        } else if (!equalsIgnoringCase(word, mode)) {
            warnings.push_back(fmt::format("{} is not an option of {}, and is ignored", word, mode));
        }
    }
    LightOptions& light = settings.light.light;
    // q3map2 stores an open luxel as 255, not as the 64 that the engine shows as white.
    if (light.debug == DebugLight::Occlusion)
        light.tone.brightness *= 255.0F / 64;
    if (light.deluxe != Deluxe::Off)
        light.deluxe = settings.tangentDeluxe ? Deluxe::TangentSpace : Deluxe::WorldSpace;
    return others;
}

/// Leaves the file alone in `words`: the last that is named like one, or else the last.
void keepOneFile(Words& words, Words& warnings) {
    const auto named = std::find_if(words.rbegin(), words.rend(), [](const std::string& word) {
        return hasExtension(pathFromText(word), ".map") || hasExtension(pathFromText(word), ".bsp");
    });
    const std::string file = named == words.rend() ? words.back() : *named;
    for (const std::string& word : words)
        if (word != file)
            warnings.push_back(fmt::format("\"{}\" belongs to no known option, and is ignored", word));
    words = {file};
}

/// Takes them out of `words`, all but the last, which is the file even if its name is a number.
std::vector<double> takeNumbers(Words& words, Words& recorded) {
    std::vector<double> numbers;
    for (; words.size() > 1 && parseNumber(words.front()); words.erase(words.begin()))
        numbers.push_back(*parseNumber(recorded.emplace_back(words.front())));
    return numbers;
}

/// The names of the options that do something, wrapped for a terminal.
std::string optionList(std::string_view heading, std::span<const Option> options) {
    constexpr std::size_t kColumns = 100;
    std::string text = fmt::format("\n{}\n", heading);
    std::string line = " ";
    for (const Option& option : options) {
        if (option.apply == nullptr)
            continue;
        const std::string usage = " " + usageOf(option.names.substr(0, option.names.find(' ')), option);
        if (line.size() + usage.size() > kColumns)
            text += std::exchange(line, " ") + '\n';
        line += usage;
    }
    return text + line + '\n';
}

std::string helpText() {
    std::string text = "Usage: q3kiln [options] MODE [options] FILE\n\n"
                       "Takes q3map2's command lines, with q3map2's defaults. For the native commands, see --help.\n"
                       "\nModes\n  " +
                       modeNames(" ") + "\n\nGames, for -game NAME\n ";
    for (const GameProfile& game : gameProfiles())
        text += fmt::format(" {}", game.name);
    text += '\n';
    Settings settings(gameProfiles().front());
    for (const q3map2::ModeOptions& mode : optionsOf(settings))
        text += optionList(mode.heading, mode.options);
    return text + "\nq3map2's other options are accepted, with a warning if they would have changed the result.\n";
}

} // namespace

bool isQ3map2Form(const Words& arguments) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string& word = arguments[i];
        if (!word.starts_with("--"))
            return word.starts_with('-') ? word != "-h" && word != "-o" : hasExtension(pathFromText(word), ".map");
        Settings unused(gameProfiles().front());
        const std::vector<Option> common = optionsOf(unused).front().options;
        if (const Option* shared = findOption(word, common))
            i += shared->values.size();
    }
    return false;
}

Invocation parseQ3map2Form(const Words& arguments) {
    if (std::ranges::any_of(arguments, [](const std::string& word) { return isAmong(word, "-help -h --help"); }))
        return {.help = helpText()};

    Invocation invocation;
    const q3map2::Mode& mode = modeOf(arguments);
    Settings settings(gameNamedIn(arguments, invocation.warnings));
    Words files = applyOptions(arguments, mode.name, settings, invocation);
    if (files.empty())
        throw UsageError(fmt::format("{} needs a file at the end of the line; see q3kiln -help", mode.name));
    const std::vector<double> numbers =
        mode.takesNumbers ? takeNumbers(files, invocation.stageWords) : std::vector<double>{};
    if (!mode.takesManyFiles)
        keepOneFile(files, invocation.warnings);

    invocation.common = settings.common;
    for (Path& folder : gameFolders(settings.paths, pathFromText(files.front()), invocation.warnings))
        invocation.common.assets.folders.push_back(std::move(folder));
    for (const std::string& file : files)
        invocation.requests.push_back(mode.requestOf({pathFromText(file), numbers}, settings));
    return invocation;
}

} // namespace q3kiln
