#include "apps/cli/q3map2/q3map2_form.h"

#include "apps/cli/q3map2/options.h"
#include "apps/input/level_input.h"
#include "apps/job/usage_error.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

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
    while (!names.empty()) {
        const std::string_view name = names.substr(0, names.find(' '));
        if (equalsIgnoringCase(word, name))
            return true;
        names.remove_prefix(std::min(names.size(), name.size() + 1));
    }
    return false;
}

bool looksLikeOption(const std::string& word) {
    return word.starts_with('-') && !parseNumber(word);
}

std::string modeOf(const Words& arguments) {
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

std::span<const Option> optionsOf(const std::string& mode) {
    if (mode == "-bsp")
        return q3map2::bspOptions();
    if (mode == "-vis")
        return q3map2::visOptions();
    if (mode == "-light")
        return q3map2::lightOptions();
    if (isAmong(mode, "-info -export -import -fixaas"))
        return {};
    throw UsageError(fmt::format("q3map2's mode {} is not supported; the modes are -bsp, -vis, -light, -info, -export, "
                                 "-import and -fixaas",
                                 mode));
}

const Option* findOption(const std::string& word, std::span<const Option> modeOptions) {
    for (const std::span<const Option> table : {q3map2::commonOptions(), modeOptions})
        for (const Option& option : table)
            if (isAmong(word, option.names))
                return &option;
    return nullptr;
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

const q3map2::GameProfile& gameOf(const Words& arguments, Words& warnings) {
    const std::span<const q3map2::GameProfile> games = q3map2::gameProfiles();
    std::string name(games.front().name);
    for (std::size_t i = 0; i + 1 < arguments.size(); ++i)
        if (equalsIgnoringCase(arguments[i], "-game"))
            name = lowerCase(arguments[i + 1]);
    const auto found = std::ranges::find(games, name, &q3map2::GameProfile::name);
    if (found != games.end())
        return *found;
    warnings.push_back(fmt::format("-game {} is not supported; using {}", name, games.front().name));
    return games.front();
}

Settings defaultsFor(const q3map2::GameProfile& game) {
    Settings settings;
    applyDefaults(game, settings.compile, settings.light);
    settings.storage.scriptedStyles = true;
    settings.tangentDeluxe = game.deluxe == Deluxe::TangentSpace;
    settings.paths.baseFolder = game.baseFolder;
    settings.paths.homeFolder = game.homeFolder;
    settings.common.assets.scriptFolder = game.scriptFolder;
#ifndef _WIN32
    if (const char* home = std::getenv("HOME"))
        settings.paths.home = home;
#endif
    return settings;
}

/// Applies the options, and returns the words that are neither options nor their values.
Words applyOptions(std::span<const std::string> rest, const std::string& mode, Settings& settings, Words& warnings) {
    const std::span<const Option> modeOptions = optionsOf(mode);
    Words others;
    while (!rest.empty()) {
        const std::string& word = rest.front();
        rest = rest.subspan(1);
        if (const Option* option = findOption(word, modeOptions)) {
            const std::span<const std::string> values = valuesOf(word, *option, rest);
            rest = rest.subspan(values.size());
            if (option->apply != nullptr)
                option->apply(settings, {word, values, warnings});
            if (option->unsupported)
                warnings.push_back(word + " is not supported, so the result differs from q3map2's");
        } else if (!looksLikeOption(word)) {
            if (!word.empty())
                others.push_back(word);
        } else if (!equalsIgnoringCase(word, mode)) {
            warnings.push_back(fmt::format("{} is not an option of {}, and is ignored", word, mode));
        }
    }
    if (settings.light.debug == DebugLight::Occlusion) {
        settings.light.dirt.emplace();
        // q3map2 stores an open luxel as 255, not as the 64 that the engine shows as white.
        settings.light.tone.brightness *= 255.0F / 64;
    }
    if (settings.light.dirt)
        settings.light.dirt = settings.dirt;
    if (settings.light.deluxe != Deluxe::Off)
        settings.light.deluxe = settings.tangentDeluxe ? Deluxe::TangentSpace : Deluxe::WorldSpace;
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

Path withExtension(Path file, const char* extension) {
    return hasExtension(file, extension) ? file : file.replace_extension(extension);
}

Request requestFor(const std::string& mode, const Path& file, const Settings& settings) {
    // Radiant saves a region of a map as a .reg file.
    if (mode == "-bsp")
        return BspRequest{.map = hasExtension(file, ".reg") ||
                                         (settings.compile.onlyEntities && hasExtension(file, ".ent"))
                                     ? file
                                     : withExtension(file, ".map"),
                          .compile = settings.compile};
    const Path bsp = namesPack(file) ? file : withExtension(file, ".bsp");
    if (mode == "-vis")
        return VisRequest{.bsp = bsp, .vis = settings.vis, .removePortalFile = !settings.savePortalFile};
    if (mode == "-light")
        return LightRequest{.bsp = bsp, .light = settings.light, .storage = settings.storage, .force = settings.force};
    if (mode == "-export" || mode == "-import")
        return LightmapsRequest{.bsp = bsp, .importing = mode == "-import"};
    if (mode == "-fixaas")
        return FixAasRequest{.bsp = bsp};
    return InfoRequest{.bsp = bsp};
}

/// The names of the options that do something, wrapped for a terminal.
std::string optionList(const char* heading, std::span<const Option> options) {
    constexpr std::size_t kColumns = 100;
    std::string text = fmt::format("\n{}\n", heading);
    std::string line = " ";
    for (const Option& option : options) {
        if (option.apply == nullptr)
            continue;
        std::string usage = " " + std::string(option.names.substr(0, option.names.find(' ')));
        for (const char kind : option.values)
            usage += kind == 't' ? " NAME" : " N";
        if (line.size() + usage.size() > kColumns)
            text += std::exchange(line, " ") + '\n';
        line += usage;
    }
    return text + line + '\n';
}

std::string helpText() {
    std::string text = "Usage: q3kiln [options] -bsp|-vis|-light|-info|-export|-import|-fixaas [options] FILE\n\n"
                       "Takes q3map2's command lines, with q3map2's defaults. For the native commands, see --help.\n"
                       "\nGames, for -game NAME\n ";
    for (const q3map2::GameProfile& game : q3map2::gameProfiles())
        text += fmt::format(" {}", game.name);
    return text + '\n' + optionList("Any mode", q3map2::commonOptions()) + optionList("-bsp", q3map2::bspOptions()) +
           optionList("-vis", q3map2::visOptions()) + optionList("-light", q3map2::lightOptions()) +
           "\nq3map2's other options are accepted, with a warning if they would have changed the result.\n";
}

} // namespace

bool isQ3map2Form(const Words& arguments) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string& word = arguments[i];
        if (!word.starts_with("--"))
            return word.starts_with('-') ? word != "-h" && word != "-o" : hasExtension(pathFromText(word), ".map");
        if (const Option* shared = findOption(word, {}))
            i += shared->values.size();
    }
    return false;
}

Invocation parseQ3map2Form(const Words& arguments) {
    if (std::ranges::any_of(arguments, [](const std::string& word) { return isAmong(word, "-help -h --help"); }))
        return {.help = helpText()};

    Invocation invocation;
    const std::string mode = modeOf(arguments);
    const q3map2::GameProfile& game = gameOf(arguments, invocation.warnings);
    if (mode == "-bsp" && game.ownSurfaceParms)
        invocation.warnings.push_back(fmt::format("-game {}: only the surfaceparms that Quake 3 has too are known, so "
                                                  "materials and special clips will be missing",
                                                  game.name));
    Settings settings = defaultsFor(game);
    Words files = applyOptions(arguments, mode, settings, invocation.warnings);
    if (files.empty())
        throw UsageError(fmt::format("{} needs a file at the end of the line; see q3kiln -help", mode));
    if (mode != "-info")
        keepOneFile(files, invocation.warnings);

    invocation.common = settings.common;
    for (Path& folder : gameFolders(settings.paths, pathFromText(files.front()), invocation.warnings))
        invocation.common.assets.folders.push_back(std::move(folder));
    for (const std::string& file : files)
        invocation.requests.push_back(requestFor(mode, pathFromText(file), settings));
    return invocation;
}

} // namespace q3kiln
