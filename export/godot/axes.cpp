#include "export/godot/axes.h"

#include "export/godot/text_resource.h"
#include "export/scene/space.h"

#include <numbers>

namespace q3kiln::godot {
namespace {

/// The light that a normal (x, y, z) gets is that which (z, y, -x) got.
Harmonics turnedLight(const Harmonics& c) {
    constexpr float kRoot3 = std::numbers::sqrt3_v<float>;
    return {c[0], c[1], c[3], -c[2], -c[5], c[4], (kRoot3 * c[8] - c[6]) / 2.F, -c[7], (kRoot3 * c[6] + c[8]) / 2.F};
}

} // namespace

Vec4 Axes::rotation(const Vec4& rotation) const {
    constexpr float kHalfRoot2 = std::numbers::sqrt2_v<float> / 2;
    return turned_ ? relativeTo({0, kHalfRoot2, 0, kHalfRoot2}, rotation) : rotation;
}

Probes Axes::probes(Probes probes) const {
    if (!turned_ || probes.points.empty())
        return probes;
    for (Vec3& place : probes.points)
        place = point(place);
    for (Harmonics& light : probes.light)
        light = turnedLight(light);
    for (Probes::Node& node : probes.tree)
        node.normal = point(node.normal);
    Bounds bounds;
    bounds.add(point(probes.bounds.min));
    bounds.add(point(probes.bounds.max));
    probes.bounds = bounds;
    return probes;
}

std::string Axes::holding(const Vec3& pivot) const {
    return transform(point(Vec3(0) - pivot), rotation());
}

} // namespace q3kiln::godot
