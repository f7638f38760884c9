#pragma once

#include "core/embedded_file.h"

#include <algorithm>

namespace q3kiln {

/// What fgd/ holds.
std::span<const EmbeddedFile> editorFiles();

/// `path` must be among them.
inline std::string_view editorFile(std::string_view path) {
    return std::ranges::find(editorFiles(), path, &EmbeddedFile::path)->bytes;
}

} // namespace q3kiln
