#include "bsp/compile/charting.h"

#include "bsp/compile/unwrap/unwrap_memory.h"
#include "bsp/settings/entity_keys.h"
#include "core/box_index.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace q3kiln {
namespace {

using Method = Charting::Method;

constexpr const Key& kMethodKey = surfaceKey("_lightmapUVs");
constexpr const Key& kStretchKey = surfaceKey("_lightmapStretch");

/// As a share of a model's size, since its units are its own.
constexpr double kModelWeldReach = 1e-6;

std::optional<Method> methodOf(const Entity& keys) {
    const std::optional<int> chosen = kMethodKey.chosen(keys);
    if (!chosen || (static_cast<Method>(*chosen) == Method::Borrow && !keys.is("misc_model")))
        return std::nullopt;
    return static_cast<Method>(*chosen);
}

std::vector<ChartPoint> placesOf(const std::vector<UnwrapCorner>& corners, const Charting& charting,
                                 const Unwrapping& unwrapping) {
    const auto [memory, diagnostics] = unwrapping;
    return memory != nullptr ? memory->unwrapped(corners, charting, diagnostics)
                             : unwrap(corners, charting, diagnostics);
}

/// The meshes with their places, and a vertex more wherever a seam runs through one.
std::vector<Mesh> unwrapParts(const SmoothedMeshes& parts, const DVec3& shape, const Charting& charting,
                              const Unwrapping& unwrapping) {
    std::vector<DVec3> positions;
    DBounds bounds;
    for (const auto& [source, shadeAngle] : parts)
        for (const Vertex& vertex : source->mesh.vertices)
            bounds.add(positions.emplace_back(DVec3(vertex.position) * shape));
    const std::vector<int> points =
        groupNearPoints(positions, std::max(kModelWeldReach * largest(bounds.size()), 1e-9));

    std::vector<UnwrapCorner> corners;
    std::size_t firstVertex = 0;
    for (const auto& [source, shadeAngle] : parts) {
        for (const int index : source->mesh.indices) {
            const Vertex& vertex = source->mesh.vertices[index];
            const int point = points[firstVertex + index];
            corners.push_back({point, positions[point], vertex.normal, shadeAngle,
                               source->secondUvs.empty() ? vertex.st : source->secondUvs[index]});
        }
        firstVertex += source->mesh.vertices.size();
    }

    const std::vector<ChartPoint> places = placesOf(corners, charting, unwrapping);
    auto place = places.begin();
    std::vector<Mesh> meshes;
    for (const auto& [source, shadeAngle] : parts) {
        Mesh& mesh = meshes.emplace_back();
        std::map<std::tuple<int, int, float, float>, int> numbers;
        for (const int index : source->mesh.indices) {
            const auto [number, isNew] = numbers.try_emplace({index, place->chart, place->uv.x, place->uv.y},
                                                             static_cast<int>(mesh.vertices.size()));
            if (isNew)
                mesh.vertices.emplace_back(source->mesh.vertices[index]).unwrapped = *place;
            mesh.indices.push_back(number->second);
            ++place;
        }
    }
    return meshes;
}

/// The proportions of an instance, at most 1. One that is scaled almost evenly is unwrapped like the model itself.
DVec3 shapeOf(const glm::dmat3& axes) {
    constexpr double kAlmostEven = 0.9;
    constexpr double kSteps = 1024;
    const DVec3 lengths(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (-largest(-lengths) >= kAlmostEven * largest(lengths))
        return DVec3{1};
    return glm::max(glm::round(lengths / largest(lengths) * kSteps), 1.0) / kSteps;
}

/// How much `axes` enlarge lengths on the meshes in that shape, on average.
float scaleOf(const std::vector<Mesh>& meshes, const DVec3& shape, const glm::dmat3& axes) {
    double before = 0;
    double after = 0;
    for (const Mesh& mesh : meshes) {
        for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
            const auto at = [&](int corner) { return DVec3(mesh.vertices[mesh.indices[first + corner]].position); };
            before += glm::length(glm::cross(shape * (at(1) - at(0)), shape * (at(2) - at(0))));
            after += glm::length(glm::cross(axes * (at(1) - at(0)), axes * (at(2) - at(0))));
        }
    }
    return before > 0 && after > 0 ? static_cast<float>(std::sqrt(after / before)) : 1;
}

} // namespace

Charting chartingOf(const Entity& keys, Charting around) {
    around.method = methodOf(keys).value_or(around.method);
    around.stretch = static_cast<float>(kStretchKey.over(keys, around.stretch));
    return around;
}

void checkChartingKeys(const MapEntity& entity, const Map& map, Diagnostics& diagnostics) {
    if (!kMethodKey.text(entity.keys).empty() && !methodOf(entity.keys))
        diagnostics.warn("_lightmapUVs is ignored; write project, unwrap, keep or, on a misc_model, borrow",
                         map.locate(entity.place));
    if (kStretchKey.written(entity.keys) && !kStretchKey.given(entity.keys))
        diagnostics.warn(fmt::format("_lightmapStretch is ignored; write a factor from {} to {}", kStretchKey.range.min,
                                     kStretchKey.range.max),
                         map.locate(entity.place));
}

bool asksForCharts(const Entity& keys) {
    return methodOf(keys).value_or(Method::Project) != Method::Project;
}

void unwrapFacets(Facets& all, const Unwrapping& unwrapping) {
    const auto isWaiting = [](const Facet& facet) {
        return facet.bake.charting.unwraps() && facet.bake.charting.layout < 0 && !facet.shader->autosprite &&
               !facet.shader->has(surface_flags::kNoLightmap);
    };
    if (std::ranges::none_of(all.facets, isWaiting))
        return;
    std::map<float, std::vector<Facet>> byStretch;
    for (Facet& facet : std::exchange(all.facets, {})) {
        if (!isWaiting(facet)) {
            all.facets.push_back(std::move(facet));
            continue;
        }
        const std::vector<FacetCorner> corners = std::exchange(facet.corners, {});
        const std::vector<int> triangles = std::exchange(facet.triangles, {0, 1, 2});
        facet.ofMesh = true;
        for (std::size_t at = 0; at < triangles.size(); at += 3)
            byStretch[facet.bake.charting.stretch].emplace_back(facet).corners = {
                corners[triangles[at]], corners[triangles[at + 1]], corners[triangles[at + 2]]};
    }

    int firstChart = 0;
    for (auto& [stretch, facets] : byStretch) {
        std::vector<UnwrapCorner> corners;
        // The points are numbered afresh, so that an edit elsewhere in the map leaves these corners as they are.
        std::unordered_map<int, int> numbers;
        for (const Facet& facet : facets)
            for (const FacetCorner& corner : facet.corners)
                corners.push_back({numbers.try_emplace(corner.point, static_cast<int>(numbers.size())).first->second,
                                   all.points[corner.point], corner.normal});
        const std::vector<ChartPoint> places = placesOf(corners, {Method::Unwrap, stretch}, unwrapping);
        auto place = places.begin();
        for (Facet& facet : facets) {
            for (FacetCorner& corner : facet.corners) {
                corner.unwrapped = {firstChart + place->chart, place->uv};
                ++place;
            }
            all.facets.push_back(std::move(facet));
        }
        firstChart += static_cast<int>(facets.size());
    }
}

void ModelUnwrapper::chart(const std::vector<Part>& parts, const glm::dmat3& axes, std::vector<DraftSurface>& drafts,
                           const Unwrapping& unwrapping) {
    if (parts.empty() || drafts[0].surface.bake.charting.method == Method::Project)
        return;
    Charting charting = drafts[0].surface.bake.charting;
    charting.instance = instances_++;
    if (charting.unwraps()) {
        SmoothedMeshes sources;
        for (const auto& [source, draft] : parts)
            sources.emplace_back(source, drafts[draft].surface.bake.shadeAngle);
        const DVec3 shape = shapeOf(axes);
        const auto [model, isNew] =
            models_.try_emplace({charting.method, charting.stretch, {shape.x, shape.y, shape.z}, sources});
        if (isNew)
            model->second = {static_cast<int>(models_.size()) - 1, unwrapParts(sources, shape, charting, unwrapping)};
        const std::vector<Mesh>& meshes = model->second.meshes;
        charting.layout = model->second.layout;
        charting.scale = scaleOf(meshes, shape, axes);
        for (std::size_t at = 0; at < parts.size(); ++at) {
            drafts[parts[at].draft].surface.vertices = meshes[at].vertices;
            drafts[parts[at].draft].surface.indices = meshes[at].indices;
        }
    }
    for (const Part& part : parts)
        drafts[part.draft].surface.bake.charting = charting;
}

} // namespace q3kiln
