#include "light/baker/charts/sheets.h"

#include "core/disjoint_sets.h"
#include "core/hashing.h"
#include "core/parallel.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace q3kiln {
namespace {

/// A triangle may be projected along an axis that it leans away from by up to this cosine, which is 60 degrees.
constexpr float kMinFacing = 0.5F;

struct Projected {
    SheetTriangle flat;
    int axis = 2;
    bool negative = false;
};

/// A smooth surface keeps to one axis where it can, since each change of axis is a seam.
void project(const BakeMesh& mesh, int index, std::vector<Projected>& out) {
    Vec3 meanNormal = mesh.charts.planeNormal;
    if (meanNormal == Vec3{0})
        for (int triangle = 0; triangle < mesh.triangleCount(); ++triangle)
            meanNormal += areaVector(mesh.triangle(triangle));
    meanNormal = unitOr(meanNormal, Vec3{0, 0, 1});
    const int wanted = mesh.charts.axis.value_or(dominantAxis(meanNormal));
    const float minFacing = mesh.charts.axis ? 0.1F : kMinFacing;

    for (int triangle = 0; triangle < mesh.triangleCount(); ++triangle) {
        const Triangle corners = mesh.triangle(triangle);
        const Vec3 normal = mesh.charts.planeNormal == Vec3{0} ? unitOr(areaVector(corners), meanNormal) : meanNormal;
        const int axis = std::abs(normal[wanted]) >= minFacing ? wanted : dominantAxis(normal);
        Projected& result = out.emplace_back(Projected{{index, triangle}, axis, normal[axis] < 0});
        for (int corner = 0; corner < 3; ++corner)
            result.flat.uv[corner] = projected(corners[corner], axis) / mesh.settings.sampleSize;
    }
}

/// Joins triangles that have a corner with the same position, normal, axis and settings.
DisjointSets joinAtCorners(const std::vector<Projected>& triangles, const std::vector<BakeMesh>& meshes) {
    const std::vector<std::size_t> settings = settingsNumbers(meshes);
    DisjointSets sets(triangles.size());
    std::unordered_map<std::uint64_t, int> firstAtCorner;
    firstAtCorner.reserve(2 * triangles.size());
    for (std::size_t index = 0; index < triangles.size(); ++index) {
        const auto& [flat, axis, negative] = triangles[index];
        const std::uint64_t kind = mixHash(settings[flat.mesh], 2 * axis + (negative ? 1 : 0));
        for (int corner = 0; corner < 3; ++corner) {
            const BakeVertex& vertex = meshes[flat.mesh].corner(flat.triangle, corner);
            const std::uint64_t key = mixHash(mixHash(kind, vertex.position, 16), vertex.normal, 101);
            sets.join(firstAtCorner.try_emplace(key, static_cast<int>(index)).first->second, static_cast<int>(index));
        }
    }
    return sets;
}

/// Adds the sheet, halved by depth until no part of it lies over another, as the turns of a spiral ramp do.
void addUnfolded(Sheet sheet, int axis, const std::vector<BakeMesh>& meshes, std::vector<Sheet>& sheets) {
    const auto depthOf = [&](const SheetTriangle& flat, const Vec3& weights) {
        const Triangle corners = meshes[flat.mesh].triangle(flat.triangle);
        return glm::dot(weights, Vec3(corners[0][axis], corners[1][axis], corners[2][axis]));
    };
    const auto folds = [&] {
        const BakeMesh& first = meshes[sheet.triangles[0].mesh];
        const Vec3 normal = triangleNormal(first.triangle(sheet.triangles[0].triangle));
        const auto coplanar = [&](const SheetTriangle& flat) {
            return glm::dot(meshes[flat.mesh].corner(flat.triangle, 0).normal, normal) > 0.9999F;
        };
        if (std::all_of(sheet.triangles.begin(), sheet.triangles.end(), coplanar))
            return false;
        // Each triangle's depth at the lattice points inside it, against the first depth seen there.
        std::unordered_map<std::uint64_t, float> depths;
        for (const SheetTriangle& flat : sheet.triangles) {
            const LatticeBox box = latticeAround(std::array{flat});
            const std::size_t points = hasArea(flat.uv) ? std::min<std::size_t>(box.area(), 1 << 16) : 0;
            for (std::size_t index = 0; index < points; ++index) {
                const Vec2 point = box.point(index);
                const Vec3 weights = barycentric(flat.uv, point);
                if (largest(-weights) > 0)
                    continue;
                const float depth = depthOf(flat, weights);
                if (std::abs(depths.try_emplace(mixHash(0, Vec3(point, 0), 1), depth).first->second - depth) > 1)
                    return true;
            }
        }
        return false;
    };
    if (sheet.triangles.size() < 2 || !folds()) {
        sheets.push_back(std::move(sheet));
        return;
    }
    std::stable_sort(
        sheet.triangles.begin(), sheet.triangles.end(),
        [&](const SheetTriangle& a, const SheetTriangle& b) { return depthOf(a, Vec3{1}) < depthOf(b, Vec3{1}); });
    const auto middle = sheet.triangles.begin() + static_cast<std::ptrdiff_t>(sheet.triangles.size() / 2);
    addUnfolded({{sheet.triangles.begin(), middle}, sheet.sampleSize}, axis, meshes, sheets);
    addUnfolded({{middle, sheet.triangles.end()}, sheet.sampleSize}, axis, meshes, sheets);
}

Sheet fixedSheet(const BakeMesh& mesh, int index) {
    Sheet sheet{.sampleSize = mesh.charts.scale, .fixed = true};
    for (int triangle = 0; triangle < mesh.triangleCount(); ++triangle) {
        const auto at = [&](int corner) { return mesh.corner(triangle, corner).chartUv; };
        sheet.triangles.push_back({index, triangle, {at(0), at(1), at(2)}});
    }
    return sheet;
}

} // namespace

LatticeBox latticeAround(const Vec2& min, const Vec2& max) {
    constexpr float kFarthest = 1 << 28;
    const IVec2 first = glm::floor(glm::clamp(min + kLatticeEpsilon, -kFarthest, kFarthest));
    const IVec2 last = glm::ceil(glm::clamp(max - kLatticeEpsilon, -kFarthest, kFarthest));
    return {first, glm::max(last - first + 1, 2)};
}

std::vector<std::size_t> settingsNumbers(const std::vector<BakeMesh>& meshes) {
    std::unordered_map<int, std::vector<std::size_t>> firstByModel;
    std::vector<std::size_t> numbers;
    for (const BakeMesh& mesh : meshes) {
        std::vector<std::size_t>& known = firstByModel[mesh.settings.object];
        const auto same = std::find_if(known.begin(), known.end(),
                                       [&](std::size_t other) { return meshes[other].settings == mesh.settings; });
        numbers.push_back(same != known.end() ? *same : known.emplace_back(numbers.size()));
    }
    return numbers;
}

std::vector<Sheet> formSheets(const std::vector<BakeMesh>& meshes) {
    std::vector<Projected> triangles;
    for (int index = 0; index < std::ssize(meshes); ++index)
        if (meshes[index].sampling == Sampling::Projected)
            project(meshes[index], index, triangles);

    DisjointSets sets = joinAtCorners(triangles, meshes);
    std::vector<std::vector<SheetTriangle>> members(triangles.size());
    for (int index = 0; index < static_cast<int>(triangles.size()); ++index)
        members[sets.find(index)].push_back(triangles[index].flat);
    std::vector<std::vector<Sheet>> unfolded(members.size());
    parallelFor(members.size(), [&](std::size_t first) {
        if (!members[first].empty())
            addUnfolded({std::move(members[first]), meshes[triangles[first].flat.mesh].settings.sampleSize},
                        triangles[first].axis, meshes, unfolded[first]);
    });
    std::vector<Sheet> sheets;
    for (std::vector<Sheet>& some : unfolded)
        std::ranges::move(some, std::back_inserter(sheets));

    for (int index = 0; index < std::ssize(meshes); ++index)
        if (meshes[index].sampling == Sampling::Fixed && meshes[index].triangleCount() > 0)
            sheets.push_back(fixedSheet(meshes[index], index));
    return sheets;
}

} // namespace q3kiln
