#include "bsp/compile/flares.h"

#include "bsp/games/games.h"
#include "bsp/lights/light_keys.h"
#include "bsp/settings/entity_keys.h"

namespace q3kiln {
namespace {

constexpr double kFlareLift = 2;

/// As bright as it can be.
Vec3 hueOf(const Vec3& colour) {
    return largest(colour) > 0 ? glm::max(colour, 0.0F) / largest(colour) : Vec3{1};
}

Vec3 glowOf(const Shader& shader, const Assets& assets) {
    if (shader.light.rgb)
        return hueOf(*shader.light.rgb);
    DVec3 sum{0};
    if (const std::optional<Image> image = assets.image(assets.lightImageName(shader)))
        for (const Rgba8& pixel : image->pixels)
            sum += DVec3(pixel);
    return hueOf(sum);
}

/// Quake 3's name for the usual one stands for the game's own.
const Shader& flareShader(std::string_view name, const Assets& assets) {
    return assets.shader(name.empty() || name == GameEngine{}.flareShader ? gameOf(assets.options()).engine.flareShader
                                                                          : name);
}

DraftSurface flare(const Shader& shader, const DVec3& origin, const DVec3& normal, const Vec3& colour,
                   const MapPlace& place) {
    return {
        {.type = SurfaceType::Flare, .normal = normal, .flareOrigin = origin, .flareColour = colour, .place = place},
        &shader};
}

} // namespace

std::vector<DraftSurface> surfaceFlares(const ModelParts& model, const Assets& assets) {
    std::vector<DraftSurface> flares;
    std::unordered_map<const Shader*, Vec3> colours;
    const auto add = [&](const Shader& shader, const DVec3& centre, const DVec3& normal, const MapPlace& place) {
        if (!colours.contains(&shader))
            colours[&shader] = glowOf(shader, assets);
        flares.push_back(flare(flareShader(shader.geometry.flareShader, assets), centre + normal * kFlareLift, normal,
                               colours[&shader], place));
    };
    for (const Solid& solid : model.solids)
        for (const Side& side : solid.sides)
            if (!side.shader->geometry.flareShader.empty() && (!side.visible.empty() || !side.shader->isDrawn()))
                add(*side.shader, windingCentre(side.visible.empty() ? side.winding : side.visible), side.plane.normal,
                    solid.place);
    for (const DraftSurface& draft : model.surfaces) {
        if (!draft.drawn || draft.shader->geometry.flareShader.empty() || draft.surface.vertices.empty())
            continue;
        DVec3 normal{0};
        for (const Vertex& vertex : draft.surface.vertices)
            normal += vertex.normal;
        add(*draft.shader, boundsOf(draft.surface).centre(), unitOr(normal, DVec3(0, 0, -1)), draft.surface.place);
    }
    return flares;
}

std::vector<DraftSurface> lightFlares(const Map& map, const Assets& assets) {
    std::vector<DraftSurface> flares;
    for (const MapEntity& entity : map.entities) {
        const Entity& keys = entity.keys;
        const std::string_view shader = flareKey("_flareshader").text(keys);
        if (!keys.isLight() || (shader.empty() && !flareKey("_flare").isOn(keys)) ||
            largest(glm::abs(keys.origin())) > kWorldLimit)
            continue;
        const MapEntity* target = targetOf(keys, map);
        const DVec3 down{0, 0, -1};
        flares.push_back(flare(flareShader(shader, assets), keys.origin(),
                               target != nullptr ? unitOr(target->keys.origin() - keys.origin(), down) : down,
                               hueOf(glm::min(colourOfLight(keys), 1e9)), entity.place));
    }
    return flares;
}

} // namespace q3kiln
