#include "export/build_scene.h"

#include "bsp/level/light_styles.h"
#include "core/parallel.h"
#include "export/geometry/collision.h"
#include "export/geometry/nodes.h"
#include "export/geometry/primitives.h"
#include "export/light/layers.h"
#include "export/light/lightgrid.h"
#include "export/light/lightmaps.h"
#include "export/light/punctual.h"
#include "export/materials/base_textures.h"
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

/// `level` has steady light only. `lighting` is filled for LightRange::Hdr alone.
void fillScene(Scene& scene, const Level& level, const Lighting& lighting, const std::string& textureFolder,
               const Assets& assets, Diagnostics& diagnostics, ExportMemory* memory) {
    const ExportOptions& options = scene.options;
    if (!hasLight(level))
        diagnostics.note("the level has not been lit, so it is exported at full brightness");
    reportOtherEncodings(level.entities, diagnostics);
    const std::vector<DrawnSurface> surfaces = drawnSurfaces(level, assets, options, diagnostics);
    if (surfaces.empty())
        diagnostics.warn("the scene is empty: every surface is sky, a tool texture or dropped by a pattern");
    const UdimSet udim = udimSetOf(scene.name, options);
    const Atlas atlas = atlasFor(level, surfaces, udim, options, diagnostics);
    const Materials materials = chooseMaterials(level, surfaces, atlas, assets, options);
    scene.materials = materials.materials;

    EngineNames names(options.engine, EngineNames::Of::Nodes);
    parallelInvoke(
        [&] {
            if (options.preview)
                return;
            addLightmaps(scene, atlas, udim, level, lighting);
            addBakedLayers(scene, atlas, udim, level, diagnostics);
            if (options.lightgrid)
                addLightgrid(scene, level, diagnostics);
        },
        [&] { addNodes(scene, level, primitivesOf(surfaces, materials, atlas, udim, options), names); });
    if (options.baseTextures && (memory == nullptr || !recallTextures(*memory, scene))) {
        const std::size_t first = scene.images.size();
        addBaseTextures(scene, materials.shaders, textureFolder, assets, diagnostics);
        if (options.sky)
            addSky(scene, level, textureFolder, assets);
        if (memory != nullptr)
            memory->textures = {scene.materials,
                                first,
                                {scene.images.begin() + static_cast<std::ptrdiff_t>(first), scene.images.end()},
                                scene.sky};
    }
    if (options.preview)
        turnIntoPreview(scene, encodedTiles(atlas, level, options), names);
    if (options.collision)
        addCollision(scene, level);
    if (options.punctualLights)
        addPunctualLights(scene, level, assets, names, diagnostics);
}

} // namespace

Scene buildScene(const Level& level, const std::string& name, const std::string& textureFolder, const Assets& assets,
                 const ExportOptions& options, Diagnostics& diagnostics, const Lighting* lighting,
                 ExportMemory* memory) {
    const bool hdr = options.range == LightRange::Hdr;
    Lighting unclamped;
    if (hdr)
        unclamped = lighting != nullptr ? *lighting : lightingOfBytes(level);
    std::optional<Level> steady;
    if (hasStyledLight(level))
        steady = hdr ? withStylesOn(level, unclamped) : withStylesOn(level);
    Scene scene{.name = name, .options = options};
    fillScene(scene, steady ? *steady : level, unclamped, textureFolder, assets, diagnostics, memory);
    return scene;
}

} // namespace q3kiln
