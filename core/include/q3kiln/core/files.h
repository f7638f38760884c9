#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace q3kiln {

/// Paths appear in messages and on command lines as UTF-8. Their text has forward slashes on every system.
std::string pathText(const std::filesystem::path& path);
std::filesystem::path pathFromText(std::string_view text);

/// The file's bytes. Throws Error if it cannot be read or is longer than `maxBytes`.
std::string readFile(const std::filesystem::path& path, std::size_t maxBytes = std::size_t{1} << 31);

/// Writes beside `path`, then renames, so the old file stays whole if anything fails. Makes missing folders.
/// Throws Error.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// A file that a stage has made, for its caller to write.
struct OutputFile {
    std::filesystem::path path;
    std::string bytes;
};

/// As writeFile, but either all files are replaced or none is. Two calls for one folder take turns.
void writeFiles(const std::vector<OutputFile>& files);

} // namespace q3kiln
