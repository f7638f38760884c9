#include "q3kiln/export/build_scene.h"

#include "q3kiln/bsp/level_queries.h"
#include "q3kiln/bsp/light_layers.h"
#include "q3kiln/core/parallel.h"
#include "q3kiln/export/base_textures.h"
#include "q3kiln/export/light_encoding.h"
#include "q3kiln/export/materials.h"
#include "q3kiln/export/names.h"
#include "q3kiln/export/udim.h"

#include <fmt/core.h>

#include <bit>
#include <map>
#include <set>

namespace q3kiln {
namespace {

constexpr int kMinAtlasSize = 16;
constexpr int kMaxOverbrightBits = 7;

Atlas atlasFor(const Level& level, const std::vector<DrawnSurface>& surfaces, int maxSide, Diagnostics& diagnostics) {
    std::vector<UvBounds> used(level.lightmaps.size());
    for (const DrawnSurface& surface : surfaces) {
        if (surface.page < 0)
            continue;
        for (const int corner : surface.mesh.indices)
            used[surface.page].add(surface.mesh.vertices[corner].lightmapUv[0]);
    }
    Atlas atlas = packAtlas(level.lightmaps, used, maxSide);
    for (const Image& tile : atlas.tiles) {
        if (std::max(tile.width, tile.height) > maxSide)
            diagnostics.warn(
                fmt::format("the level's lightmap pages do not fit an atlas of {}, so its tiles are larger: "
                            "light it with smaller pages to keep to that size",
                            maxSide));
    }
    return atlas;
}

std::vector<SceneImage> lightmapImages(const Atlas& atlas, const UdimSet& udim, const LightEncoding& encoding) {
    std::vector<SceneImage> images(atlas.tiles.size());
    parallelFor(images.size(), [&](std::size_t i) {
        Image tile = atlas.tiles[i];
        parallelFor(tile.height, [&](std::size_t row) {
            for (int x = 0, y = static_cast<int>(row); x < tile.width; ++x)
                tile.at(x, y) = encoding.texel(tile.at(x, y));
        });
        images[i] = {udim.fileName(static_cast<int>(i)), encodePng(tile)};
    });
    return images;
}

/// Quake's Z-up space is right-handed too, so this is a rotation and triangles keep their winding.
Vec3 yUp(const Vec3& v) {
    return {v.x, v.z, 0 - v.y};
}

/// The whole repeats to take from a surface's texture UVs, so that they survive an engine's 16-bit floats.
Vec2 wholeRepeats(const Mesh& mesh, const SceneMaterial& material) {
    if (material.clamp || glm::round(material.stScale) != material.stScale)
        return Vec2(0);
    UvBounds bounds;
    for (const Vertex& vertex : mesh.vertices)
        bounds.add(vertex.st);
    return glm::floor(bounds.min / 2.0F + bounds.max / 2.0F);
}

/// Turns the level's vertices into the scene's.
struct VertexConversion {
    const Atlas& atlas;
    const UdimSet& udim;
    LightEncoding encoding;
    double metresPerUnit = 1;
    bool levelIsLit = true;

    Vec3 position(const DVec3& point) const {
        const Vec3 metres(point * metresPerUnit);
        if (!std::isfinite(largest(glm::abs(metres))))
            throw Error(fmt::format("the point ({:g} {:g} {:g}) is too far away to export: mend its brush or entity",
                                    point.x, point.y, point.z));
        return yUp(metres);
    }

    void append(const DrawnSurface& surface, const SceneMaterial& material, ScenePrimitive& primitive) const {
        const auto first = static_cast<std::uint32_t>(primitive.positions.size());
        for (const int corner : surface.mesh.indices)
            primitive.indices.push_back(first + corner);
        const Vec2 repeats = wholeRepeats(surface.mesh, material);
        const Vec2 tileOffset = surface.page < 0 ? Vec2(0) : udim.offset(atlas.places[surface.page].tile);
        for (const Vertex& vertex : surface.mesh.vertices) {
            primitive.positions.push_back(position(vertex.position));
            primitive.normals.push_back(yUp(vertex.normal));
            primitive.textureUvs.push_back(vertex.st - repeats);
            if (surface.page >= 0)
                primitive.lightmapUvs.push_back(atlas.tileUv(surface.page, vertex.lightmapUv[0]) + tileOffset);
            else if (levelIsLit && !material.selfLit)
                primitive.colours.push_back(encoding.vertexColour(vertex.colour[0]));
        }
    }
};

/// A node and a mesh for the world, and for each brush entity that shows anything. Clones share the mesh.
void addModels(Scene& scene, const Level& level, const std::vector<DrawnSurface>& surfaces, const Materials& materials,
               const VertexConversion& conversion) {
    std::map<int, std::map<int, ScenePrimitive>> byModel{{0, {}}};
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        const int material = materials.ofSurface[i];
        ScenePrimitive& primitive = byModel[surfaces[i].model][material];
        primitive.material = material;
        conversion.append(surfaces[i], materials.materials[material], primitive);
    }

    const std::vector<int> owners = modelEntities(level);
    UniqueNames names;
    for (auto& [model, primitives] : byModel) {
        const int mesh = primitives.empty() ? -1 : static_cast<int>(scene.meshes.size());
        const auto addNode = [&, number = model](const Entity& entity) {
            std::string name = number == 0 ? scene.name : std::string(entity.text({"targetname"}));
            if (name.empty())
                name = fmt::format("{}_{}", entity.classname(), number);
            scene.nodes.push_back({.name = names.take(validUtf8(name)),
                                   .translation = number == 0 ? Vec3(0) : conversion.position(entity.origin()),
                                   .extras = entity.pairs});
            scene.nodes.back().mesh = mesh;
        };
        const Entity& owner = level.entities[model == 0 ? 0 : owners[model]];
        addNode(owner);
        if (mesh < 0)
            continue;
        scene.meshes.push_back({.name = scene.nodes.back().name});
        for (auto& [material, primitive] : primitives)
            scene.meshes.back().primitives.push_back(std::move(primitive));
        const std::string_view key = owner.text({"model"});
        for (const Entity& clone : level.entities)
            if (model > 0 && &clone != &owner && clone.text({"model"}) == key && !isTrigger(clone))
                addNode(clone);
    }
}

void reportMissingTextures(const std::vector<SceneMaterial>& materials, Diagnostics& diagnostics) {
    constexpr int kListed = 5;
    std::set<std::string> missing;
    for (const SceneMaterial& material : materials) {
        if (material.baseImage < 0 && !material.fog)
            missing.insert(editorName(material.shader));
    }
    // After compiling, in the same run, the user knows of most of them already.
    for (const Message& message : diagnostics.messages())
        std::erase_if(missing, [&](const std::string& name) {
            return message.text.find("image for textures/" + name + ' ') != std::string::npos ||
                   message.text.find("no texture (" + name + ')') != std::string::npos;
        });
    if (missing.empty())
        return;
    std::string list;
    for (int listed = 0; !missing.empty() && listed < kListed; ++listed)
        list += (listed == 0 ? "" : ", ") + missing.extract(missing.begin()).value();
    if (!missing.empty())
        list += fmt::format(" and {} more", missing.size());
    diagnostics.warn(
        fmt::format("exported in white for want of an image: {}; name the game's folder with --assets", list));
}

/// Appends the images and points the materials at them.
void addBaseTextures(Scene& scene, BaseTextures textures) {
    for (std::size_t i = 0; i < textures.imageOf.size(); ++i) {
        if (textures.imageOf[i] >= 0)
            scene.materials[i].baseImage = static_cast<int>(scene.images.size()) + textures.imageOf[i];
    }
    for (SceneImage& image : textures.images)
        scene.images.push_back(std::move(image));
}

} // namespace

void checkExportOptions(const ExportOptions& options) {
    if (!(options.metresPerUnit >= 1e-6 && options.metresPerUnit <= 1e6))
        throw Error(
            fmt::format("the scale is {}: it must be from 0.000001 to 1000000 metres a unit", options.metresPerUnit));
    if (options.maxAtlasSize < kMinAtlasSize || options.maxAtlasSize > kMaxImageSide ||
        !std::has_single_bit(static_cast<unsigned>(options.maxAtlasSize)))
        throw Error(fmt::format("the atlas size is {}: it must be a power of two from {} to {}", options.maxAtlasSize,
                                kMinAtlasSize, kMaxImageSide));
    if (options.overbrightBits < 0 || options.overbrightBits > kMaxOverbrightBits)
        throw Error(fmt::format("the overbright bits are {}: they must be from 0 to {}", options.overbrightBits,
                                kMaxOverbrightBits));
    if (!(options.patchError >= 0.01F))
        throw Error(fmt::format("the patch error is {}: it must be at least 0.01 units", options.patchError));
    udimSetOf("", options.udimTile);
    materialName(options.materialPattern, "");
}

Scene buildScene(const Level& level, const std::string& name, const std::string& textureFolder, const Assets& assets,
                 const ExportOptions& options, Diagnostics& diagnostics) {
    if (hasStyledLight(level))
        return buildScene(withStylesOn(level), name, textureFolder, assets, options, diagnostics);
    checkExportOptions(options);
    const UdimSet udim = udimSetOf(name, options.udimTile);
    const LightEncoding encoding = lightEncodingOf(options.range, options.overbrightBits);
    const bool isLit = hasLight(level);
    if (!isLit)
        diagnostics.note("the level has not been lit, so it is exported at full brightness");

    const std::vector<DrawnSurface> surfaces = drawnSurfaces(level, assets, options, diagnostics);
    if (surfaces.empty())
        diagnostics.warn("the scene is empty: every surface is sky, a tool texture or dropped by a pattern");
    const Atlas atlas = atlasFor(level, surfaces, options.maxAtlasSize, diagnostics);
    reportTileCount(udim, static_cast<int>(atlas.tiles.size()), diagnostics);
    const Materials materials = chooseMaterials(level, surfaces, atlas, assets, options.materialPattern);

    Scene scene{.name = name, .materials = materials.materials};
    for (SceneMaterial& material : scene.materials)
        material.lightGain = isLit ? encoding.gain : 1;
    BaseTextures textures;
    parallelInvoke([&] { scene.images = lightmapImages(atlas, udim, encoding); },
                   [&] {
                       addModels(scene, level, surfaces, materials,
                                 {atlas, udim, encoding, options.metresPerUnit, isLit});
                       if (options.baseTextures)
                           textures = gatherBaseTextures(materials.appearances, textureFolder, assets, diagnostics);
                   });
    addBaseTextures(scene, std::move(textures));
    if (options.baseTextures)
        reportMissingTextures(scene.materials, diagnostics);
    return scene;
}

} // namespace q3kiln
