#include "export/light/punctual.h"

#include "bsp/light_keys.h"
#include "export/light/encoding.h"
#include "export/scene/space.h"
#include "export/scene/surfaces.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

using namespace light_keys;
using Type = PunctualLight::Type;

/// Matte white under pi lux has a radiance of 1.
constexpr double kLuxOfWhite = std::numbers::pi;

class Conversion {
public:
    explicit Conversion(const ExportOptions& options)
        : white_(std::ldexp(255.0, -options.overbrightBits)), metresPerUnit_(options.metresPerUnit) {}

    PunctualLight sun(double bytes) const { return {.type = Type::Directional, .intensity = lux(bytes)}; }

    PunctualLight point(double intensity) const {
        return {.intensity = candela(white_, std::sqrt(intensity * kInverseSquareScale / white_))};
    }

    /// One that is too weak to reach white is matched at half its reach.
    PunctualLight linear(double intensity, double fade) const {
        const double peak = intensity * kLinearScale;
        const double bytes = std::min(white_, peak / 2);
        return {.intensity = candela(bytes, (peak - bytes) / fade), .range = peak / fade * metresPerUnit_};
    }

    /// The edge of Quake's cone fades over 32 units, which is taken at the target.
    PunctualLight spot(double intensity, double slope, double distance) const {
        PunctualLight light = point(intensity);
        light.type = Type::Spot;
        light.outerAngle = std::clamp(std::atan(slope), 1e-3, 1.57);
        light.innerAngle = std::clamp(std::atan(slope - 32 / std::max(distance, 1.0)), 0.0, 0.99 * light.outerAngle);
        return light;
    }

private:
    double lux(double bytes) const {
        return kLuxOfWhite * srgbToLinear(static_cast<float>(std::min(bytes / white_, 1e6)));
    }
    double candela(double bytes, double units) const { return lux(bytes) * std::pow(units * metresPerUnit_, 2); }

    double white_; ///< the stored light that shows a texture unchanged
    double metresPerUnit_;
};

/// Linear, with 1 in its brightest channel.
Vec3 hueOf(const DVec3& written) {
    const DVec3 colour = glm::max(written, 0.0);
    return largest(colour) > 0 ? glm::min(decoded(colour / largest(colour)), 1.0F) : Vec3(1);
}

/// `aim` runs to its target, if it has one.
PunctualLight lightOf(const Entity& keys, const std::optional<Vec3>& aim, const Conversion& convert) {
    const DVec3 colour = keys.vector({"_color"}).value_or(DVec3(1));
    const bool raw = (keys.spawnflags() & kRawColourFlag) != 0;
    const double intensity = intensityOf(keys) * (raw ? std::clamp(largest(colour), 1e-9, 1e9) : 1);
    PunctualLight light;
    if (aim && keys.flag({"_sun"}))
        light = convert.sun(intensity);
    else if (aim)
        light = convert.spot(intensity, spotSlopeOf(keys, *aim), glm::length(*aim));
    else if ((keys.spawnflags() & kLinearFlag) != 0)
        light = convert.linear(intensity, fadeOf(keys));
    else
        light = convert.point(intensity);
    light.colour = hueOf(colour);
    return light;
}

} // namespace

void addPunctualLights(Scene& scene, const Level& level, const Assets& assets, EngineNames& names,
                       Diagnostics& diagnostics) {
    const Conversion convert(scene.options);
    const auto targets = targetOrigins(level);
    std::vector<SceneNode> added;
    for (int i = 0; i < std::ssize(scene.nodes); ++i) {
        const SceneNode& node = scene.nodes[i];
        if (node.kind != SceneNode::Kind::Point || !node.keys.isLight() || intensityOf(node.keys) <= 0)
            continue;
        std::optional<Vec3> aim;
        if (const std::string_view target = node.keys.text({"target"}); !target.empty() && targets.contains(target))
            aim = withinReach(targets.at(target)) - withinReach(node.keys.origin());
        added.push_back({.name = names.take(node.name + "_light"),
                         .kind = SceneNode::Kind::Light,
                         .parent = i,
                         .rotation = aim ? relativeTo(node.rotation, lookingAlong(*aim)) : kNoRotation,
                         .light = lightOf(node.keys, aim, convert)});
    }
    for (const Shader* sky : skiesOf(level, assets)) {
        for (const ShaderSun& sun : sky->light.suns) {
            PunctualLight light = convert.sun(std::max(sun.intensity, 0.0F));
            light.colour = hueOf(sun.colour);
            added.push_back({.name = names.take("sun"),
                             .kind = SceneNode::Kind::Light,
                             .parent = 0,
                             .rotation = rotationOf(Camera{.yaw = sun.azimuth + 180, .pitch = sun.elevation}),
                             .light = light});
        }
    }
    if (added.empty())
        diagnostics.note("the level has no light entity or sun to export; other compilers remove lights from the BSP");
    scene.nodes.insert(scene.nodes.end(), added.begin(), added.end());
}

} // namespace q3kiln
