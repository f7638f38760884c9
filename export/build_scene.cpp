#include "export/build_scene.h"

#include "bsp/file/layers_lump.h"
#include "bsp/level/light_styles.h"
#include "bsp/lights/level_lights.h"
#include "core/parallel.h"
#include "export/geometry/collision.h"
#include "export/geometry/nodes.h"
#include "export/geometry/primitives.h"
#include "export/light/layers.h"
#include "export/light/lightgrid.h"
#include "export/light/lightmaps.h"
#include "export/light/punctual.h"
#include "export/materials/base_textures.h"
#include "export/materials/finishes.h"
#include "export/materials/materials.h"
#include "export/materials/sky.h"
#include "export/preview/preview.h"
#include "export/scene/names.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

Lighting lightingOfBytes(const Level& level) {
    Lighting lighting;
    for (const Image& page : level.lightmaps)
        std::ranges::transform(page.pixels, lighting.lightmaps.emplace_back(page.width, page.height).pixels.begin(),
                               [](const Rgba8& texel) { return Vec3(texel); });
    return lighting;
}

/// Summing the styles of `level` into `steady` may have copied some pages.
BakedLayers withCopiedPages(BakedLayers baked, const Level& level, const Level& steady) {
    const auto copy = [&](auto& pages) {
        pages.resize(steady.lightmaps.size());
        for (std::size_t surface = 0; surface < level.surfaces.size(); ++surface)
            if (const int page = steady.surfaces[surface].lightmap[0]; page >= 0 && pages[page].pixels.empty())
                pages[page] = pages[level.surfaces[surface].lightmap[0]];
    };
    for (PageLayer& layer : baked.layers) {
        copy(layer.pages);
        if (!layer.unclamped.empty())
            copy(layer.unclamped);
    }
    return baked;
}

/// Adds a layer for each style slot that `level` uses. `unclamped` is empty, or its pages as floats.
BakedLayers withSlotLayers(BakedLayers baked, const Level& level, const std::vector<FloatImage>& unclamped,
                           const Level& steady) {
    int slots = 0;
    for (const Surface& surface : level.surfaces)
        slots = std::max(slots, surface.lightmap[0] >= 0 ? styleCount(surface) : 0);
    for (int slot = 0; slot < slots; ++slot) {
        PageLayer& layer = baked.layers.emplace_back();
        layer.name = slotLayerName(slot);
        if (unclamped.empty())
            layer.pages = slotPages(level, level.lightmaps, steady, slot);
        else
            layer.unclamped = slotPages(level, unclamped, steady, slot);
    }
    return baked;
}

/// Gives the scene the textures of the last export, unless its materials or the numbers of its images have changed.
bool recallTextures(const ExportMemory& memory, Scene& scene) {
    const auto isAlike = [](const SceneMaterial& a, const SceneMaterial& b) {
        return a.shader == b.shader && a.light == b.light;
    };
    const std::optional<ExportMemory::Textures>& kept = memory.textures;
    if (!kept || kept->firstImage != scene.images.size() ||
        !std::ranges::equal(kept->materials, scene.materials, isAlike))
        return false;
    for (std::size_t i = 0; i < scene.materials.size(); ++i) {
        scene.materials[i].baseImage = kept->materials[i].baseImage;
        scene.materials[i].glowImage = kept->materials[i].glowImage;
        scene.materials[i].finish = kept->materials[i].finish;
        if (std::optional<SceneStages>& stages = scene.materials[i].stages; stages && kept->materials[i].stages)
            stages->images = kept->materials[i].stages->images;
    }
    scene.images.insert(scene.images.end(), kept->images.begin(), kept->images.end());
    scene.sky = kept->sky;
    return true;
}

/// glTF holds only UTF-8, and the bytes of other text do not say which letters they are.
void reportOtherEncodings(const std::vector<Entity>& entities, Diagnostics& diagnostics) {
    for (const Entity& entity : entities)
        for (const auto& [key, value] : entity.pairs)
            if (const std::string text = fmt::format(R"("{}" "{}")", key, value); validUtf8(text) != text)
                return diagnostics.warn(validUtf8(text) + " is not UTF-8, so the glTF has U+FFFD for some letters; "
                                                          "save the map as UTF-8");
}

/// `level` is `styled` with its styles summed. `lighting` has lightmaps for LightRange::Hdr alone, and layers unless it
/// is a preview.
void fillScene(Scene& scene, const Level& level, const Level& styled, const Lighting& lighting,
               const std::string& textureFolder, const Assets& assets, Diagnostics& diagnostics, ExportMemory* memory) {
    const ExportOptions& options = scene.options;
    if (!hasLight(level))
        diagnostics.note("the level has not been lit, so it is exported at full brightness");
    reportOtherEncodings(level.entities, diagnostics);
    std::vector<DrawnSurface> surfaces = drawnSurfaces(level, assets, options, diagnostics);
    if (surfaces.empty())
        diagnostics.warn("the scene is empty: every surface is sky, a tool texture or dropped by a pattern");
    const UdimSet udim = udimSetOf(scene.name, options);
    const Atlas atlas = atlasFor(level, surfaces, udim, options, diagnostics);
    const Materials materials = chooseMaterials(styled, surfaces, atlas, assets, options);
    scene.materials = materials.materials;

    EngineNames names(options.engine, EngineNames::Of::Nodes);
    parallelInvoke(
        [&] {
            if (options.preview)
                return;
            addLightmaps(scene, atlas, udim, level, lighting);
            addBakedLayers(scene, atlas, udim, *lighting.layers);
            if (options.lightgrid)
                addLightgrid(scene, level, diagnostics);
        },
        [&] {
            addNodes(scene, level, primitivesOf(std::move(surfaces), materials, atlas, udim, styled, scene), names);
        });
    if (options.baseTextures && (memory == nullptr || !recallTextures(*memory, scene))) {
        const std::size_t first = scene.images.size();
        if (options.sky)
            addSky(scene, level, textureFolder, assets);
        addBaseTextures(scene, textureFolder, assets, diagnostics);
        addFinishes(scene, textureFolder, assets, diagnostics);
        if (memory != nullptr)
            memory->textures = {scene.materials,
                                first,
                                {scene.images.begin() + static_cast<std::ptrdiff_t>(first), scene.images.end()},
                                scene.sky};
    }
    if (options.preview)
        turnIntoPreview(scene, encodedTiles(atlas, level, options), names);
    else if (scene.sky)
        scene.skyTriangles = skyTrianglesOf(level, assets, options);
    if (options.collision)
        addCollision(scene, level);
    if (options.punctualLights && lighting.lights)
        addPunctualLights(scene, *lighting.lights, names, diagnostics);
    else if (options.punctualLights)
        addPunctualLights(scene, readLights(level, assets, {}, {}, diagnostics), names, diagnostics);
}

} // namespace

Scene buildScene(const Level& level, const std::string& name, const std::string& textureFolder, const Assets& assets,
                 const ExportOptions& options, Diagnostics& diagnostics, const Lighting* lighting,
                 ExportMemory* memory) {
    const bool hdr = options.range == LightRange::Hdr;
    Lighting light;
    if (lighting != nullptr)
        light = hdr ? *lighting : Lighting{{}, lighting->lights, lighting->layers};
    else if (hdr)
        light = lightingOfBytes(level);
    Scene scene{.name = name, .options = options, .fogs = shading::fogVolumes(level, assets)};
    const std::vector<FloatImage> unsummed = hasStyledLight(level) ? light.lightmaps : std::vector<FloatImage>{};
    std::optional<Level> steady;
    if (hasStyledLight(level))
        steady = hdr ? withStylesOn(level, light) : withStylesOn(level);
    if (light.layers && steady)
        light.layers = std::make_shared<BakedLayers>(withCopiedPages(*light.layers, level, *steady));
    else if (!light.layers && !options.preview)
        light.layers = std::make_shared<BakedLayers>(readLayers(steady ? *steady : level, diagnostics));
    if (steady && !options.preview)
        scene.styles = stylePatterns(level, assets);
    if (!scene.styles.empty())
        light.layers = std::make_shared<BakedLayers>(withSlotLayers(*light.layers, level, unsummed, *steady));
    fillScene(scene, steady ? *steady : level, level, light, textureFolder, assets, diagnostics, memory);
    return scene;
}

} // namespace q3kiln
