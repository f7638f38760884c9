#include "apps/trenchbroom/setup.h"

#include "apps/output/outputs.h"
#include "apps/trenchbroom/game_configuration.h"

#include <fmt/core.h>

#include <cstdlib>

#if defined(_WIN32)
#define NOMINMAX
#include <windows.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

fs::path runningProgram() {
#if defined(_WIN32)
    std::wstring path(32768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return path;
#elif defined(__APPLE__)
    std::uint32_t size = 0;
    _NSGetExecutablePath(nullptr, &size);
    std::string path(size, '\0');
    _NSGetExecutablePath(path.data(), &size);
    return fs::canonical(path.c_str());
#else
    return fs::read_symlink("/proc/self/exe");
#endif
}

/// Where TrenchBroom keeps the user's files, unless it runs with --portable.
fs::path usualDataFolder() {
#if defined(_WIN32)
    const wchar_t* parent = _wgetenv(L"APPDATA");
    const char* folder = "TrenchBroom";
#elif defined(__APPLE__)
    const char* parent = std::getenv("HOME");
    const char* folder = "Library/Application Support/TrenchBroom";
#else
    const char* parent = std::getenv("HOME");
    const char* folder = ".TrenchBroom";
#endif
    if (parent == nullptr || *parent == 0)
        throw Error("your home folder is not known; name TrenchBroom's data folder with --data-dir");
    return fs::path(parent) / folder;
}

bool holds(const fs::path& file, const std::string& bytes) {
    return fs::is_regular_file(file) && fs::file_size(file) == bytes.size() && readFile(file) == bytes;
}

} // namespace

void setUpTrenchBroom(const SetupRequest& request, Job& job) {
    const fs::path program = request.program.empty() ? runningProgram() : fs::absolute(request.program);
    if (!fs::is_regular_file(program))
        throw Error("there is no such program for the compile profiles to run", {pathText(program)});
    const fs::path data = request.dataFolder.empty() ? usualDataFolder() : request.dataFolder;
    const fs::path folder = data / "games" / "q3kiln";
    job.report.input = pathText(data);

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
