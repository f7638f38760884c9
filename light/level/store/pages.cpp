#include "light/level/store/pages.h"

#include "bsp/settings/dialects.h"
#include "light/level/store/tone.h"
#include "light/level/store/vertex_light.h"

namespace q3kiln {
namespace {

/// A direction in the frame of the texture's axes on the receiver's surface.
Vec3 inTangentSpace(const Vec3& direction, const Receiver& receiver, const BakeMesh& surface) {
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

/// A buried chart shows its ambient light.
Vec3 buriedLight(const ChartImage& image, const Encoded& encoded, const StoreJob& job) {
    return encoded.toned(image.style, encoded.lightAt(image.style, image.chart, {}), job.meshOfChart(image.chart));
}

Rgba8 deluxeTexel(const ChartImage& image, int texel, const StoreJob& job) {
    if (job.filled(image.chart).empty())
        return {128, 128, 255, 255};
    const int number = job.filled(image.chart)[texel];
    const Receiver& receiver = job.layout.receivers[number];
    Vec3 direction = unitOr(job.solution.styles[image.style].received.direction[number], receiver.normal);
    if (job.options.deluxe == Deluxe::TangentSpace)
        direction = inTangentSpace(direction, receiver, job.mesh(receiver.mesh));
    return {glm::clamp(127.5F * (direction + 1.0F) + 0.5F, 0.0F, 255.0F), 255};
}

/// Gives each chart a hue of its own, chequered by luxel. Unused texels are black.
void paintCharts(const PagePacking& packing, Pages& pages) {
    for (std::size_t page = 0; page < packing.pages.size(); ++page) {
        const BasicImage<int>& owners = packing.pages[page].owners;
        for (int y = 0; y < owners.height; ++y) {
            for (int x = 0; x < owners.width; ++x) {
                // Steps of the golden ratio keep the hues of near numbers apart. 64 shows a texture unchanged.
                const auto hue = static_cast<float>(glm::fract(owners.at(x, y) * std::numbers::phi));
                const Vec3 colour =
                    glm::clamp(glm::abs(glm::fract(hue + Vec3{1, 2, 3} / 3.0F) * 6.0F - 3.0F) - 1.0F, 0.15F, 1.0F);
                const float level = owners.at(x, y) < 0 ? 0 : (x + y) % 2 == 0 ? 64 : 44;
                pages.unclamped[page].at(x, y) = glm::floor(colour * level);
                pages.lightmaps[page].at(x, y) = Rgba8(pages.unclamped[page].at(x, y), 255);
            }
        }
    }
}

} // namespace

PagePlan planPages(const Encoded& encoded, const StoreJob& job) {
    const Layout& layout = job.layout;
    PagePlan plan{std::vector<char>(job.level.surfaces.size())};
    parallelFor(plan.keepsLightmap.size(), [&](std::size_t at) {
        const auto number = static_cast<int>(at);
        plan.keepsLightmap[at] =
            static_cast<char>(job.mesh(number).hasLuxels() && !suitsVertexLight(number, encoded, job));
    });
    std::vector<bool> wanted(layout.charts.size());
    for (std::size_t chart = 0; chart < wanted.size(); ++chart)
        for (const ChartTriangle& triangle : layout.charts[chart].triangles)
            if (plan.keepsLightmap[layout.sheets[layout.charts[chart].sheet].triangles[triangle.source].mesh] != 0)
                wanted[chart] = true;
    for (const BorrowedTriangle& triangle : layout.borrowed) {
        wanted[triangle.chart] = true;
        plan.keepsLightmap[triangle.flat.mesh] = 1;
    }
    for (int chart = 0; chart < std::ssize(wanted); ++chart)
        for (const int style : wanted[chart] ? encoded.stylesIn(chart) : std::vector<int>{})
            plan.images.push_back({chart, style, job.lookups.sizes[chart]});
    return plan;
}

Pages drawLight(const PagePacking& packing, const Encoded& encoded, const StoreJob& job) {
    // Quake and its kin truncate to half a level, and so lose a quarter of a level less than a whole byte does.
    const DialectFacts& facts = factsOf(dialectOf(job.level.entities[0]));
    const float regained = facts.dialect == Dialect::Quake3 || facts.isEngine ? 0 : 0.25F;
    Pages pages;
    pages.lightmaps = drawPages(packing, [&](const ChartImage& image, int texel) {
        const std::vector<int>& receivers = job.filled(image.chart);
        const Vec3 level = receivers.empty() ? encoded.stored(buriedLight(image, encoded, job))
                                             : encoded.level(image.style, receivers[texel]);
        return Rgba8(toBytes(level + regained, job.options.tone), 255);
    });
    pages.unclamped = drawPages(packing, [&](const ChartImage& image, int texel) {
        if (job.filled(image.chart).empty())
            return buriedLight(image, encoded, job);
        const int receiver = job.filled(image.chart)[texel];
        return encoded.unclamped(image.style, receiver, job.solution.styles[image.style].received.colour[receiver],
                                 encoded.level(image.style, receiver));
    });
    if (job.options.deluxe != Deluxe::Off)
        pages.deluxemaps =
            drawPages(packing, [&](const ChartImage& image, int texel) { return deluxeTexel(image, texel, job); });
    if (job.options.debug == DebugLight::Charts)
        paintCharts(packing, pages);
    return pages;
}

} // namespace q3kiln
