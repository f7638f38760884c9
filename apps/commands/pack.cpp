#include "apps/commands/commands.h"

#include "apps/commands/stages.h"
#include "apps/input/job_assets.h"
#include "apps/job/usage_error.h"
#include "apps/output/light_files.h"
#include "apps/output/output_paths.h"
#include "bsp/assets/file_system.h"
#include "bsp/assets/write_pack.h"
#include "bsp/games/games.h"
#include "bsp/tools/needed_files.h"
#include "core/text.h"
#include "core/words.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

/// What engines and games read beside a BSP, under its name.
constexpr const char* kEndings[] = {
    ".aas",     ".mapinfo", ".waypoints", ".waypoints.cache", ".waypoints.hardwired", ".rtlights", ".script",
    ".objdata", ".nav",     ".cfg"};

/// The BSP, and what lies with it wherever it was built.
void addOwnFiles(const LevelInput& input, const Assets& assets, Files& files) {
    const auto add = [&](const std::string& path, const fs::path& file) {
        if (fs::is_regular_file(file))
            files[path] = readFile(file);
    };
    const std::string stem = "maps/" + input.name;
    add(stem + ".bsp", input.file);
    for (const char* ending : kEndings)
        add(stem + ending, input.file.parent_path() / pathFromText(input.name + ending));
    std::error_code failed;
    for (fs::directory_iterator it(lightFolderOf(input.file), failed), end; !failed && it != end; it.increment(failed))
        if (const std::string name = pathText(it->path().filename());
            matchesPattern(name, "lm_????.*") || matchesPattern(name, "s*_????.tga"))
            add(fmt::format("{}/{}", stem, name), it->path());
    const std::string& scripts = assets.options().scriptFolder;
    const fs::path ours = lightScriptOf(input.file, assets.options());
    add(scripts + '/' + pathText(ours.filename()), ours);
    if (std::optional<AssetFile> theirs = assets.read(fmt::format("{}/q3map2_{}.shader", scripts, input.name)))
        files[theirs->path] = std::move(theirs->bytes);
}

std::vector<std::string> stockPacksOf(const GameProfile& game) {
    std::vector<std::string> patterns;
    for (std::string_view rest = game.stockPacks; !rest.empty();)
        patterns.emplace_back(takeWord(rest));
    return patterns;
}

void checkNothingIsLost(const fs::path& old, const Files& files) {
    for (const std::string& name : filesInPack(old))
        if (!files.contains(name))
            throw Error(fmt::format("this pack holds {}, which the new one would lack; name another with -o, or add "
                                    "--force to replace it",
                                    name),
                        {pathText(old)});
}

} // namespace

void runCommand(const PackRequest& request, Job& job) {
    beginCommand(job, "pack", request.bsp);
    if (namesPack(request.bsp))
        throw UsageError("name a .bsp file, outside any pk3");
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    const fs::path whole = outputPath(request.output, {}, input.name, {".pk3", ".dpk"});
    // An earlier pack must not stand in for files that have changed or gone.
    job.assets.forbidden.push_back(pathText(whole.filename()));
    const Assets assets = openAssets(input, OldLight::Ignored, job);
    describe(input.level, input.name, job);
    endStage(job, "read");

    NeededFiles needed =
        neededFiles(input.level, input.name, assets,
                    request.stockPacks.empty() ? stockPacksOf(gameOf(assets.options())) : request.stockPacks);
    addOwnFiles(input, assets, needed.files);
    for (const std::string& name : needed.missing)
        job.diagnostics.warn(
            fmt::format("the level needs {}, which no asset folder has, so it is not in the pack", name));
    job.report.counts.push_back({"packedFiles", "files packed", needed.files.size()});
    const bool failed = !needed.missing.empty() && !request.incomplete.empty();
    if (!request.force && fs::exists(whole))
        checkNothingIsLost(whole, needed.files);
    Outputs outputs;
    outputs.add("pack", {failed ? request.incomplete : whole, encodePack(needed.files)});
    if (!failed && !request.incomplete.empty())
        outputs.removeStale(request.incomplete);
    outputs.write(job);
    endStage(job, "write");
}

} // namespace q3kiln
