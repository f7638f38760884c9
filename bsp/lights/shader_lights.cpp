#include "bsp/lights/light_parts.h"
#include "bsp/lights/sky_dome.h"
#include "core/image_sampling.h"

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

/// q3map_surfacelight 100 gives 75 where it fills the view.
constexpr float kSurfaceScale = 0.75F;
constexpr float kDefaultBacksplashPercent = 5;
/// The strength of the backsplash for each percent that a shader asks for.
constexpr float kBacksplashPerPercent = 0.07F;

/// The materials of the sky surfaces. A sky's suns and sky light count once, however many surfaces it has.
std::vector<int> skyMaterials(const Level& level, const Assets& assets) {
    const std::vector<int> materials = materialNumbers(level, assets);
    std::vector<bool> seen(level.shaders.size());
    std::vector<int> skies;
    for (const Surface& surface : level.surfaces) {
        if (seen[surface.shader])
            continue;
        seen[surface.shader] = true;
        const LevelShader& stored = level.shaders[surface.shader];
        if ((surfaceFlagsOf(stored, assets.shader(stored.name)) & surface_flags::kSky) != 0 &&
            std::ranges::count(skies, materials[surface.shader]) == 0)
            skies.push_back(materials[surface.shader]);
    }
    return skies;
}

LightSource lightOf(const Shader& shader, const SourceOptions& options) {
    return {.style = options.styles ? shader.light.style : 0,
            .indirect = shader.light.indirect,
            .filterRadius = shader.light.emitFilterRadius,
            .where = shader.where};
}

LightSource skyLightOf(const Shader& shader, const SourceOptions& options) {
    LightSource light = lightOf(shader, options);
    light.falloff.incidence.halfLambert = options.halfLambert;
    return light;
}

Vec3 skyHue(const Shader& shader, const Assets& assets, const SourceOptions& options) {
    if (shader.light.rgb)
        return normalisedColour(writtenColour(*shader.light.rgb, options));
    const std::string name = assets.lightImageName(shader);
    const std::optional<Image> image = name.empty() ? std::nullopt : assets.image(name);
    return image ? normalisedColour(meanOf(reduceImage(*image, kAlbedoSide, options.srgbTextures))) : Vec3{1};
}

LightSource domeOf(const Shader& shader, int material, const ShaderSkyLight& directive, const Assets& assets,
                   const SourceOptions& options) {
    DomeShape dome = skyDome(directive, options.skyScale);
    dome.sky = options.oneSky ? kAnySky : material;
    const auto fromBox =
        directive.sampleColour ? skyBoxColour(shader, directive, assets, options.srgbTextures) : std::nullopt;
    dome.colour = fromBox ? *fromBox : DomeColour{{Vec4(skyHue(shader, assets, options), 1)}};
    LightSource light = skyLightOf(shader, options);
    light.shape = dome;
    return light;
}

LightSource glowOf(const Shader& shader, int surface, bool isSky, float brightness, const LightReadOptions& options) {
    const ShaderLight& written = shader.light;
    LightSource light = lightOf(shader, options);
    MeshShape shape{
        .mesh = surface, .tint = written.rgb ? MeshShape::Tint::None : MeshShape::Tint::Hue, .leastPieceArea = 1};
    if (written.rgb)
        light.colour = normalisedColour(writtenColour(*written.rgb, options));
    light.baked = !options.sunOnly;

    if (shader.autosprite) {
        shape.sprite = true;
        light.falloff = kInverseSquare;
        light.strength = kInverseSquareScale * brightness * options.pointScale;
        light.surfaceCutoff = light.volumeCutoff = kPointCutoff;
    } else {
        light.strength = kSurfaceScale * brightness * options.areaScale;
        if (written.patternSize) {
            shape.tint = MeshShape::Tint::Pattern;
            shape.patternSize = *written.patternSize;
        }
        if (written.subdivide > 0.0F)
            shape.pieceSize = *written.subdivide;
        shape.twoSided = shader.twoSided || (shader.contents & contents::kFog) != 0;
        const float percent = written.backsplashPercent.value_or(kDefaultBacksplashPercent * options.backsplashScale);
        shape.backsplash = isSky ? 0 : kBacksplashPerPercent * percent;
        shape.backsplashDistance = written.backsplashDistance.value_or(options.backsplashDistance);
        // The pieces of a pattern or a reach are small, and would all count as faint.
        const bool mayDrop = !written.noFast && !written.patternSize && written.reach <= 0;
        light.surfaceCutoff = options.dropFaintOnSurfaces && mayDrop ? 1 : 0;
        light.volumeCutoff = options.dropFaintInVolume && mayDrop ? 1 : 0;
    }
    light.falloff.range = {.width = written.reach, .exponent = written.falloff};
    light.shape = shape;
    return light;
}

} // namespace

std::vector<int> materialNumbers(const Level& level, const Assets& assets) {
    std::map<const Shader*, int> firsts;
    std::vector<int> numbers;
    numbers.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        numbers.push_back(firsts.try_emplace(&assets.shader(shader.name), std::ssize(numbers)).first->second);
    return numbers;
}

std::vector<LightSource> readShaderSuns(const Level& level, const Assets& assets, const LightDefaults& defaults,
                                        const SourceOptions& options) {
    std::vector<LightSource> suns;
    for (const int material : skyMaterials(level, assets)) {
        const Shader& shader = assets.shader(level.shaders[material].name);
        for (const ShaderSun& sun : shader.light.suns) {
            LightSource& light = suns.emplace_back(skyLightOf(shader, options));
            light.shape = SunShape{directionOf(sun.azimuth * kRadiansPerDegree, sun.elevation * kRadiansPerDegree),
                                   options.oneSky ? kAnySky : material};
            light.colour = normalisedColour(writtenColour(sun.colour, options)) * (sun.intensity < 0 ? -1.0F : 1.0F);
            light.strength = std::abs(sun.intensity) * options.skyScale;
            softenShadows(light, {shader.light.sourceAngle, shader.light.shadowExponent, sun.deviance, sun.samples},
                          defaults);
        }
    }
    return suns;
}

std::vector<LightSource> readShaderLights(const Level& level, const Assets& assets, const LightReadOptions& options) {
    std::vector<LightSource> lights;
    for (const int material : skyMaterials(level, assets)) {
        const Shader& shader = assets.shader(level.shaders[material].name);
        for (const ShaderSkyLight& directive : shader.light.skyLights)
            if (directive.value > 0 && directive.iterations >= 2)
                lights.push_back(domeOf(shader, material, directive, assets, options));
    }

    std::vector<const Shader*> scripts;
    scripts.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        scripts.push_back(&assets.shader(shader.name));
    for (int number = 0; number < std::ssize(level.surfaces); ++number) {
        const Surface& surface = level.surfaces[number];
        const Shader& shader = *scripts[surface.shader];
        const std::uint32_t flags = surfaceFlagsOf(level.shaders[surface.shader], shader);
        const float brightness = shader.light.surfaceLight * shader.light.boost * surface.bake.lightBoost;
        if (brightness > 0 && (flags & surface_flags::kNoDraw) == 0)
            lights.push_back(glowOf(shader, number, (flags & surface_flags::kSky) != 0, brightness, options));
    }
    return lights;
}

} // namespace q3kiln
