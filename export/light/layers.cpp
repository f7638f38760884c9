#include "export/light/layers.h"

#include "bsp/file/bytes.h"
#include "export/light/encoding.h"
#include "export/light/exr.h"
#include "export/scene/names.h"
#include "export/scene/space.h"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

using Encoding = LightmapLayer::Encoding;

/// A probe's weight fades out over this many units before a wall.
constexpr double kWallFade = 16;
constexpr std::size_t kProbeStride = 104;
constexpr float kLargestHalf = 65504;

LightmapLayer describe(const PageLayer& baked, const ExportOptions& options) {
    LightmapLayer layer{.name = baked.name};
    switch (baked.kind) {
    case LayerKind::Light:
        layer.linear = options.range == LightRange::Hdr;
        layer.gain = layer.linear ? Gain{} : LightEncoding(options.range, options.overbrightBits).texelGain();
        break;
    case LayerKind::Occlusion:
        layer.encoding = Encoding::Occlusion;
        layer.range = inMetres(DVec3(baked.range), options.metresPerUnit).x;
        break;
    case LayerKind::Direction:
        layer.encoding = Encoding::Direction;
        break;
    case LayerKind::PointShadow:
    case LayerKind::SunShadow:
        layer.encoding = Encoding::Distance;
        layer.range = baked.range;
        layer.sun = baked.kind == LayerKind::SunShadow;
        layer.source = inMetres(baked.source, layer.sun ? 1 : options.metresPerUnit);
        break;
    }
    return layer;
}

void addLayer(Scene& scene, const PageLayer& baked, const Atlas& atlas, UdimSet udim) {
    udim.baseName += '_' + baked.name;
    const LightEncoding encoding(scene.options.range, scene.options.overbrightBits);
    const auto texel = [&](const Rgba8& stored) {
        if (baked.kind == LayerKind::Light)
            return encoding.texel(stored);
        return baked.kind == LayerKind::Direction ? Rgba8(stored.x, stored.z, 255 - stored.y, 255)
                                                  : Rgba8(Rgb8(stored), 255);
    };
    const auto linear = [&](const auto& stored) { return encoding.linear(Vec3(stored)); };
    const auto png = [&](int tile) { return encodePng(atlas.draw<Rgba8>(tile, baked.pages, texel)); };
    const auto exr = [&](int tile) {
        return encodeExr(baked.unclamped.empty() ? atlas.draw<Vec3>(tile, baked.pages, linear)
                                                 : atlas.draw<Vec3>(tile, baked.unclamped, linear));
    };
    LightmapLayer layer = describe(baked, scene.options);
    layer.tiles = layer.linear ? addTiles(scene.attachments, atlas, udim, ".exr", exr)
                               : addTiles(scene.images, atlas, udim, ".png", png);
    scene.lightmaps.push_back(std::move(layer));
}

/// The same light, as a function of a normal in glTF's axes.
Harmonics turnedYUp(const Harmonics& c) {
    constexpr float kSine60 = std::numbers::sqrt3_v<float> / 2;
    return {c[0], c[2], -c[1], c[3], c[7], -c[5], -0.5F * c[6] - kSine60 * c[8], -c[4], 0.5F * c[8] - kSine60 * c[6]};
}

void addProbes(Scene& scene, const std::vector<ProbeSet>& sets) {
    const ExportOptions& options = scene.options;
    const double scale = options.metresPerUnit;
    SceneProbes probes{.stride = kProbeStride, .wallFade = kWallFade * scale};
    if (options.range != LightRange::Hdr)
        probes.limit = LightEncoding(options.range, options.overbrightBits).texelGain().display;
    const float perByte = std::ldexp(1.0F, options.overbrightBits) / 255;
    bsp_file::Writer out;
    for (const ProbeSet& set : sets) {
        if (set.probes.empty())
            continue;
        probes.sets.push_back({set.name, set.probes.size(), glm::abs(inMetres(set.reach, scale)), set.weight});
        for (const LightProbe& probe : set.probes) {
            out(inMetres(probe.position, scale));
            for (const Vec3& term : turnedYUp(probe.light))
                out(glm::packHalf(glm::clamp(term * perByte, -kLargestHalf, kLargestHalf)));
            // In map units, which half floats hold at any scale.
            for (const Vec3& wall : probe.walls)
                out(glm::packHalf(yUp(wall)));
            out.unused(2);
        }
    }
    probes.file = appended(scene.attachments, {fileNamePart(scene.name) + "_probes.bin", std::move(out.bytes)});
    scene.probes = std::move(probes);
}

} // namespace

void addBakedLayers(Scene& scene, const Atlas& atlas, const UdimSet& udim, const BakedLayers& baked) {
    if (!atlas.tileSizes.empty())
        for (const PageLayer& layer : baked.layers)
            addLayer(scene, layer, atlas, udim);
    if (std::ranges::any_of(baked.probeSets, [](const ProbeSet& set) { return !set.probes.empty(); }))
        addProbes(scene, baked.probeSets);
}

} // namespace q3kiln
