#include "export/godot/light_curve.h"

#include "core/parallel.h"
#include "export/light/encoding.h"

#include <algorithm>
#include <cmath>

namespace q3kiln::godot {
namespace {

double meanOf(const SceneFile& file) {
    try {
        const Image image = decodeImage(file.bytes, file.path);
        double sum = 0;
        for (const Rgba8& pixel : image.pixels)
            sum += pixel.r + pixel.g + pixel.b;
        return sum / (3 * 255 * static_cast<double>(image.pixels.size()));
    } catch (const Error&) {
        return 1; // It is passed on for Godot to make what it can of.
    }
}

} // namespace

Vec3 LightCurve::linear(const Vec3& light) const {
    return decoded(light * usualTexel) / srgbToLinear(usualTexel);
}

LightCurve lightCurveFor(const Scene& scene) {
    // In steps, so that a small change to the map does not change every material.
    constexpr double kSteps = 10;
    std::vector<double> areas(scene.images.size());
    for (const SceneMesh& mesh : scene.meshes) {
        for (const ScenePrimitive& part : mesh.primitives) {
            const SceneMaterial& material = scene.materials[part.material];
            if (material.light != SceneMaterial::Light::Lightmap || material.baseImage < 0 || part.scenery)
                continue;
            for (auto corner = part.indices.begin(); corner != part.indices.end(); corner += 3) {
                const DVec3 first = part.positions[corner[0]];
                areas[material.baseImage] += glm::length(
                    glm::cross(DVec3(part.positions[corner[1]]) - first, DVec3(part.positions[corner[2]]) - first));
            }
        }
    }
    std::vector<double> means(areas.size());
    parallelFor(areas.size(), [&](std::size_t i) { means[i] = areas[i] > 0 ? meanOf(scene.images[i]) : 0; });
    double sum = 0;
    double area = 0;
    for (std::size_t i = 0; i < areas.size(); ++i) {
        sum += means[i] * areas[i];
        area += areas[i];
    }
    return area > 0 ? LightCurve{static_cast<float>(std::max(std::round(sum / area * kSteps), 2.0) / kSteps)}
                    : LightCurve{};
}

} // namespace q3kiln::godot
