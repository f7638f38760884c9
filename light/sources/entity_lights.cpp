#include "light/sources/sources.h"

#include "bsp/light_keys.h"
#include "light/sources/penumbra.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

using namespace light_keys;

Falloff falloffOf(const Entity& entity, const SourceOptions& options) {
    const bool linearFlag = (entity.spawnflags() & kLinearFlag) != 0;
    const bool angleFlag = (entity.spawnflags() & kNoAngleFlag) != 0;
    Falloff falloff;
    falloff.linear = linearFlag != options.linearByDefault;
    falloff.byAngle = options.linearByDefault ? linearFlag || angleFlag : !linearFlag && !angleFlag;
    falloff.fade = fadeOf(entity);
    falloff.extraDistance = nonZero(entity, {"_extradist"}, options.extraDistance);
    falloff.halfLambert = options.halfLambert;
    if (const float angleScale = nonZero(entity, {"_anglescale"}, 0); angleScale > 0) {
        falloff.byAngle = true;
        falloff.angleScale = angleScale;
    }
    return falloff;
}

/// All but its position. Its strength is still the bare intensity.
Light lightOf(const Entity& entity, const SourceOptions& options) {
    Light light;
    const Vec3 written = writtenColour(entity.vector({"_color"}).value_or(DVec3{1}), options);
    light.colour = (entity.spawnflags() & kRawColourFlag) != 0 ? written : normalisedColour(written);
    light.strength = intensityOf(entity);
    if (light.strength < 0) {
        light.strength = -light.strength;
        light.colour = -light.colour;
    }
    light.cutoff = light.gridCutoff = kPointCutoff;
    light.channel.style = options.styles ? static_cast<int>(nonZero(entity, {"_style", "style"}, 0)) : 0;
    light.channel.filterRadius = std::max(nonZero(entity, {"_filterradius", "_filteradius", "_filter"}, 0), 0.0F);
    light.channel.indirect = {amountOf(entity, {"_indirectscale", "_bouncescale"}).value_or(1),
                              amountOf(entity, {"_indirectsaturation"}).value_or(1)};
    light.lightsSurfaces = !entity.is("lightJunior");
    light.lightsGrid = (entity.spawnflags() & kNoGridFlag) == 0;
    light.falloff = falloffOf(entity, options);
    return light;
}

/// Copies of the light within a cube around it. One that would be behind a wall stops short of it.
void addSpreadLight(Light light, float spread, int copies, const BakeScene& scene, Sources& sources) {
    light.strength /= static_cast<float>(copies);
    for (int copy = 0; copy < copies; ++copy) {
        const DVec3 inCube =
            glm::fract(0.5 + static_cast<double>(copy) * DVec3(0.8191725134, 0.6710436067, 0.5497004779));
        Vec3 step = Vec3(2.0 * inCube - 1.0) * spread;
        if (step != Vec3{0})
            if (const std::optional<Hit> wall = scene.surroundings().opaque().nearest({light.position, step, 0, 1}))
                step *= wall->t * 0.9F;
        sources.lights.emplace_back(light).position += step;
    }
}

} // namespace

void addEntityLights(const BakeScene& scene, const LightOptions& options, Sources& sources, Diagnostics& diagnostics) {
    const Level& level = scene.level();
    const std::vector<SourceEntity> lights = lightEntities(level);
    const auto targets = targetOrigins(level);

    std::vector<Location> buried;
    for (const auto& [entity, place] : lights) {
        const Location where{level.source ? level.source->mapName : "", place.line, place.entity};
        Light light = lightOf(entity, options.sources);
        if (light.channel.style < 0 || light.channel.style >= kNoStyle - 1) {
            diagnostics.warn("a light's style must be from 0 to 253; this one is taken as steady", where);
            light.channel.style = 0;
        }
        const Vec3 origin = entity.origin();
        const float spread = std::max(nonZero(entity, {"_deviance", "_deviation", "_jitter"}, 0), 0.0F);
        const int copies =
            spread > 0 ? std::clamp(static_cast<int>(nonZero(entity, {"_samples"}, 1)), 1, kMaxLightCopies) : 1;
        float scale = light.falloff.linear ? kLinearScale * options.sources.linearScale
                                           : kInverseSquareScale * options.sources.pointScale;

        if (const std::string_view name = entity.text({"target"}); !name.empty() && !targets.contains(name)) {
            diagnostics.warn(fmt::format("no entity has the targetname \"{}\", so this light shines every way", name),
                             where);
        } else if (!name.empty()) {
            const Vec3 aim = targets.at(name) - origin;
            const Vec3 axis = unitOr(aim, Vec3{0, 0, -1});
            if (entity.flag({"_sun"})) {
                addSpreadSun({-axis, light.colour * light.strength * options.sources.skyScale, nullptr, light.channel,
                              light.lightsSurfaces, light.lightsGrid,
                              penumbraOf(sourceSizeOf(entity, true), true, sources.world)},
                             spread, copies, sources);
                continue;
            }
            light.falloff.linear = false;
            light.falloff.byAngle = true;
            light.falloff.spotAxis = axis;
            light.falloff.spotSlope = spotSlopeOf(entity, aim);
            scale = kInverseSquareScale * options.sources.spotScale;
        }
        light.strength *= scale;
        light.penumbra = penumbraOf(sourceSizeOf(entity, false), false, sources.world);
        if (const std::optional<Vec3> open = openPointNear(origin, scene.solids())) {
            light.position = *open;
            const int made = light.penumbra.radius > 0 ? 1 : copies;
            addSpreadLight(std::move(light), spread, made, scene, sources);
        } else {
            buried.push_back(where);
        }
    }
    if (!buried.empty())
        diagnostics.warn(
            buried.size() == 1
                ? "this light is inside a brush or outside the level, so it gives no light; move it into the open"
                : fmt::format("this light and {} more are inside brushes or outside the level, so they give no light; "
                              "move them into the open",
                              buried.size() - 1),
            buried[0]);
}

} // namespace q3kiln
