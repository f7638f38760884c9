#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/diagnostics.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace q3kiln {

struct LevelInput {
    Level level;
    std::string name;           ///< without folder or extension
    std::filesystem::path file; ///< on disk: the BSP, or the pk3 that holds it
    bool packed = false;
    PagePlace pagePlace = PagePlace::Bsp;
    std::vector<std::filesystem::path> assetFolders; ///< those that its place implies
};

/// Reads a BSP file, pack.pk3:maps/name.bsp, or the only map of a pk3. Throws Error.
LevelInput readLevel(const std::filesystem::path& argument, Diagnostics& diagnostics);

enum class OldLight { Loaded, Ignored };

/// Gives surfaces whose shaders were generated for their light the original shaders and, if asked, their lightmaps.
/// The level may then have pages that its format cannot hold.
void restoreGeneratedShaders(LevelInput& input, const Assets& assets, OldLight light, Diagnostics& diagnostics);

/// The bytes of a file, or of one in a pk3. Throws Error.
std::string readInput(const std::filesystem::path& argument, std::size_t maxBytes);
/// Without folder, pack or extension.
std::string nameOfInput(const std::filesystem::path& argument);

/// Whether readLevel takes `argument` for a pk3 or a file inside one.
bool namesPack(const std::filesystem::path& argument);

/// The file that readLevel opens for `argument`: itself, or the pk3 that it names.
std::filesystem::path fileOnDisk(const std::filesystem::path& argument);

/// `extension` has its dot. Case is ignored.
bool hasExtension(const std::filesystem::path& file, std::string_view extension);

} // namespace q3kiln
