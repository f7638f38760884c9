#pragma once

#include "q3kiln/bsp/assets/assets.h"

namespace q3kiln::shading {

enum class StageMap { Image, MissingImage, Lightmap, White };
enum class TcGen { Base, Environment, Vector };
enum class RgbGen {
    Constant,
    Vertex,
    OneMinusVertex,
    BakedLight, ///< the surface's lightmap or, with none, its vertex colours
};
enum class AlphaGen {
    Constant,
    Vertex,
    ImpliedVertex, ///< by rgbGen vertex, so its author seldom meant it to vary
    OneMinusVertex,
    Portal,
    Specular,
};
enum class AlphaFunc { None, AboveZero, BelowHalf, FromHalf };
enum class BlendFactor {
    Zero,
    One,
    SourceColour,
    DestinationColour,
    SourceAlpha,
    OneMinusSourceColour,
    OneMinusDestinationColour,
    OneMinusSourceAlpha,
};

/// One pass of the engine's renderer, with its defaults filled in. As it stands, it draws white.
struct Stage {
    StageMap map = StageMap::White;
    std::string image; ///< as written, for an image, found or missing
    bool clamp = false;
    TcGen tcGen = TcGen::Base;
    Vec2 tcScale{1}; ///< the product of the scales among `tcMods`
    Vec4 colour{1};  ///< multiplies what the two generators give
    RgbGen rgbGen = RgbGen::Constant;
    AlphaGen alphaGen = AlphaGen::Constant;
    /// Whether the engine dims it to make room for overbright light.
    bool identityLighting = true;
    AlphaFunc alphaFunc = AlphaFunc::None;
    BlendFactor source = BlendFactor::One;
    BlendFactor destination = BlendFactor::Zero;
    /// The images that it shows in turn, as an animMap does, starting with `image`. Empty if it has only that one.
    std::vector<std::string> frames;
    float framesPerSecond = 0;
    std::vector<TcMod> tcMods;
    std::array<Vec3, 2> tcVectors{};
    /// These take the place of `colour`, which holds their means.
    std::optional<Wave> rgbWave;
    std::optional<Wave> alphaWave;
    float portalRange = 0;
    bool writesDepth = true;
    /// Whether it is drawn only where an earlier stage has written depth.
    bool depthEqual = false;

    bool blends() const { return source != BlendFactor::One || destination != BlendFactor::Zero; }
    /// Whether nothing that was drawn before it shows anywhere.
    bool isOpaque() const { return !blends() && alphaFunc == AlphaFunc::None && !depthEqual; }
};

/// What the engine makes of a stage as a script has it.
Stage resolveStage(const ShaderStage& written, const Assets& assets);

} // namespace q3kiln::shading
