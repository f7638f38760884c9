#include "light/level/store/vertex_light.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// The vertex of a patch's mesh that a control point pulls on most.
std::size_t vertexUnder(const Surface& patch, const PatchCuts& cuts, int control) {
    const auto nearest = [](const std::vector<float>& places, int line) {
        const auto distance = [&](float place) { return std::abs(place - static_cast<float>(line) / 2); };
        return std::min_element(places.begin(), places.end(),
                                [&](float a, float b) { return distance(a) < distance(b); }) -
               places.begin();
    };
    return nearest(cuts.y, control / patch.patchSize.x) * cuts.x.size() + nearest(cuts.x, control % patch.patchSize.x);
}

Vec3 storedAt(const Chart& chart, int number, const Vec2& uv, const Encoded& encoded, const StoreJob& job) {
    const Bilinear lookup = bilinearAt(chart.box, uv);
    Vec3 level{0};
    for (int term = 0; term < 4; ++term)
        level += encoded.level(0, job.filled(number)[lookup.texels[term]]) * lookup.weights[term];
    return level;
}

} // namespace

void setVertexLight(Vertex& vertex, std::size_t slot, const Rgb8& colour, const SurfaceFacts& facts) {
    if (!facts.keepsColours)
        vertex.colour[slot] = Rgba8(colour, vertex.colour[0].a);
}

void storeVertexLight(Surface& surface, int number, const Encoded& encoded, const StoreJob& job) {
    const BakeMesh& baked = job.mesh(number);
    const SurfaceFacts& facts = job.described.surfaces[number];
    std::vector<int> receivers = job.layout.vertexReceivers[number];
    receivers.resize(baked.vertices.size(), -1);
    const std::vector<int> styles = encoded.stylesAmong(receivers);
    surface.styles = encoded.slotsOf(styles);
    for (std::size_t slot = 0; slot < styles.size(); ++slot) {
        const std::vector<Vec3>& light = job.solution.styles[styles[slot]].received.colour;
        Vec4 sum{0};
        for (const int receiver : receivers)
            sum += receiver < 0 ? Vec4{0} : Vec4(light[receiver], 1);
        const Vec3 mean = sum.w > 0 ? Vec3(sum) / sum.w : slot == 0 ? job.ambientOn(baked) : Vec3{0};
        for (int vertex = 0; vertex < static_cast<int>(surface.vertices.size()); ++vertex) {
            const std::size_t inMesh = baked.curved ? vertexUnder(surface, facts.cuts, vertex) : vertex;
            const int receiver = inMesh < receivers.size() ? receivers[inMesh] : -1;
            setVertexLight(surface.vertices[vertex], slot,
                           encoded.vertexColour(styles[slot], receiver < 0 ? mean : light[receiver], number), facts);
        }
    }
}

bool suitsVertexLight(int number, const Encoded& encoded, const StoreJob& job) {
    const BakeMesh& surface = job.mesh(number);
    const SurfaceFacts& facts = job.described.surfaces[number];
    if (job.options.vertexTolerance <= 0 || facts.keepsColours || facts.needsLightmap)
        return false;

    std::optional<Vec3> patchColour;
    for (int triangle = 0; triangle < surface.triangleCount(); ++triangle) {
        for (const auto& [chartNumber, uv, place] : job.layout.index.parts(number, triangle)) {
            if (encoded.stylesIn(chartNumber).size() > 1 || job.layout.index.parts(number, triangle).size() > 1)
                return false;
            if (job.filled(chartNumber).empty() || !hasArea(uv))
                continue;
            const Chart& chart = job.layout.charts[chartNumber];
            std::array<Vec3, 3> corners{};
            for (int corner = 0; corner < 3; ++corner)
                corners[corner] = encoded.vertexColour(0, encoded.lightAt(0, chartNumber, uv[corner]), number);
            // A patch's colours are control values, which are sure to fit only if its light is even.
            if (surface.curved)
                corners.fill(patchColour.emplace(patchColour.value_or(corners[0])));
            const auto fits = [&](const Vec2& point) {
                const Vec3 weights = barycentric(uv, point);
                const Vec3 shaded = corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
                return largest(-weights) > 1e-3F ||
                       largest(glm::abs(shaded - glm::floor(storedAt(chart, chartNumber, point, encoded, job) +
                                                            0.01F))) <= job.options.vertexTolerance;
            };
            const LatticeBox box = latticeAround(std::array{ChartTriangle{0, uv}});
            for (std::size_t point = 0; point < box.area(); ++point)
                if (!fits(box.point(point)))
                    return false;
            // A thin triangle may hold no luxel, so its edges are walked too.
            for (int edge = 0; edge < 3; ++edge) {
                const float steps = std::ceil(2 * glm::distance(uv[edge], uv[(edge + 1) % 3]));
                for (int step = 0; step < static_cast<int>(steps); ++step)
                    if (!fits(glm::mix(uv[edge], uv[(edge + 1) % 3], static_cast<float>(step) / steps)))
                        return false;
            }
        }
    }
    return true;
}

} // namespace q3kiln
