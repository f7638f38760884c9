#pragma once

#include <map>
#include <string>
#include <string_view>

namespace q3kiln {

/// `bytes`, with U+FFFD for whatever is not UTF-8.
std::string validUtf8(const std::string& bytes);

/// `text` as part of one file name, on any system: UTF-8, with an underscore for each separator or banned character.
std::string fileNamePart(const std::string& text);

/// A shader's name as editors show it: forward slashes, and no leading "textures/".
std::string editorName(std::string_view shader);

/// A file name, without folder or extension, for the game's image `name`. No importer takes it for a UDIM tile, and
/// Windows does not take it for a device.
std::string textureFileStem(std::string_view name);

/// Fills in ExportOptions::materialPattern. Throws Error if the pattern is malformed.
std::string materialName(const std::string& pattern, std::string_view shader);

/// Hands out names that differ even where case is ignored.
class UniqueNames {
public:
    explicit UniqueNames(char separator = '-') : separator_(separator) {}

    /// `wanted` if it is free, or else `wanted`-2, `wanted`-3 and so on.
    std::string take(const std::string& wanted);

private:
    char separator_;
    std::map<std::string, int> copies_; ///< for each name taken, in lower case, the last number given to it
};

} // namespace q3kiln
