#pragma once

#include "bsp/project/project.h"

namespace q3kiln {

constexpr std::string_view kProjectFileName = "q3kiln.toml";
constexpr int kProjectFileVersion = 1;

// What parseProjectFile refuses. docs/formats.md lists the same numbers.
constexpr std::size_t kMaxProjectFileBytes = std::size_t{1} << 16;
/// Each dot of a key is a level that the parser recurses into.
constexpr int kMaxProjectFileDots = 2048;

/// A project file as it is written.
struct ProjectFile {
    std::optional<Dialect> dialect;
    std::optional<double> unitsPerMetre;
    std::vector<std::pair<std::string, int>> textureFolders; ///< from the file's folder, each with its line
    std::vector<DefaultFlag> flags;
    std::vector<LightClass> lightClasses;
    std::map<std::string, std::string> scenes;
};

/// The name of every dialect, for a message.
std::string dialectNames();

/// Throws Error, with the line, for anything that it does not know.
ProjectFile parseProjectFile(std::string_view text, const std::string& file);

/// Where the project file of a map or a BSP may lie, nearest first. The first that exists counts.
std::vector<std::filesystem::path> projectFilePlaces(const std::filesystem::path& input);

/// `bytes` as a string of the project file, which reads back as the same bytes and stays on one line.
std::string quotedForProjectFile(std::string_view bytes);

} // namespace q3kiln
