#include "apps/cli/native/native_form.h"

#include "apps/cli/native/completion.h"
#include "apps/cli/native/reference_page.h"
#include "apps/cli/native/setting_flags.h"
#include "apps/settings/command_settings.h"
#include "apps/trenchbroom/fgd.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

enum class Reference { Markdown, Fgd };

Flag input(const char* name, const char* valueName, Path& member, const char* help) {
    return argumentFor(name, pathField(valueName, member), help, true);
}

Flag mapInput(Path& member) {
    return input("MAP", "MAP", member, "The .map file");
}

Flag bspInput(Path& member) {
    return input("BSP", "BSP", member, "A .bsp file, pack.pk3:maps/name.bsp, or a pk3 with one map");
}

Flag output(const char* valueName, Path& member, const char* help, bool required = false) {
    return argumentFor("-o,--output", pathField(valueName, member), help, required);
}

/// For each command that has more flags than fit a screen, those that most people need.
std::vector<std::string> usualFlagsOf(std::string_view command) {
    const std::vector<std::string> building{"--output", "--assets", "--quality",   "--samplesize", "--bounces",
                                            "--dirt",   "--engine", "--collision", "--glb",        "--preview"};
    std::map<std::string_view, std::vector<std::string>> usual{
        {"build", building},
        {"watch", building},
        {"bsp", {"--output", "--assets", "--samplesize", "--dialect", "--leak-test"}},
        {"light", {"--output", "--assets", "--quality", "--samplesize", "--bounces", "--dirt", "--brightness"}},
        {"export", {"--output", "--assets", "--engine", "--collision", "--preview", "--range", "--scale"}},
        {"view", {"--assets", "--quality", "--samplesize", "--bounces", "--dirt", "--port", "--no-open"}},
        {"info", {"--assets", "--report", "--time", "--top", "--json"}},
    };
    return usual[command];
}

CommandSyntax command(const char* name, const char* summary, const std::vector<Flag>& files,
                      std::vector<SettingGroup> settings = {{"Options"}}) {
    CommandSyntax syntax{.name = name, .summary = summary, .usualFlags = usualFlagsOf(name)};
    for (SettingGroup& group : settings)
        syntax.groups.push_back(flagsOf(std::move(group)));
    std::vector<Flag>& own = syntax.groups.front().flags;
    own.insert(own.begin(), files.begin(), files.end());
    return syntax;
}

std::vector<Flag> filesOf(BuildRequest& request) {
    return {mapInput(request.map), output("DIR", request.output, "Where to write [beside MAP]")};
}

CommandSyntax syntaxOf(BuildRequest& request) {
    return command("build", "Compile, light and export a map", filesOf(request), settingsOf(request));
}

CommandSyntax syntaxOf(WatchRequest& request) {
    return command("watch", "Build a map, and again at each save; an edit of lights takes a moment",
                   filesOf(request.build), settingsOf(request));
}

CommandSyntax syntaxOf(BspRequest& request) {
    return command("bsp", "Compile a map to an unlit BSP",
                   {mapInput(request.map), output("OUT.bsp", request.output, "Where to write [beside MAP]")},
                   settingsOf(request));
}

CommandSyntax syntaxOf(VisRequest& request) {
    return command("vis", "Work out which parts of a BSP can see which",
                   {bspInput(request.bsp), output("OUT.bsp", request.output, "Where to write [in place]")},
                   settingsOf(request));
}

CommandSyntax syntaxOf(LightRequest& request) {
    return command("light", "Bake a BSP's lightmaps, vertex light and lightgrid",
                   {bspInput(request.bsp), output("OUT.bsp", request.output, "Where to write [in place]")},
                   settingsOf(request));
}

CommandSyntax syntaxOf(ExportRequest& request) {
    return command("export", "Write a BSP as glTF with UDIM lightmaps",
                   {bspInput(request.bsp), output("OUT.gltf|OUT.glb", request.output, "Where to write [beside BSP]")},
                   settingsOf(request));
}

CommandSyntax syntaxOf(RenderRequest& request) {
    return command("render", "Trace a picture of a lit BSP",
                   {bspInput(request.bsp), output("OUT.png", request.output, "Where to write; required", true)},
                   settingsOf(request));
}

CommandSyntax syntaxOf(ViewRequest& request) {
    return command("view", "Show a BSP or a map in the browser, and again whenever it changes",
                   {input("INPUT", "BSP|MAP", request.input, "A BSP, or a .map to build in memory")},
                   settingsOf(request));
}

CommandSyntax syntaxOf(InfoRequest& request) {
    return command("info", "Count what a BSP holds, and find what each surface costs", {bspInput(request.bsp)},
                   settingsOf(request));
}

CommandSyntax syntaxOf(LightmapsRequest& request) {
    return command("lightmaps", "Save a BSP's lightmap pages as images, or put them back", {bspInput(request.bsp)},
                   settingsOf(request));
}

CommandSyntax syntaxOf(FixAasRequest& request) {
    return command("fix-aas", "Put a BSP's checksum into the bot file beside it",
                   {input("BSP", "BSP", request.bsp, "A .bsp file")}, settingsOf(request));
}

CommandSyntax syntaxOf(MinimapRequest& request) {
    return command(
        "minimap", "Draw a BSP from above, for a game's radar",
        {bspInput(request.bsp), output("OUT.tga|OUT.png", request.output, "Where to write [NAME_mini.tga beside BSP]")},
        settingsOf(request));
}

CommandSyntax syntaxOf(DecompileRequest& request) {
    return command(
        "decompile", "Turn a BSP back into a map, to edit and bake again",
        {bspInput(request.bsp), output("OUT.map", request.output, "Where to write [NAME_decompiled.map beside BSP]")},
        settingsOf(request));
}

CommandSyntax syntaxOf(PackRequest& request) {
    return command("pack", "Put a BSP and all that it needs into a pk3",
                   {input("BSP", "BSP", request.bsp, "A .bsp file"),
                    output("OUT.pk3", request.output, "Where to write [NAME.pk3 here]")},
                   settingsOf(request));
}

/// For a request that only q3map2's form makes.
CommandSyntax syntaxOf(const auto& /*request*/) {
    return {};
}

CommandSyntax syntaxOf(SetupRequest& request) {
    const auto editor = [](const FlagValues& values) {
        if (!equalsIgnoringCase(values[0], "trenchbroom"))
            throw UsageError(fmt::format("needs trenchbroom, not \"{}\"", values[0]));
    };
    return command("setup", "Install a game configuration and compile profiles into TrenchBroom",
                   {{"EDITOR", {"trenchbroom"}, "trenchbroom", editor, true}}, settingsOf(request));
}

CommandSyntax syntaxOf(InitRequest& request) {
    return command("init", "Write a project file, q3kiln.toml, from what a project's maps show",
                   {argumentFor("PLACE", pathField("MAP|DIR", request.place),
                                "A map, or the project's folder [the current one]", false)},
                   settingsOf(request));
}

CommandSyntax syntaxOf(Shell& shell) {
    const Field name = field::choice(shell, {{"bash", Shell::Bash}, {"zsh", Shell::Zsh}, {"fish", Shell::Fish}});
    return command("completion", "Print the script that makes a shell complete q3kiln's words",
                   {argumentFor("SHELL", name, "bash, zsh or fish", true)});
}

CommandSyntax syntaxOf(Reference& reference) {
    const Field form = field::choice(reference, {{"markdown", Reference::Markdown}, {"fgd", Reference::Fgd}});
    return command("reference", "Print every flag and key as Markdown, or the entities as an FGD",
                   {argumentFor("FORM", form, "markdown or fgd", true)});
}

Invocation parseOver(const std::function<void(Request&)>& setDefaults, const std::vector<std::string>& arguments) {
    Invocation invocation;
    std::vector<Request> candidates{BuildRequest{},     WatchRequest{},     BspRequest{},    VisRequest{},
                                    LightRequest{},     ExportRequest{},    RenderRequest{}, ViewRequest{},
                                    InfoRequest{},      LightmapsRequest{}, FixAasRequest{}, MinimapRequest{},
                                    DecompileRequest{}, PackRequest{},      SetupRequest{},  InitRequest{}};
    std::ranges::for_each(candidates, setDefaults);
    ProgramSyntax syntax{.summary = "Compiles TrenchBroom maps to lit Quake 3 BSPs, and exports BSPs as glTF.",
                         .footer =
                             "To begin: q3kiln view level.map, or q3kiln build level.map -o out\n"
                             "q3kiln COMMAND --help lists a command's usual flags, and --help-all lists every one.\n"
                             "q3map2's command lines work too; q3kiln -help lists their options.",
                         .common = flagsOf(commonSettings(invocation.common))};
    for (Request& candidate : candidates)
        syntax.commands.push_back(std::visit([](auto& request) { return syntaxOf(request); }, candidate));
    Shell shell = Shell::Bash;
    Reference reference = Reference::Markdown;
    syntax.commands.insert(syntax.commands.end(), {syntaxOf(shell), syntaxOf(reference)});

    const ParsedFlags parsed = parseFlags(syntax, arguments);
    invocation.help = parsed.help;
    if (parsed.command == "completion")
        invocation.help = completionScript(syntax, shell);
    if (parsed.command == "reference")
        invocation.help = reference == Reference::Fgd ? fgdText() : referencePage(syntax);
    for (std::size_t i = 0; i < candidates.size(); ++i)
        if (syntax.commands[i].name == parsed.command)
            invocation.requests.push_back(std::move(candidates[i]));
    return invocation;
}

} // namespace

Invocation parseNativeForm(const std::vector<std::string>& arguments) {
    Invocation invocation = parseOver([](Request&) {}, arguments);
    invocation.requestOver = [arguments](const std::function<void(Request&)>& setDefaults) {
        return parseOver(setDefaults, arguments).requests.front();
    };
    return invocation;
}

} // namespace q3kiln
