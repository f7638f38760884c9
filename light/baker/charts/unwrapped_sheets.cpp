#include "light/baker/charts/unwrapped_sheets.h"

#include "light/baker/charts/footprints.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace q3kiln {
namespace {

/// Instances whose luxels differ by less than this factor count as alike.
constexpr float kSameDensity = 1.001F;
/// Enlarging a layout enlarges its gaps and its smallest charts too, so instances that differ by more get another.
constexpr float kMostEnlargement = 2 * kSameDensity;
/// Light is sampled at least every 45 degrees along a curve, but that never asks for more than this many steps.
constexpr float kMostTurnInStep = std::numbers::pi_v<float> / 4;
constexpr float kMostStepsForTurn = 12;

/// The triangles of one chart, with the places that their mesh gave them.
using Island = std::vector<SheetTriangle>;

Bounds boundsOf(const Island& island) {
    Bounds bounds;
    for (const SheetTriangle& flat : island)
        for (const Vec2& corner : flat.uv)
            bounds.add(Vec3(corner, 0));
    return bounds;
}

/// The fewest steps between samples along each side of an island. With one, a thin pipe would be lit only at its seam.
Vec2 leastSteps(const Island& island, const TracedScene& scene) {
    Vec2 turn{0};
    float area = 0;
    for (const SheetTriangle& flat : island) {
        const auto normal = [&](int corner) { return scene.meshes()[flat.mesh].corner(flat.triangle, corner).normal; };
        const Vec2 second = flat.uv[1] - flat.uv[0];
        const Vec2 third = flat.uv[2] - flat.uv[0];
        // The normal's derivatives along u and v, times the doubled area.
        turn += Vec2(glm::length((normal(1) - normal(0)) * third.y - (normal(2) - normal(0)) * second.y),
                     glm::length((normal(1) - normal(0)) * third.x - (normal(2) - normal(0)) * second.x));
        area += std::abs(doubleArea(flat.uv));
    }
    if (area <= 0)
        return Vec2{1};
    return glm::clamp(glm::round(turn / area * Vec2(boundsOf(island).size()) / kMostTurnInStep), 1.0F,
                      kMostStepsForTurn);
}

/// From an island's places to a lattice. A side with too few steps is stretched, so a chart has at least 2 x 2 samples.
struct Fit {
    Vec2 min;
    Vec2 scale;
    IVec2 size;
    Vec2 offset{0};

    Fit(const Bounds& bounds, const Vec2& steps, float density)
        : min(bounds.min), scale(glm::max(steps / glm::max(Vec2(bounds.size()), 1e-12F), density)),
          size(latticeAround(Vec2{0}, Vec2(bounds.size()) * scale).size) {}

    Island operator()(Island island, float enlargement = 1) const {
        for (SheetTriangle& flat : island)
            for (Vec2& corner : flat.uv)
                corner = ((corner - min) * scale + offset) * enlargement;
        return island;
    }
};

struct Instance {
    /// By chart, and by what else keeps surfaces from sharing luxels.
    std::map<std::pair<int, std::size_t>, Island> islands;
    float scale = 1;
    float finest = std::numeric_limits<float>::max(); ///< the least sample size of its surfaces

    float density() const { return scale / finest; }
};

/// One place for each chart of a model, in a square.
struct SharedLayout {
    std::map<int, Fit> fits;
    float density = std::numeric_limits<float>::max();
    int side = 0;
};

/// Lays the charts out for the instance with the fewest luxels, so that no other has less room between them.
/// Empty if they do not fit a page.
std::optional<SharedLayout> share(std::span<const Instance> instances, const TracedScene& scene, int maxSide,
                                  int padding) {
    SharedLayout layout;
    float densest = 0;
    std::map<int, Bounds> charts;
    std::map<int, Vec2> steps;
    for (const Instance& instance : instances) {
        layout.density = std::min(layout.density, instance.density());
        densest = std::max(densest, instance.density());
        for (const auto& [key, island] : instance.islands) {
            charts[key.first].add(boundsOf(island));
            Vec2& least = steps.try_emplace(key.first, 1.0F).first->second;
            least = glm::max(least, leastSteps(island, scene));
        }
    }
    // Enlarged, a chart's border falls between luxels, and reads one more.
    const int gap = 2 * padding + (densest > layout.density * kSameDensity ? 1 : 0);
    std::vector<Footprint> boxes;
    double area = 0;
    for (const auto& [chart, bounds] : charts) {
        const IVec2 size = layout.fits.try_emplace(chart, bounds, steps.at(chart), layout.density).first->second.size;
        area += static_cast<double>(size.x + gap) * (size.y + gap);
        layout.side = std::max({layout.side, size.x, size.y});
        if (layout.side > maxSide || std::sqrt(area) > maxSide + gap)
            return std::nullopt;
        boxes.push_back({{size.x + gap, size.y + gap, 1}, false});
    }
    layout.side = std::max(layout.side, static_cast<int>(std::sqrt(area)) - gap);
    for (;; layout.side = std::min(layout.side + 1 + layout.side / 32, maxSide)) {
        const std::vector<Placement> places = packFootprints(boxes, layout.side + gap);
        if (std::ranges::all_of(places, [](const Placement& place) { return place.page == 0; })) {
            auto place = places.begin();
            for (auto& [chart, fit] : layout.fits)
                fit.offset = (place++)->corner;
            return layout;
        }
        if (layout.side == maxSide)
            return std::nullopt;
    }
}

/// For each model its instances. Meshes that share no layout are under -1.
std::map<int, std::map<int, Instance>> instancesOf(const TracedScene& scene) {
    const std::vector<BakeMesh>& meshes = scene.meshes();
    std::vector<std::size_t> settings;
    std::map<int, std::map<int, Instance>> models;
    for (int index = 0; index < std::ssize(meshes); ++index) {
        const BakeMesh& mesh = meshes[index];
        if (mesh.sampling != Sampling::Unwrapped)
            continue;
        if (settings.empty())
            settings = settingsNumbers(meshes);
        Instance& instance = models[mesh.charts.layout][mesh.charts.instance];
        instance.scale = mesh.charts.scale;
        instance.finest = std::min(instance.finest, mesh.settings.sampleSize);
        for (int triangle = 0; triangle < mesh.triangleCount(); ++triangle) {
            const auto at = [&](int corner) { return mesh.corner(triangle, corner); };
            instance.islands[{at(0).chart, settings[index]}].push_back(
                {index, triangle, {at(0).chartUv, at(1).chartUv, at(2).chartUv}});
        }
    }
    return models;
}

/// The instances that are to share a layout. One that names none is alone.
std::vector<std::vector<Instance>> familiesOf(const TracedScene& scene) {
    std::vector<std::vector<Instance>> families;
    for (auto& [model, byNumber] : instancesOf(scene)) {
        std::vector<Instance> instances;
        for (auto& [number, instance] : byNumber)
            instances.push_back(std::move(instance));
        std::ranges::stable_sort(instances, {}, &Instance::density);
        const std::size_t earlier = families.size();
        for (Instance& instance : instances) {
            if (model < 0 || families.size() == earlier ||
                instance.density() > families.back()[0].density() * kMostEnlargement)
                families.emplace_back();
            families.back().push_back(std::move(instance));
        }
    }
    return families;
}

/// Sheets that lie in one chart would overlap in a block.
bool hasDividedChart(const Instance& instance) {
    return std::ranges::adjacent_find(instance.islands, {}, [](const auto& entry) { return entry.first.first; }) !=
           instance.islands.end();
}

} // namespace

void addUnwrappedSheets(const TracedScene& scene, int maxSide, int padding, std::vector<Sheet>& sheets,
                        Diagnostics& diagnostics) {
    int blocks = 0;
    std::vector<int> apart; // a surface of each instance that cannot share
    for (const std::vector<Instance>& instances : familiesOf(scene)) {
        const bool shares = instances.size() > 1;
        const std::optional<SharedLayout> layout = shares ? share(instances, scene, maxSide, padding) : std::nullopt;
        for (const Instance& instance : instances) {
            const float ratio = layout ? instance.density() / layout->density : 1;
            const float enlargement = ratio > kSameDensity ? ratio : 1;
            const bool inBlock = layout && !hasDividedChart(instance) &&
                                 static_cast<float>(layout->side - 1) * enlargement <= static_cast<float>(maxSide - 1);
            for (const auto& [key, island] : instance.islands) {
                const float size = inBlock ? instance.finest : scene.meshes()[island[0].mesh].settings.sampleSize;
                sheets.push_back({.triangles = inBlock ? layout->fits.at(key.first)(island, enlargement)
                                                       : Fit(boundsOf(island), leastSteps(island, scene),
                                                             instance.scale / size)(island),
                                  .sampleSize = size,
                                  .unwrapped = true,
                                  .block = inBlock ? blocks : -1});
            }
            blocks += inBlock ? 1 : 0;
            if (shares && !inBlock)
                apart.push_back(sheets.back().triangles[0].mesh);
        }
    }
    if (!apart.empty())
        diagnostics.note(fmt::format("{} instances of models, this one among them, have layouts of their own: a shared "
                                     "one must fit a page, and light each chart in one way; use larger pages or luxels",
                                     apart.size()),
                         scene.meshes()[apart[0]].where);
}

} // namespace q3kiln
