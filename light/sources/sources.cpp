#include "light/sources/sources.h"

#include "core/parallel.h"
#include "light/sources/penumbra.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace q3kiln {
namespace {

Vec3 directionOf(double azimuth, double elevation) {
    return {std::cos(azimuth) * std::cos(elevation), std::sin(azimuth) * std::cos(elevation), std::sin(elevation)};
}

void addSkies(const BakeScene& scene, const Assets& assets, const SourceOptions& options, const EarlierSources& earlier,
              Sources& sources) {
    if (earlier.sameAssets)
        std::copy_n(earlier.sources->skies.begin(), earlier.sources->firstEnvironment,
                    std::back_inserter(sources.skies));
    for (const Shader* shader : skyShaders(scene)) {
        const ShaderLight& latest = assets.shader(shader->name).light;
        const Shader* opening = options.oneSky ? nullptr : shader;
        const Channel channel = channelOf(*shader, options);
        for (const ShaderSun& sun : sources.world.shaderSuns ? latest.suns : std::vector<ShaderSun>{}) {
            const Vec3 colour = normalisedColour(writtenColour(sun.colour, options)) * sun.intensity * options.skyScale;
            const SourceSize size{latest.sourceAngle, latest.shadowExponent, sun.deviance};
            addSpreadSun({.direction = directionTo(sun),
                          .colour = colour,
                          .sky = opening,
                          .channel = channel,
                          .penumbra = penumbraOf(size, true, sources.world)},
                         sun.deviance, sun.samples, sources);
        }
        for (const ShaderSkyLight& sky : latest.skyLights) {
            if (earlier.sameAssets || sky.value <= 0 || sky.iterations < 2)
                continue;
            SkyLight& light = sources.skies.emplace_back(makeSkyLight(sky, options.skyScale));
            light.sky = opening;
            light.style = channel.style;
            light.indirect = channel.indirect;
            const auto fromBox =
                sky.sampleColour ? skyBoxColour(*shader, sky, assets, options.srgbTextures) : std::nullopt;
            light.colour = fromBox.value_or(DomeColour{{Vec4(glowColour(*shader, scene, options), 1)}});
        }
    }
}

/// An even dome above the horizon and one below it, which any sky lets in.
void addEnvironment(Sources& sources) {
    constexpr int kHalf = SkyLight::kBands / 2;
    sources.firstEnvironment = sources.skies.size();
    for (const bool below : {false, true}) {
        const Vec3& colour = sources.world.environment[below ? 1 : 0];
        if (largest(colour) <= 0)
            continue;
        SkyLight& dome = sources.skies.emplace_back();
        std::fill_n(dome.strength.begin() + (below ? 0 : kHalf), kHalf, largest(colour));
        dome.colour = {{Vec4(normalisedColour(colour), 1)}};
    }
}

std::vector<std::uint8_t> clustersWithSky(const BakeScene& scene) {
    std::vector<std::uint8_t> bits(scene.voidIsSky() ? 0 : scene.level().visibility.rowBytes);
    const auto isSky = [&](int surface) { return scene.surfaces()[surface].sky; };
    for (const Leaf& leaf : scene.level().leaves)
        if (!bits.empty() && leaf.cluster >= 0 && std::any_of(leaf.surfaces.begin(), leaf.surfaces.end(), isSky))
            bits[leaf.cluster / 8] |= 1 << (leaf.cluster % 8);
    return bits;
}

} // namespace

std::vector<Sun> sunsOfSky(const SkyLight& sky, int count) {
    std::array<double, SkyLight::kBands + 1> below{};
    for (int band = 0; band < SkyLight::kBands; ++band)
        below[band + 1] = below[band] + sky.strength[band];
    // Bands of equal height have equal solid angles, and pi of the sphere at some strength gives that strength.
    const auto each = static_cast<float>(below.back() * 4 / SkyLight::kBands / count);
    std::vector<Sun> suns;
    for (int index = 0; index < count && each > 0; ++index) {
        const double place = (index + 0.5) / count * below.back();
        const auto band = std::upper_bound(below.begin(), below.end(), place) - below.begin() - 1;
        const double height =
            (static_cast<double>(band) + (place - below[band]) / sky.strength[band]) * 2 / SkyLight::kBands - 1;
        const Vec3 direction =
            directionOf(2 * std::numbers::pi * std::numbers::phi * index, std::asin(std::clamp(height, -1.0, 1.0)));
        suns.push_back({direction, sky.colour.towards(direction) * each, sky.sky});
    }
    return suns;
}

void addSpreadSun(const Sun& sun, float degrees, int count, Sources& sources) {
    const int copies = degrees > 0 && sun.penumbra.radius <= 0 ? std::clamp(count, 1, kMaxLightCopies) : 1;
    const double azimuth = std::atan2(sun.direction.y, sun.direction.x);
    const double elevation = std::asin(std::clamp(sun.direction.z, -1.0F, 1.0F));
    for (int copy = 0; copy < copies; ++copy) {
        Sun& added = sources.suns.emplace_back(sun);
        added.colour /= static_cast<float>(copies);
        if (copy == 0)
            continue;
        // Vogel's spiral, which fills a disc evenly.
        const double radius = degrees * kRadiansPerDegree * std::sqrt((copy - 0.5) / (copies - 1));
        const double angle = copy * std::numbers::pi * (3 - std::sqrt(5.0));
        added.direction = directionOf(azimuth + radius * std::cos(angle), elevation + radius * std::sin(angle));
    }
}

std::vector<const Shader*> skyShaders(const BakeScene& scene) {
    std::vector<const Shader*> shaders;
    for (const BakeSurface& surface : scene.surfaces())
        if (surface.sky && std::find(shaders.begin(), shaders.end(), surface.shader) == shaders.end())
            shaders.push_back(surface.shader);
    return shaders;
}

Vec3 directionTo(const ShaderSun& sun) {
    return directionOf(sun.azimuth * kRadiansPerDegree, sun.elevation * kRadiansPerDegree);
}

Channel channelOf(const Shader& shader, const SourceOptions& options) {
    return {options.styles ? shader.light.style : 0, shader.light.emitFilterRadius, shader.light.indirect};
}

Vec3 glowColour(const Shader& shader, const BakeScene& scene, const SourceOptions& options) {
    return normalisedColour(shader.light.rgb ? writtenColour(*shader.light.rgb, options)
                                             : scene.textures().of(shader).mean);
}

std::optional<Vec3> openPointNear(const Vec3& point, const Solids& solids) {
    if (solids.isOpen(point))
        return point;
    for (int axesMoved = 1; axesMoved <= 3; ++axesMoved) {
        for (int code = 0; code < 27; ++code) {
            const IVec3 step = IVec3(code / 9, code / 3 % 3, code % 3) - 1;
            const Vec3 moved = point - 2.0F * Vec3(step);
            if (std::abs(step.x) + std::abs(step.y) + std::abs(step.z) == axesMoved && solids.isOpen(moved))
                return moved;
        }
    }
    return std::nullopt;
}

Sources findSources(const BakeScene& scene, const WorldLight& world, const Assets& assets, const LightOptions& options,
                    Diagnostics& diagnostics, const EarlierSources& earlier) {
    Sources sources{.world = world, .skyClusters = clustersWithSky(scene)};
    addSkies(scene, assets, options.sources, earlier, sources);
    addEnvironment(sources);
    addEntityLights(scene, options, sources, diagnostics);
    if (options.sources.sunOnly)
        sources.lights.clear();
    sources.firstSurfaceLight = sources.lights.size();
    if (!options.sources.sunOnly && earlier.sources == nullptr)
        addSurfaceLights(scene, options, sources);

    parallelFor(sources.lights.size(), [&](std::size_t index) {
        Light& light = sources.lights[index];
        light.clusters = {scene.solids().clusterAt(light.points.empty() ? light.position : light.points[0])};
        if (light.penumbra.radius > 0)
            spreadOverSphere(light, scene);
        // A small emitter is in one cluster, or in a few that see much the same.
        const std::size_t tried =
            !light.emitter || light.emitter->radius > 16 ? std::min<std::size_t>(light.points.size(), 64) : 0;
        for (std::size_t point = 1; point < tried; ++point)
            if (const int cluster = scene.solids().clusterAt(light.points[point]);
                std::find(light.clusters.begin(), light.clusters.end(), cluster) == light.clusters.end())
                light.clusters.push_back(cluster);
    });
    if (earlier.sources != nullptr) {
        const auto glowing = std::span(earlier.sources->lights).subspan(earlier.sources->firstSurfaceLight);
        sources.lights.insert(sources.lights.end(), glowing.begin(), glowing.end());
    }
    return sources;
}

} // namespace q3kiln
