#include "export/light/punctual.h"

#include "export/light/encoding.h"
#include "export/scene/space.h"

#include <glm/exponential.hpp>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

using Type = PunctualLight::Type;

/// Matte white under pi lux has a radiance of 1.
constexpr double kLuxOfWhite = std::numbers::pi;
constexpr double kWidestCone = 1.57;
constexpr double kFarthest = 1e9;
constexpr double kRoom = 256;

/// From summed light to what an engine must give.
struct Exposure {
    double white; ///< the sum that shows a texture unchanged
    double gamma; ///< see LightLimits

    Exposure(const ExportOptions& options, const LightLimits& limits)
        : white(64 * std::pow(std::ldexp(255.0, -options.overbrightBits) / 64, limits.gamma)), gamma(limits.gamma) {}

    double luxOf(double sum) const {
        return kLuxOfWhite * srgbToLinear(static_cast<float>(std::min(std::pow(sum / white, 1 / gamma), 1e6)));
    }
    /// Linear, with 1 in its brightest channel.
    Vec3 hueOf(const DVec3& colour) const {
        return glm::min(decoded(glm::pow(colour / largest(colour), DVec3(1 / gamma))), 1.0F);
    }
};

/// Where the law falls to `level`, by bisection.
double distanceTo(double level, const Falloff& law, double strength) {
    double near = 0;
    double far = kFarthest;
    for (int halving = 0; halving < 80; ++halving)
        (law.at(strength, (near + far) / 2) > level ? near : far) = (near + far) / 2;
    return near;
}

/// No law of a map is physical, so the two agree at one distance: where the light gives white or, if it is too weak for
/// that, half of its peak. One that never falls so far is matched across a room.
PunctualLight pointOf(Falloff law, double strength, const Exposure& exposure, double metresPerUnit) {
    law.nearest = law.softening = 0;
    const double level = std::min(exposure.white, law.at(strength, 0) / 2);
    if (law.at(strength, kFarthest) > level)
        return {.intensity = exposure.luxOf(law.at(strength, kRoom)) * std::pow(kRoom * metresPerUnit, 2)};
    const bool ends = law.slope > 0 || law.range.width > 0;
    return {.intensity = exposure.luxOf(level) * std::pow(distanceTo(level, law, strength) * metresPerUnit, 2),
            .range = ends ? distanceTo(0, law, strength) * metresPerUnit : 0};
}

/// An edge of constant width is taken where the cone is aimed.
void narrow(PunctualLight& light, const Cone& cone) {
    const auto angleOf = [](double versine) { return std::acos(std::max(1 - versine, 0.0)); };
    double outer = cone.rim.width > 0 ? angleOf(cone.rim.start + cone.rim.width) : kWidestCone;
    double inner = angleOf(cone.rim.start);
    if (cone.slope > 0) {
        outer = std::atan(double{cone.slope});
        inner = std::atan(cone.slope - cone.edgeWidth / std::max<double>(cone.focus, 1));
    }
    light.type = Type::Spot;
    light.outerAngle = std::clamp(outer, 1e-3, kWidestCone);
    light.innerAngle = std::clamp(inner, 0.0, 0.99 * light.outerAngle);
}

struct AimedLight {
    PunctualLight light;
    std::optional<Vec3> aim;
};

/// Nothing for what glTF cannot say: domes, glowing meshes and lights that subtract.
std::optional<AimedLight> punctualOf(const LightSource& source, const Exposure& exposure,
                                     const ExportOptions& options) {
    const DVec3 colour = glm::clamp(source.colour, 0.0F, 1e9F);
    const double strength = std::min(source.strength, 1e30F) * largest(colour);
    if (!(strength > 0))
        return std::nullopt;
    AimedLight aimed;
    if (const auto* sun = std::get_if<SunShape>(&source.shape)) {
        aimed = {{.type = Type::Directional, .intensity = exposure.luxOf(strength)}, -sun->direction};
    } else if (const auto* point = std::get_if<PointShape>(&source.shape)) {
        aimed.light = pointOf(source.falloff, strength, exposure, options.metresPerUnit);
        if (point->cone.narrows()) {
            narrow(aimed.light, point->cone);
            aimed.aim = point->cone.axis;
        }
    } else {
        return std::nullopt;
    }
    // Godot takes the number as a light's energy, which is 1 where it shows a matte texture unchanged.
    if (options.engine == Engine::Godot)
        aimed.light.intensity /= kLuxOfWhite;
    aimed.light.colour = exposure.hueOf(colour);
    return aimed;
}

} // namespace

void addPunctualLights(Scene& scene, const LevelLights& lights, EngineNames& names, Diagnostics& diagnostics) {
    std::vector<int> entityNodes;
    for (int node = 1; node < std::ssize(scene.nodes); ++node)
        if (scene.nodes[node].keys.isLight())
            entityNodes.push_back(node);

    const Exposure exposure(scene.options, lights.limits);
    const std::size_t before = scene.nodes.size();
    for (const bool ofEntities : {true, false}) {
        for (const LightSource& source : lights.sources) {
            if ((source.entity >= 0) != ofEntities || source.entity >= std::ssize(entityNodes))
                continue;
            const std::optional<AimedLight> aimed = punctualOf(source, exposure, scene.options);
            if (!aimed)
                continue;
            const int parent = ofEntities ? entityNodes[source.entity] : 0;
            scene.nodes.push_back({.name = names.take(ofEntities ? scene.nodes[parent].name + "_light" : "sun"),
                                   .kind = SceneNode::Kind::Light,
                                   .parent = parent,
                                   .rotation = aimed->aim
                                                   ? relativeTo(scene.nodes[parent].rotation, lookingAlong(*aimed->aim))
                                                   : kNoRotation,
                                   .light = aimed->light});
        }
    }
    if (scene.nodes.size() == before)
        diagnostics.note("the level has no light entity or sun to export; other compilers remove lights from the BSP");
}

} // namespace q3kiln
