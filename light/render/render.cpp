#include "light/render/render.h"

#include "bsp/level/camera.h"
#include "bsp/level/light_styles.h"
#include "bsp/styles/style_patterns.h"
#include "core/parallel.h"
#include "light/render/camera_scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr int kMaxSamples = 16;

void check(const RenderOptions& options) {
    if (std::min(options.width, options.height) < 1 || std::max(options.width, options.height) > kMaxImageSide)
        throw Error(fmt::format("a picture's width and height must be from 1 to {}", kMaxImageSide));
    if (options.samples < 1 || options.samples > kMaxSamples)
        throw Error(fmt::format("the samples along a pixel's side must be from 1 to {}", kMaxSamples));
    if (!(options.fieldOfView > 0 && options.fieldOfView < 180))
        throw Error("the field of view must be between 0 and 180 degrees");
}

/// One row of pixels. `corner` is the direction of the first ray of the picture.
void renderRow(const CameraScene& scene, const Vec3& corner, const RayDifferential& differential, int samples, int y,
               Image& image) {
    std::vector<Vec3> sums(image.width, Vec3{0});
    const int count = image.width * samples * samples;
    LaneVectors directions;
    for (int first = 0; first < count; first += kLanes) {
        const int lanes = std::min(kLanes, count - first);
        for (int lane = 0; lane < lanes; ++lane) {
            const int column = (first + lane) / samples;
            const int row = y * samples + (first + lane) % samples;
            directions.set(lane, corner + differential.across * static_cast<float>(column) +
                                     differential.down * static_cast<float>(row));
        }
        const Lanes<Vec3> colours = scene.coloursAlong(directions, lanes, differential);
        for (int lane = 0; lane < lanes; ++lane)
            sums[(first + lane) / (samples * samples)] += colours[lane];
    }
    for (int x = 0; x < image.width; ++x)
        image.at(x, y) = Rgba8(Rgb8(sums[x] * (255.F / static_cast<float>(samples * samples)) + 0.5F), 255);
}

} // namespace

Image renderLevel(const Level& level, const Assets& assets, const RenderOptions& options) {
    if (hasStyledLight(level))
        return renderLevel(options.time
                               ? withStylesAt(level, styleLevelsAt(stylePatterns(level, assets), *options.time))
                               : withStylesOn(level),
                           assets, options);
    check(options);
    const auto halfWidth = static_cast<float>(std::tan(options.fieldOfView * kRadiansPerDegree / 2));
    const Vec2 halfView{halfWidth, halfWidth * options.height / options.width};
    const Camera camera = options.camera ? *options.camera : defaultCamera(level, halfView);
    const CameraScene scene(level, assets, options, camera);

    const CameraAxes axes = axesOf(camera);
    const float step = 2 * halfWidth / static_cast<float>(options.width * options.samples);
    const Vec3 corner = axes.forward - axes.right * (halfView.x - step / 2) + axes.up * (halfView.y - step / 2);
    const RayDifferential differential{axes.right * step, -axes.up * step};
    Image image(options.width, options.height);
    parallelFor(image.height, [&](std::size_t y) {
        renderRow(scene, corner, differential, options.samples, static_cast<int>(y), image);
    });
    return image;
}

} // namespace q3kiln
