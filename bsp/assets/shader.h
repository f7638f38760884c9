#pragma once

#include "q3kiln/bsp/flags.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/math.h"

#include <optional>
#include <string>
#include <vector>

namespace q3kiln {

/// q3map_sun and q3map_sunExt.
struct ShaderSun {
    Vec3 colour{1}; ///< as written
    float intensity = 0;
    float azimuth = 0; ///< degrees, as are the next two
    float elevation = 0;
    float deviance = 0;
    int samples = 1;
};

/// q3map_skylight.
struct ShaderSkyLight {
    float value = 0;
    int iterations = 2;
    float minElevation = 0;
    float maxElevation = 90;
    bool sampleColour = true;
};

struct FloodLight {
    Vec3 colour{0.94F, 0.94F, 1};
    float distance = 1024;
    float intensity = 128;
    float directionScale = 1;
};

/// What a shader says about baking.
struct ShaderLight {
    float surfaceLight = 0;
    std::optional<Vec3> rgb; ///< q3map_lightRGB, as written
    std::optional<float> subdivide;
    std::optional<float> backsplashPercent;
    std::optional<float> backsplashDistance;
    int style = 0;
    bool noFast = false;
    std::vector<ShaderSun> suns;
    std::vector<ShaderSkyLight> skyLights;
    float bounceScale = 1;
    std::optional<FloodLight> floodLight;
    bool noDirty = false;
    std::optional<int> lightmapAxis; ///< 0 to 2
    bool lightmapMergable = false;
    std::optional<float> sampleSize;
    float sampleOffset = 1;
    float brightness = 1;
    float receiveFilterRadius = 0;
    float emitFilterRadius = 0;
    float vertexScale = 1;
    bool noVertexLight = false; ///< keep the vertices' own colours
    bool forceSunlight = false;
};

/// One pass of the engine's renderer. Keywords are lower case.
struct ShaderStage {
    /// The first image of map, clampMap or animMap as written; also "$lightmap" or "$whiteimage".
    std::string image;
    bool clamp = false;
    /// Blend factors such as "gl_one", with add, filter and blend spelled out. Empty if the stage does not blend.
    std::string blendSource;
    std::string blendDestination;
    std::string alphaFunc;
    std::string rgbGen;
    std::string tcGen;
    Vec2 tcScale{1};
};

/// What a script says about a name, or the defaults of a plain texture.
struct Shader {
    std::string name;
    bool scripted = false; ///< by a script, or by the built-in table of tool textures
    Location where;

    std::uint32_t contents = contents::kSolid;
    std::uint32_t surfaceFlags = 0;
    /// Its brush does not seal, block vis or hide faces, and it casts no shadow unless a surface flag asks for one.
    bool translucent = false;
    bool skip = false;
    bool antiportal = false;
    bool lightGrid = false;
    bool twoSided = false;
    bool autosprite = false;
    bool polygonOffset = false;
    bool hasFogParms = false;
    bool globalTexture = false;
    bool nonPlanar = false;
    std::optional<float> shadeAngle;
    std::optional<IVec2> textureSize;

    std::string editorImage;
    std::string lightImage; ///< q3map_lightImage
    std::string skyBox;     ///< the prefix in skyparms
    std::vector<ShaderStage> stages;
    ShaderLight light;

    bool has(std::uint32_t surfaceFlag) const { return (surfaceFlags & surfaceFlag) != 0; }
    bool isSky() const { return has(surface_flags::kSky); }
    bool isDrawn() const { return !has(surface_flags::kNoDraw); }
    bool isVertexLit() const { return has(surface_flags::kNoLightmap | surface_flags::kPointLight); }
};

} // namespace q3kiln
