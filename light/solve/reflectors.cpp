#include "light/solve/reflectors.h"

#include "core/parallel.h"
#include "light/solve/coarsening.h"

#include <bit>
#include <cmath>
#include <utility>

namespace q3kiln {
namespace {

/// In units. Finer lattices have more luxels in a reflector, not more reflectors.
constexpr float kReflectorSide = 64;
/// q3map2 bounces from pieces of triangles up to this size, which decides what its -fast drops.
constexpr float kBouncePieceSide = 256;

IVec2 blockOf(const Layout& layout, int receiver, float units) {
    const auto side = static_cast<unsigned>(std::clamp(units / layout.receivers[receiver].size, 2.0F, 16.0F));
    return layout.latticePoints[receiver] >> static_cast<int>(std::bit_width(side) - 1);
}

} // namespace

Vec3 reflectance(const BakeSurface& surface, const Vec2& st, const BakeJob& job) {
    const Vec3 texel = job.scene.textures().of(*surface.shader).albedoAt(st);
    const Vec3 colour = glm::mix(Vec3((texel.r + texel.g + texel.b) / 3), texel, job.options.bounceColourRatio);
    const Vec3 plain =
        glm::max(colour, 0.0F) * (kWhiteReflectance * surface.reception.bounceScale * job.options.bounceScale);
    const float boost = surface.reception.diffuseBoost * job.options.diffuseBoost;
    // Held to 1 as a whole, which keeps the hue.
    return boost == 1 ? plain : plain * boost / std::max(largest(plain) * boost, 1.0F);
}

float faintBounceLimit(const BakeSurface& surface, int triangle, const LightOptions& options) {
    if (!options.dropFaintBounce || surface.shader->light.noFast)
        return 0;
    const Triangle corners = surface.triangle(triangle);
    const float side =
        surface.shader->light.subdivide.value_or(0) > 0 ? *surface.shader->light.subdivide : kBouncePieceSide;
    const Vec2 size = projected(glm::max(corners[0], glm::max(corners[1], corners[2])) -
                                    glm::min(corners[0], glm::min(corners[1], corners[2])),
                                dominantAxis(triangleNormal(corners)));
    const auto halvings = [&](float length) {
        return std::exp2(std::max(0.0F, std::ceil(std::log2(length / side + 1e-6F))));
    };
    // A triangle fills half of its box, so its pieces are nearly twice its even share. A patch bounces from quads.
    const float pieces = std::max(halvings(size.x) * halvings(size.y) / 1.6F, 1.0F);
    const float area = glm::length(areaVector(corners)) / (surface.patch ? 1 : 2) / pieces;
    // A piece is dropped if it would give one level or less when white and fully lit: 255 r a cos cos / (pi d^2) <= 1.
    const float whenFull = 255 * kWhiteReflectance * surface.reception.bounceScale * options.bounceScale;
    return std::numbers::pi_v<float> / std::max(whenFull * area, 1e-6F);
}

Reflectors::Reflectors(const Layout& layout, const ChartIndex& index, const BakeJob& job)
    : layout_(layout), index_(index), faces_(job.scene.surroundings().faces()) {
    group(job);
    for (const Sheet& sheet : layout.sheets) {
        sheetBoxes_.push_back(latticeAround(sheet.triangles));
        firstTexelOfSheet_.push_back(static_cast<std::uint32_t>(byTexel_.size()));
        byTexel_.resize(byTexel_.size() + sheetBoxes_.back().area());
    }
    for (const Chart& chart : layout.charts) {
        const LatticeBox& box = sheetBoxes_[chart.sheet];
        for (const int receiver : chart.receivers) {
            if (receiver < 0 || !box.contains(layout.latticePoints[receiver]))
                continue;
            std::uint32_t& texel =
                byTexel_[firstTexelOfSheet_[chart.sheet] + box.index(layout.latticePoints[receiver])];
            const auto reflector = static_cast<std::uint32_t>(byReceiver_[receiver]);
            texel = texel == 0 || texel == reflector ? reflector : kDisputed;
        }
    }
    targets_.reserve(faces_.size());
    for (const Face& face : faces_)
        targets_.push_back(targetOf(face, job));
    tint(job);
}

void Reflectors::tint(const BakeJob& job) {
    const Vec3 settings{job.options.bounceScale, job.options.bounceColourRatio, job.options.diffuseBoost};
    if (std::exchange(tintedWith_, settings) == settings)
        return;
    reflectance_.assign(count(), Vec3{0});
    parallelForRanges(count(), [&](std::size_t first, std::size_t end) {
        for (std::size_t reflector = first; reflector < end; ++reflector)
            for (const int member : members_[reflector])
                reflectance_[reflector] += reflectance(job.scene.surfaces()[layout_.receivers[member].surface],
                                                       layout_.receivers[member].st, job) /
                                           static_cast<float>(members_[reflector].size());
    });
}

/// Fills `members_` and `byReceiver_`.
void Reflectors::group(const BakeJob& job) {
    DisjointSets sets(layout_.receivers.size());
    const float side = kReflectorSide * std::min(job.options.levelScale, 1.0F);
    joinWithinBlocks(layout_, [&](int receiver) { return blockOf(layout_, receiver, side); }, sets);
    byReceiver_.resize(layout_.receivers.size());
    int count = 1;
    for (int receiver = 0; receiver < static_cast<int>(byReceiver_.size()); ++receiver) {
        if (job.scene.surfaces()[layout_.receivers[receiver].surface].reception.bounceScale <= 0)
            continue;
        const int first = sets.find(receiver);
        byReceiver_[receiver] = first == receiver ? count++ : byReceiver_[first];
    }
    members_ = Groups(count, [&](const auto& add) {
        for (std::size_t receiver = 0; receiver < byReceiver_.size(); ++receiver)
            if (byReceiver_[receiver] != 0)
                add(byReceiver_[receiver], static_cast<int>(receiver));
    });
}

Reflectors::Target Reflectors::targetOf(const Face& face, const BakeJob& job) {
    if (face.surface < 0 || job.scene.surfaces()[face.surface].reception.bounceScale <= 0)
        return {};
    const BakeSurface& surface = job.scene.surfaces()[face.surface];
    Target target{.normal = face.normal,
                  .faintLimit = faintBounceLimit(surface, face.triangle, job.options),
                  .twoSided = face.twoSided};
    if (!surface.lightmapped) {
        // A vertex-lit triangle gets a chart of its own, in which each corner covers the part nearest to it.
        target.origin = Vec2{0.6F};
        target.alongU = {1, 0};
        target.alongV = {0, 1};
        target.firstTexel = static_cast<std::uint32_t>(byTexel_.size());
        target.width = target.height = 2;
        for (const int corner : {0, 1, 2, 1}) {
            const int receiver =
                layout_.vertexReceivers[face.surface][surface.mesh.indices[3 * face.triangle + corner]];
            byTexel_.push_back(receiver < 0 ? 0 : byReceiver_[receiver]);
        }
        return target;
    }
    const std::span<const ChartIndex::Part> parts = index_.parts(face.surface, face.triangle);
    if (parts.empty())
        return {};
    const FlatTriangle& uv = index_.flat(face.surface, face.triangle)->uv;
    const int sheet = layout_.charts[parts[0].chart].sheet;
    const LatticeBox& box = sheetBoxes_[sheet];
    target.origin = uv[0] - Vec2(box.min) + 0.5F;
    target.alongU = uv[1] - uv[0];
    target.alongV = uv[2] - uv[0];
    target.firstTexel = firstTexelOfSheet_[sheet];
    target.width = box.size.x;
    target.height = box.size.y;
    return target;
}

std::uint32_t Reflectors::atWall(int face, float u, float v) const {
    const FlatTriangle& corners = index_.flat(faces_[face].surface, faces_[face].triangle)->uv;
    const Vec2 uv = corners[0] + (corners[1] - corners[0]) * u + (corners[2] - corners[0]) * v;
    const Chart& chart =
        layout_.charts[ChartIndex::chartAt(index_.parts(faces_[face].surface, faces_[face].triangle), uv)];
    const int receiver = chart.receivers[chart.box.index(
        glm::clamp(IVec2(glm::floor(uv + 0.5F)), chart.box.min, chart.box.min + chart.box.size - 1))];
    return receiver < 0 ? 0 : byReceiver_[receiver];
}

} // namespace q3kiln
