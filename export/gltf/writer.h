#pragma once

#include "export/scene/scene.h"
#include "q3kiln/core/files.h"

#include <filesystem>
#include <vector>

namespace q3kiln {

/// The glTF at `target`, first, then its buffer, images and attachments beside it.
std::vector<OutputFile> encodeGltf(Scene scene, const std::filesystem::path& target);

/// One file that holds all of those. Throws Error past the format's 4 GiB.
std::string encodeGlb(const Scene& scene);

} // namespace q3kiln
