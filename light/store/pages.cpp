#include "light/store/pages.h"

#include "core/parallel.h"
#include "light/store/tone.h"

namespace q3kiln {
namespace {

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

Texel texelOf(const PageMaker::Rectangle& rectangle, std::size_t index, const Layout& layout, const Solution& solution,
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
    if (job.options.deluxe != Deluxe::Off) {
        Vec3 direction = unitOr(received.direction[number], receiver.normal);
        if (job.options.deluxe == Deluxe::TangentSpace)
            direction = inTangentSpace(direction, receiver, surface);
        texel.direction = Rgba8(glm::clamp(127.5F * (direction + 1.0F) + 0.5F, 0.0F, 255.0F), 255);
    }
    return texel;
}

} // namespace

Pages PageMaker::make(const Layout& layout, const Solution& solution, const Encoded& encoded,
                      const std::vector<bool>& wanted, const BakeJob& job) {
    std::vector<Rectangle> rectangles;
    for (int chart = 0; chart < static_cast<int>(layout.charts.size()); ++chart)
        for (const int layer : wanted[chart] ? encoded.layersOf(chart) : std::vector<int>{})
            rectangles.push_back({chart, layer, encoded.isOneTexel(chart) ? IVec2{1} : layout.charts[chart].box.size});
    if (rectangles != rectangles_) {
        rectangles_ = std::move(rectangles);
        pack(layout, job.options);
    }

    Pages pages{.placements = std::vector<std::vector<Placement>>(layout.charts.size())};
    for (std::size_t index = 0; index < rectangles_.size(); ++index)
        pages.placements[rectangles_[index].chart].push_back(placements_[index]);
    pages.lightmaps.resize(pages_.size());
    pages.unclamped.resize(pages_.size());
    pages.deluxemaps.resize(job.options.deluxe != Deluxe::Off ? pages_.size() : 0);
    parallelFor(pages_.size(), [&](std::size_t page) {
        const BasicImage<int>& shown = pages_[page].texels;
        std::vector<Texel> texels;
        texels.reserve(shown.pixels.size());
        for (const int number : pages_[page].rectangles) {
            const Rectangle& rectangle = rectangles_[number];
            for (int index = 0; index < rectangle.size.x * rectangle.size.y; ++index)
                texels.push_back(texelOf(rectangle, index, layout, solution, encoded, job));
        }
        const auto draw = [&](auto& image, auto field) {
            image = {shown.width, shown.height};
            for (std::size_t pixel = 0; pixel < shown.pixels.size(); ++pixel)
                image.pixels[pixel] = texels[shown.pixels[pixel]].*field;
        };
        draw(pages.lightmaps[page], &Texel::light);
        draw(pages.unclamped[page], &Texel::unclamped);
        if (!pages.deluxemaps.empty())
            draw(pages.deluxemaps[page], &Texel::direction);
    });
    return pages;
}

std::vector<Image> PageMaker::draw(const std::function<Rgba8(int chart, std::size_t texel)>& texelAt) const {
    std::vector<Image> images(pages_.size());
    parallelFor(pages_.size(), [&](std::size_t page) {
        std::vector<Rgba8> texels;
        for (const int number : pages_[page].rectangles)
            for (int index = 0; index < rectangles_[number].size.x * rectangles_[number].size.y; ++index)
                texels.push_back(texelAt(rectangles_[number].chart, index));
        const BasicImage<int>& shown = pages_[page].texels;
        images[page] = {shown.width, shown.height};
        for (std::size_t pixel = 0; pixel < shown.pixels.size(); ++pixel)
            images[page].pixels[pixel] = texels[shown.pixels[pixel]];
    });
    return images;
}

} // namespace q3kiln
