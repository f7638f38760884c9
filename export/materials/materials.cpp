#include "export/materials/materials.h"

#include "core/text.h"
#include "export/light/encoding.h"
#include "export/materials/plain_stages.h"
#include "export/scene/conventions.h"

#include <fmt/core.h>

#include <map>

namespace q3kiln {
namespace {

/// Sorts after every tile, so that a shader's plain name goes to its lightmapped surfaces.
constexpr int kNoTile = std::numeric_limits<int>::max();

/// glTF has no fog, so the faces that bound it become a half-clear sheet of its colour.
std::optional<Vec4> fogSheet(const LevelShader& compiled, const Shader& script) {
    if (!script.stages.empty() || (!script.hasFogParms && (compiled.contents & contents::kFog) == 0))
        return std::nullopt;
    const Vec3 colour = script.hasFogParms ? glm::clamp(script.fogColour, 0.0F, 1.0F) : Vec3(0.5F);
    return glm::min(Vec4(decoded(colour), 0.5F), 1.0F);
}

SceneMaterial materialOf(const shading::Likeness& likeness, int tile, bool levelIsLit, const ExportOptions& options) {
    using Light = SceneMaterial::Light;
    SceneMaterial material{.tile = tile == kNoTile ? -1 : tile,
                           .blend = likeness.blend,
                           .stScale = likeness.stScale,
                           .clamp = likeness.clamp,
                           .twoSided = likeness.twoSided};
    if (likeness.tint != Vec4(1))
        material.tint = glm::clamp(Vec4(decoded(Vec3(likeness.tint)), likeness.tint.a), 0.F, 1.F);
    const LightEncoding encoding(options.range, options.overbrightBits);
    if (!likeness.lit) {
        material.light = Light::Self;
    } else if (tile != kNoTile) {
        material.light = Light::Lightmap;
        material.gain = options.range == LightRange::Hdr ? Gain{} : encoding.texelGain();
    } else if (levelIsLit) {
        // Even for a $lightmap stage, which the game leaves white here: a prop that glows is no use in any other
        // engine.
        material.light = Light::Vertex;
        material.gain = encoding.vertexGain();
    }
    return material;
}

/// It does not depend on the level's other materials, unless two that look the same need telling apart.
std::string suffixOf(const SceneMaterial& material, bool isOnlyOne) {
    if (material.tile >= 0)
        return material.tile == 0 ? "" : fmt::format("_tile{}", material.tile + 1);
    return material.light == SceneMaterial::Light::Vertex || !isOnlyOne ? "_vertexlit" : "";
}

/// Its own materials take no vertex light beside their lamps, and add glow as linear light, which is fainter than a
/// script's author saw it.
bool isBeyondGodot(const SceneMaterial& material, const Shader& script) {
    return material.light == SceneMaterial::Light::Vertex ||
           (!script.where.file.empty() && !material.resolved.likeness.glowImage.empty());
}

SceneStages stagesOf(const SceneMaterial& material, const std::vector<std::size_t>& users,
                     const std::vector<DrawnSurface>& surfaces, const Level& level, const ExportOptions& options) {
    SceneStages stages{.images = std::vector<std::vector<int>>(material.resolved.stages.size())};
    for (const std::size_t user : users) {
        const Surface& surface = level.surfaces[surfaces[user].surface];
        stages.styled |= material.light == SceneMaterial::Light::Lightmap && styleCount(surface) > 1;
        if (surface.fog >= 0)
            stages.fogs.insert(surface.fog);
    }
    stages.needCode = stages.styled || !stages.fogs.empty() || !hasPlainStages(material, identityOf(options));
    return stages;
}

} // namespace

Materials chooseMaterials(const Level& level, const std::vector<DrawnSurface>& surfaces, const Atlas& atlas,
                          const Assets& assets, const ExportOptions& options) {
    struct Users {
        int shader = 0;
        std::vector<std::size_t> surfaces;
    };
    // A level lists a shader again for each set of flags, and in any case of letters.
    std::map<std::string, std::map<int, Users>> byName;
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        const DrawnSurface& surface = surfaces[i];
        // Unreal samples all tiles as one virtual texture.
        const int tile = surface.page < 0                   ? kNoTile
                         : options.engine == Engine::Unreal ? 0
                                                            : atlas.places[surface.page].tile;
        auto& byTile = byName[lowerCase(level.shaders[surface.shader].name)];
        byTile.try_emplace(tile, Users{surface.shader}).first->second.surfaces.push_back(i);
    }

    Materials result{.ofSurface = std::vector<int>(surfaces.size())};
    EngineNames names(options.engine, EngineNames::Of::Materials);
    names.take(kCollisionMaterial);
    const bool levelIsLit = hasLight(level);
    for (const auto& [key, byTile] : byName) {
        const Users& firstUsers = byTile.begin()->second;
        const std::string& shader = level.shaders[firstUsers.shader].name;
        const Shader& script = assets.shader(shader);
        const std::optional<Vec4> fog = fogSheet(level.shaders[firstUsers.shader], script);
        shading::ResolvedShader resolved = shading::resolveShader(script, assets);
        if (fog)
            resolved.likeness = {{.blend = Appearance::Blend::Alpha, .twoSided = script.twoSided, .lit = false}};
        for (const auto& [tile, users] : byTile) {
            SceneMaterial material = materialOf(resolved.likeness, tile, levelIsLit, options);
            material.name =
                names.take(materialName(materialPatternOf(options), shader) + suffixOf(material, byTile.size() == 1));
            material.shader = shader;
            material.fog = fog;
            material.nearest = resolved.nearest;
            material.surfaceLight = script.light.surfaceLight;
            material.resolved = resolved;
            if (!options.preview) {
                material.stages = stagesOf(material, users.surfaces, surfaces, level, options);
                material.stages->needCode |= options.engine == Engine::Godot && isBeyondGodot(material, script);
            }
            const int index = appended(result.materials, std::move(material));
            for (const std::size_t surface : users.surfaces)
                result.ofSurface[surface] = index;
        }
    }
    return result;
}

} // namespace q3kiln
