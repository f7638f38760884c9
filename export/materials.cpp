#include "q3kiln/export/materials.h"

#include "q3kiln/core/text.h"
#include "q3kiln/export/names.h"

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
    return glm::min(Vec4(srgbToLinear(colour.r), srgbToLinear(colour.g), srgbToLinear(colour.b), 0.5F), 1.0F);
}

SceneMaterial materialOf(const std::string& shader, const Appearance& look, int tile) {
    return {.shader = shader,
            .lightImage = tile == kNoTile ? -1 : tile,
            .blend = look.blend,
            .stScale = look.stScale,
            .clamp = look.clamp,
            .twoSided = look.twoSided,
            .selfLit = !look.lit};
}

} // namespace

Materials chooseMaterials(const Level& level, const std::vector<DrawnSurface>& surfaces, const Atlas& atlas,
                          const Assets& assets, const std::string& namePattern) {
    struct Users {
        int shader = 0;
        std::vector<std::size_t> surfaces;
    };
    // A level lists a shader again for each set of flags, and in any case of letters.
    std::map<std::string, std::map<int, Users>> byName;
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        const DrawnSurface& surface = surfaces[i];
        const int tile = surface.page < 0 ? kNoTile : atlas.places[surface.page].tile;
        auto& byTile = byName[lowerCase(level.shaders[surface.shader].name)];
        byTile.try_emplace(tile, Users{surface.shader}).first->second.surfaces.push_back(i);
    }

    Materials result{.ofSurface = std::vector<int>(surfaces.size())};
    UniqueNames names;
    for (const auto& [key, byTile] : byName) {
        const auto& [firstTile, firstUsers] = *byTile.begin();
        const std::string& shader = level.shaders[firstUsers.shader].name;
        const Shader& script = assets.shader(shader);
        const std::optional<Vec4> fog = fogSheet(level.shaders[firstUsers.shader], script);
        const Appearance look =
            fog ? Appearance{.blend = Appearance::Blend::Alpha, .twoSided = script.twoSided, .lit = false}
                : appearanceOf(script, assets);
        for (const auto& [tile, users] : byTile) {
            std::string name = validUtf8(materialName(namePattern, shader));
            if (tile != firstTile)
                name += tile == kNoTile ? "_vertexlit" : fmt::format("_tile{}", tile + 1);
            for (const std::size_t surface : users.surfaces)
                result.ofSurface[surface] = static_cast<int>(result.materials.size());
            result.materials.push_back(materialOf(shader, look, tile));
            result.materials.back().name = names.take(name);
            result.materials.back().fog = fog;
            result.appearances.push_back(look);
        }
    }
    return result;
}

} // namespace q3kiln
