#include "q3kiln/light/store/pages.h"

#include "q3kiln/core/parallel.h"
#include "q3kiln/light/store/tone.h"

namespace q3kiln {
namespace {

struct Rectangle {
    int chart;
    int layer;
    IVec2 size; ///< without padding
    IVec2 corner{0};
};

/// A direction in the frame of the texture's axes on the receiver's surface.
Vec3 inTangentSpace(const Vec3& direction, const Receiver& receiver, const BakeSurface& surface) {
    int nearest = 0;
    float least = std::numeric_limits<float>::max();
    for (int triangle = 0; triangle < surface.triangleCount(); ++triangle) {
        const Triangle corners = surface.triangle(triangle);
        if (const float distance = glm::distance((corners[0] + corners[1] + corners[2]) / 3.0F, receiver.position);
            distance < least) {
            least = distance;
            nearest = triangle;
        }
    }
    const Triangle corners = surface.triangle(nearest);
    const Vec2 second = surface.corner(nearest, 1).st - surface.corner(nearest, 0).st;
    const Vec2 third = surface.corner(nearest, 2).st - surface.corner(nearest, 0).st;
    const float handed = cross(second, third) < 0 ? -1 : 1;
    const Vec3 alongS = ((corners[1] - corners[0]) * third.y - (corners[2] - corners[0]) * second.y) * handed;
    const Vec3 alongT = ((corners[2] - corners[0]) * second.x - (corners[1] - corners[0]) * third.x) * handed;
    const Vec3& normal = receiver.normal;
    const Vec3 tangent = unitOr(alongS - normal * glm::dot(alongS, normal), tangentsOf(normal)[0]);
    const Vec3 across = glm::cross(normal, tangent);
    return {glm::dot(direction, tangent), glm::dot(direction, across) * (glm::dot(across, alongT) < 0 ? -1.0F : 1.0F),
            glm::dot(direction, normal)};
}

struct Texel {
    Rgba8 light{0, 0, 0, 255};
    Rgba8 direction{128, 128, 255, 255};
    Vec3 unclamped{0};
};

Texel texelOf(const Rectangle& rectangle, std::size_t index, const Layout& layout, const Solution& solution,
              const Encoded& encoded, const BakeJob& job) {
    Texel texel;
    if (encoded.filled(rectangle.chart).empty()) {
        texel.unclamped = encoded.toned(rectangle.layer, encoded.lightAt(rectangle.layer, rectangle.chart, {}),
                                        encoded.surfaceOf(rectangle.chart));
        texel.light = Rgba8(toBytes(encoded.stored(texel.unclamped), job.options.tone), 255);
        return texel;
    }
    const int number = encoded.filled(rectangle.chart)[index];
    const Receiver& receiver = layout.receivers[number];
    const BakeSurface& surface = job.scene.surfaces()[receiver.surface];
    const LightField& received = solution.layers[rectangle.layer].received;
    const Vec3& level = encoded.level(rectangle.layer, number);
    texel.light = Rgba8(toBytes(level, job.options.tone), 255);
    const Vec3 toned = encoded.toned(rectangle.layer, received.colour[number], surface);
    texel.unclamped = largest(toned) > job.sources.world.maxLight ? toned : level;
    if (job.directed()) {
        Vec3 direction = unitOr(received.direction[number], receiver.normal);
        if (job.options.deluxe == Deluxe::TangentSpace)
            direction = inTangentSpace(direction, receiver, surface);
        texel.direction = Rgba8(glm::clamp(127.5F * (direction + 1.0F) + 0.5F, 0.0F, 255.0F), 255);
    }
    return texel;
}

} // namespace

Pages makePages(const Layout& layout, const Solution& solution, const Encoded& encoded, const std::vector<bool>& wanted,
                const BakeJob& job) {
    const int side = job.options.pageSize;
    const int padding = job.options.chartPadding;
    std::vector<Rectangle> rectangles;
    std::vector<IVec2> sizes;
    for (int chart = 0; chart < static_cast<int>(layout.charts.size()); ++chart) {
        for (const int layer : wanted[chart] ? encoded.layersOf(chart) : std::vector<int>{}) {
            rectangles.push_back(
                {chart, layer, encoded.filled(chart).empty() ? IVec2{1} : layout.charts[chart].box.size});
            sizes.push_back(rectangles.back().size + 2 * padding);
        }
    }
    const std::vector<Placement> packed = packRectangles(sizes, side);

    Pages pages{.placements = std::vector<std::vector<Placement>>(layout.charts.size())};
    std::vector<std::vector<Rectangle>> byPage;
    for (std::size_t index = 0; index < rectangles.size(); ++index) {
        rectangles[index].corner = packed[index].corner + padding;
        pages.placements[rectangles[index].chart].push_back({packed[index].page, rectangles[index].corner});
        byPage.resize(std::max<std::size_t>(byPage.size(), packed[index].page + 1));
        byPage[packed[index].page].push_back(rectangles[index]);
    }
    pages.lightmaps.resize(byPage.size());
    pages.unclamped.resize(byPage.size());
    pages.deluxemaps.resize(job.directed() ? byPage.size() : 0);
    parallelFor(byPage.size(), [&](std::size_t page) {
        std::vector<Texel> texels;
        BasicImage<int> sources(side, side, -1);
        for (const Rectangle& rectangle : byPage[page]) {
            const auto first = static_cast<int>(texels.size());
            for (int index = 0; index < rectangle.size.x * rectangle.size.y; ++index)
                texels.push_back(texelOf(rectangle, index, layout, solution, encoded, job));
            for (int y = -padding; y < rectangle.size.y + padding; ++y)
                for (int x = -padding; x < rectangle.size.x + padding; ++x)
                    sources.at(rectangle.corner.x + x, rectangle.corner.y + y) =
                        first + glm::clamp(y, 0, rectangle.size.y - 1) * rectangle.size.x +
                        glm::clamp(x, 0, rectangle.size.x - 1);
        }
        fillFromNearest(sources.pixels, side);
        const auto draw = [&](auto& image, auto field) {
            image = {side, side};
            for (std::size_t pixel = 0; pixel < sources.pixels.size(); ++pixel)
                image.pixels[pixel] = texels[sources.pixels[pixel]].*field;
        };
        draw(pages.lightmaps[page], &Texel::light);
        draw(pages.unclamped[page], &Texel::unclamped);
        if (job.directed())
            draw(pages.deluxemaps[page], &Texel::direction);
    });
    return pages;
}

} // namespace q3kiln
