#pragma once

#include "bsp/shading/material.h"

#include <map>
#include <optional>
#include <string>

namespace q3kiln {

/// A shader's stages with their images loaded.
class LoadedStages {
public:
    /// `identity` is as for shading::Material.
    LoadedStages(const Shader& shader, const Assets& assets, float identity);
    LoadedStages(const LoadedStages&) = delete;
    LoadedStages& operator=(const LoadedStages&) = delete;

    const shading::Material* operator->() const { return &material_; }

private:
    std::map<std::string, std::optional<shading::Texture>> textures_;
    shading::Material material_;
};

/// Whether the shader shows more than the images of `look` as they are, and flattenStages can draw that.
bool needsFlattening(const Shader& shader, const Appearance& look, const Assets& assets);

struct FlatStages {
    Image base;
    std::optional<Image> glow;
};

/// Runs the stages with time stopped, over black. Base x light + glow is then what they show. Empty if the image of
/// `look` is damaged.
std::optional<FlatStages> flattenStages(const Shader& shader, const Appearance& look, const Assets& assets);

/// An opaque pixel from a colour of 0 to 1.
Rgba8 asPixel(const Vec3& colour);

} // namespace q3kiln
