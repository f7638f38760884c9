#include "apps/trenchbroom/setup.h"

#include "apps/output/outputs.h"
#include "apps/trenchbroom/game_configuration.h"
#include "bsp/project/folders.h"
#include "bsp/project/map_traits.h"
#include "core/platform/desktop.h"
#include "core/platform/process.h"

#include <fmt/core.h>

#include <set>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

/// Where TrenchBroom keeps the user's files, unless it runs with --portable.
fs::path usualDataFolder() {
    fs::path folder = dataFolderOf("TrenchBroom");
    if (folder.empty())
        throw Error("your home folder is not known; name TrenchBroom's data folder with --data-dir");
    return folder;
}

bool holds(const fs::path& file, const std::string& bytes) {
    return fs::is_regular_file(file) && fs::file_size(file) == bytes.size() && readFile(file) == bytes;
}

/// The `name` in a game's GameConfig.cfg, which comes before that of anything in it. Empty if there is none.
std::string configuredName(const fs::path& folder) {
    const std::string config = startOfFile(folder / "GameConfig.cfg", 4096);
    const std::size_t start = config.find('"', config.find(':', config.find("name")));
    return start == std::string::npos ? "" : config.substr(start + 1, config.find('"', start + 1) - start - 1);
}

/// A game's profiles lie in a folder of the user's that is named like the one of its configuration, which for these
/// games is inside the editor itself.
fs::path folderOfGame(const std::string& name, const fs::path& games) {
    std::set<fs::path> folders;
    std::error_code failed;
    for (fs::directory_iterator entry(games, failed); !failed && entry != end(entry); entry.increment(failed))
        if (fs::is_regular_file(entry->path() / "GameConfig.cfg"))
            folders.insert(entry->path());
    for (const char* builtIn :
         {"Daikatana", "DDayNormandy", "DigitalPaintball2", "Generic", "Halflife", "Heretic2", "Hexen2", "Kingpin",
          "Neverball", "Quake", "Quake2", "Quake3", "Quetoo", "SoF", "Wrath"})
        folders.insert(games / builtIn);
    std::string known;
    for (const fs::path& folder : folders) {
        const std::string leaf = pathText(folder.filename());
        if (plainName(leaf) == plainName(name) || configuredName(folder) == name)
            return folder;
        known += (known.empty() ? "" : ", ") + leaf;
    }
    throw Error(fmt::format("TrenchBroom has no game \"{}\"; it has {}", name, known), {pathText(games)});
}

void addProfiles(const fs::path& folder, const fs::path& program, Job& job) {
    constexpr std::size_t kMaxProfilesBytes = std::size_t{1} << 24;
    // A file that is a link stays one.
    const fs::path file = fs::weakly_canonical(folder / "CompilationProfiles.cfg");
    const std::optional<std::string> merged = withOurProfiles(
        fs::exists(file) ? std::optional(OutputFile{file, readFile(file, kMaxProfilesBytes)}) : std::nullopt, program);
    if (!merged) {
        job.diagnostics.note("this game has q3kiln's profiles already; to renew one, remove it and run this again",
                             {pathText(file)});
        return;
    }
    writeOne("config", {file, *merged}, job);
    job.diagnostics.note("next, start TrenchBroom and use Run > Compile Map; if it is open now, close it and run this "
                         "again, since it may write its old profiles over these");
}

} // namespace

void setUpTrenchBroom(const SetupRequest& request, Job& job) {
    const fs::path program = request.program.empty() ? runningProgram() : fs::absolute(request.program);
    if (!fs::is_regular_file(program))
        throw Error("there is no such program for the compile profiles to run", {pathText(program)});
    const fs::path data = request.dataFolder.empty() ? usualDataFolder() : request.dataFolder;
    const fs::path folder = data / "games" / "q3kiln";
    job.report.input = pathText(data);
    if (!request.game.empty())
        return addProfiles(folderOfGame(request.game, data / "games"), program, job);

    Outputs outputs;
    int added = 0;
    int kept = 0;
    for (OutputFile& file : trenchBroomFiles(program)) {
        file.path = (folder / file.path).make_preferred();
        // A link that leads nowhere is still the user's.
        if (!fs::exists(fs::symlink_status(file.path))) {
            const char* kind = file.path.extension() == ".png" ? "resource" : "config";
            outputs.add(kind, std::move(file));
            ++added;
            continue;
        }
        ++kept;
        if (!holds(file.path, file.bytes))
            job.diagnostics.note("kept your file, which differs from q3kiln's; to get that one, move yours away and "
                                 "run this again",
                                 {pathText(file.path)});
    }
    outputs.write(job);
    job.diagnostics.note(fmt::format("files added: {}; already there: {}", added, kept), {pathText(folder)});
    job.diagnostics.note("next, restart TrenchBroom; in Preferences > Games, set q3kiln's game path to the folder that "
                         "holds your textures folder; then save a q3kiln map and use Run > Compile Map");
}

} // namespace q3kiln
