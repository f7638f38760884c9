#pragma once

#include "bsp/assets/file_system.h"

namespace q3kiln {

/// One number for each point of a surface: a channel of an image, times a factor.
struct MaterialChannel {
    static constexpr int kGrey = 4; ///< the mean of red, green and blue

    std::string image; ///< empty: the factor alone
    int channel = 0;
    float factor = 1;
    bool operator==(const MaterialChannel&) const = default;
};

/// How a surface meets the lights of an engine, in glTF's metallic-roughness model.
struct SurfaceFinish {
    std::string normal; ///< an image in tangent space, with green up
    float normalScale = 1;
    MaterialChannel occlusion;
    MaterialChannel roughness;
    MaterialChannel metallic{.factor = 0};
    bool operator==(const SurfaceFinish&) const = default;
};

/// What an engine's importer makes of a texture's name. Images are named as Assets takes them, and may be missing.
/// Colours are in sRGB.
struct TextureMaterial {
    std::string albedo; ///< empty: the texture's own image
    Vec4 colour{1};
    std::string emission; ///< empty: the colour alone
    Vec3 emissionColour{0};
    Appearance::Blend blend = Appearance::Blend::Opaque;
    Vec2 stScale{1};
    bool twoSided = false;
    bool lit = true;
    std::optional<bool> nearest; ///< whether its texels show as squares, if it says
    SurfaceFinish finish;
};

/// From the texture's Godot or Bevy material or, without one, from the images whose names go with its own. Nothing if
/// there is neither, or the dialect is not an engine's.
std::optional<TextureMaterial> findTextureMaterial(const std::string& texture, const FileSystem& files,
                                                   Dialect dialect);

/// The shader that looks like `material`, and lets light through where it does.
Shader shaderOf(const std::string& texture, const TextureMaterial& material, const FileSystem& files, Dialect dialect);

} // namespace q3kiln
