#pragma once

#include "q3kiln/bsp/assets/motion.h"
#include "q3kiln/bsp/flags.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/indirect_light.h"
#include "q3kiln/core/math.h"

#include <array>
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

/// What a shader says about baking.
struct ShaderLight {
    float surfaceLight = 0;
    std::optional<Vec3> rgb; ///< q3map_lightRGB, as written
    std::optional<float> subdivide;
    std::optional<float> backsplashPercent;
    std::optional<float> backsplashDistance;
    int style = 0;
    int styleMarker = 0; ///< 1 for q3map_styleMarker, 2 for q3map_styleMarker2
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

    /// If its glow follows its image: the size of the least detail, in units.
    std::optional<float> patternSize;
    float boost = 1;
    float reach = 0; ///< 0: no limit
    float falloff = 2;
    float diffuseBoost = 1;
    IndirectLight indirect;
    std::optional<float> sourceAngle; ///< of its suns, in degrees across
    std::optional<float> shadowExponent;
    std::optional<IVec2> pageSize; ///< q3map_lightmapSize
};

/// q3map_colorMod, q3map_alphaMod and their other names: a change to the colour of vertices, on a scale of 0 to 1.
struct ColourMod {
    enum class Kind {
        Volume, ///< the mods after it apply to the vertices inside its brush
        Set,
        Scale,
        DotProduct, ///< times the dot product of the normal and `value`, with `low` to `high` mapped to 0 to 1
        DotProductSquared
    };
    Kind kind = Kind::Set;
    bool alpha = false; ///< otherwise RGB
    Vec3 value{1};      ///< to set or scale alpha, the same number three times
    float low = 0;
    float high = 1;
};

/// q3map_fur: copies of a surface, lifted along its normals.
struct ShaderFur {
    int layers = 0;
    float spacing = 0;
    float fade = 0; ///< taken off the alpha of every copy, on a scale of 0 to 1
};

/// q3map_surfaceModel and q3map_foliage: a model that is strewn over a surface.
struct ShaderScatter {
    std::string model;
    float spacing = 0; ///< triangles are halved until no edge is longer, and each piece may get one
    float odds = 1;
    Vec2 scales{1};        ///< the least and the greatest
    Vec2 yaws{0};          ///< likewise, in degrees
    bool oriented = false; ///< whether its Z turns to the surface's normal
    bool foliage = false;
    /// What the odds are multiplied by.
    enum class Density { Alpha, InverseAlpha, Even };
    Density density = Density::Alpha;
};

/// What a shader says about making surfaces. Shader names are empty when not given.
struct ShaderGeometry {
    /// q3map_tcGen: s and t are the dot products of the position with these.
    std::optional<std::array<Vec3, 2>> stVectors;
    /// Every q3map_tcMod in one: the new s and t are the dot products of (s, t, 1) with these.
    std::optional<std::array<Vec3, 2>> stTransform;
    std::vector<ColourMod> colourMods;
    bool forceMeta = false;
    bool noTJunctions = false; ///< leave its T-junctions unrepaired
    bool noClip = false;       ///< keep the whole face, hidden parts too
    bool noFog = false;
    bool invert = false;
    bool clipModel = false;
    bool indexed = false; ///< q3map_indexed and q3map_terrain
    float offset = 0;     ///< along the normal
    float tessSize = 0;   ///< 0: faces are not cut
    std::optional<Vec3> fogDirection;
    Bounds movement{Vec3{0}, Vec3{0}}; ///< how far deformVertexes move carries a vertex
    std::string backShader;            ///< for a reversed copy of each surface
    std::string cloneShader;           ///< for a plain copy
    std::string remapShader;           ///< the name that the BSP gives it
    std::string flareShader;
    bool terrain = false; ///< q3map_terrain: without stVectors, its image is laid on from above
    ShaderFur fur;
    std::vector<ShaderScatter> scatters;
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
    /// Also "implicit", for a stage that is lit like a plain texture: by the lightmap, or else by its vertices.
    std::string rgbGen;
    std::string alphaGen;
    Vec4 colour{1}; ///< what a constant rgbGen or alphaGen gives, or a wave on average
    std::string tcGen;
    Vec2 tcScale{1}; ///< the product of its tcMod scales
    std::vector<TcMod> tcMods;
    std::array<Vec3, 2> tcVectors{}; ///< of tcGen vector
    Wave rgbWave;
    Wave alphaWave;
    float portalRange = 256;
    std::vector<std::string> frames; ///< of an animMap, starting with `image`
    float framesPerSecond = 0;
    bool depthWrite = false; ///< even if it blends
    bool depthEqual = false;
};

/// What a script says about a name, or the defaults of a plain texture.
///
/// q3map_baseShader and q3map_deprecateShader have been applied already.
struct Shader {
    std::string name;      ///< spelled as its script or its image file spells it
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
    Vec3 fogColour{0};
    float fogDepth = 0; ///< at which the fog is opaque
    float cloudHeight = 512;
    bool globalTexture = false;
    bool nonPlanar = false;
    std::optional<float> shadeAngle;
    std::optional<IVec2> textureSize;

    std::string editorImage;
    std::string lightImage; ///< q3map_lightImage
    std::string skyBox;     ///< the prefix in skyparms
    std::vector<ShaderStage> stages;
    ShaderLight light;
    ShaderGeometry geometry;
    std::vector<Deform> deforms;
    float sort = 0;         ///< its place in the order of drawing; 0 if its stages decide
    bool backSided = false; ///< only its back is drawn
    bool keepsOverbounce = false;
    // What Dæmon adds to the picture of a lit stage. Each is empty if it is not given.
    std::string normalImage;
    std::string physicalImage; ///< occlusion, roughness and metal, in red, green and blue

    bool has(std::uint32_t surfaceFlag) const { return (surfaceFlags & surfaceFlag) != 0; }
    bool isSky() const { return has(surface_flags::kSky); }
    bool isDrawn() const { return !has(surface_flags::kNoDraw); }
    bool isVertexLit() const { return has(surface_flags::kNoLightmap | surface_flags::kPointLight); }
};

} // namespace q3kiln
