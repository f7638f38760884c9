#include "apps/output/output_paths.h"

#include "apps/job/usage_error.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

} // namespace

Path outputPath(const Path& requested, const Path& defaultFolder, const std::string& name,
                const std::vector<std::string>& extensions) {
    const Path file = pathFromText(name + extensions.front());
    if (requested.empty())
        return defaultFolder / file;
    if (!requested.has_filename() || std::filesystem::is_directory(requested))
        return requested / file;
    if (std::ranges::none_of(extensions, [&](const std::string& wanted) { return hasExtension(requested, wanted); }))
        throw UsageError(fmt::format("the output \"{}\" must end in {}{}", pathText(requested), extensions.front(),
                                     extensions.size() > 1 ? " or " + extensions.back() : ""));
    return requested;
}

Path rewrittenPath(const LevelInput& input, const Path& requested) {
    if (input.packed && requested.empty())
        throw UsageError("a BSP inside a pk3 cannot be changed in place; name the output with -o");
    return requested.empty() ? input.file : outputPath(requested, {}, input.name, {".bsp"});
}

SideFiles sideFilesOf(const Path& bsp, SideFiles named) {
    for (const auto& [file, extension] :
         {std::pair{&named.portals, ".prt"}, {&named.leak, ".lin"}, {&named.surfaces, ".srf"}, {&named.map, ".map"}})
        if (file->empty())
            *file = Path(bsp).replace_extension(extension);
    return named;
}

void removeIfPresent(const Path& file) {
    if (std::filesystem::is_regular_file(file))
        std::filesystem::remove(file);
}

} // namespace q3kiln
