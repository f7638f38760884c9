#pragma once

#include "bsp/assets/texture_material.h"

namespace q3kiln {

// What either reader does not know, it passes over.

/// A .tres that holds a material. Nothing for any other resource.
std::optional<TextureMaterial> readGodotMaterial(const FoundFile& file, const FileSystem& files);

/// A .toml as bevy_materialize reads it, with those that it inherits from.
TextureMaterial readBevyMaterial(const FoundFile& file, const FileSystem& files);

} // namespace q3kiln
