#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace q3kiln {

/// The folder of `file` and up to 15 above it, nearest first, as absolute paths.
std::vector<std::filesystem::path> foldersAbove(const std::filesystem::path& file);

/// The files below `root` that have one of these extensions, which are in lower case and have their dot. Sorted. Hidden
/// folders, links to folders and the output of build tools are not entered, and the search ends after 50,000 entries.
std::vector<std::filesystem::path> filesBelow(const std::filesystem::path& root,
                                              std::initializer_list<std::string_view> extensions);

/// The first `count` bytes of a file, or all that it has. Empty if it is no file or cannot be read.
std::string startOfFile(const std::filesystem::path& file, std::size_t count);

} // namespace q3kiln
