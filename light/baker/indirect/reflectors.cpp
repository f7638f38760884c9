#include "light/baker/indirect/reflectors.h"

#include "core/hashing.h"
#include "core/image_sampling.h"
#include "core/parallel.h"
#include "core/platform/vectorised.h"
#include "light/baker/indirect/coarsening.h"
#include "light/baker/work/distribution.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace q3kiln {
namespace {

/// A vertex-lit triangle gets a chart of 2 x 2 texels, in which each corner covers the part nearest to it.
constexpr std::array kCornerTexels{0, 1, 2, 1};

IVec2 blockOf(const Layout& layout, int receiver, float units) {
    const auto side = static_cast<unsigned>(std::clamp(units / layout.receivers[receiver].size, 2.0F, 16.0F));
    return layout.latticePoints[receiver] >> static_cast<int>(std::bit_width(side) - 1);
}

} // namespace

Vec3 reflectance(const BakeMesh& mesh, const Vec2& st, const BakeJob& job) {
    const Vec3 texel = wrappedTexel(job.scene.materialOf(mesh).albedo, st);
    const float grey = job.sources.bounce.grey.value_or((texel.r + texel.g + texel.b) / 3);
    const Vec3 colour = glm::mix(Vec3(grey), texel, job.options.bounceColourRatio);
    const Vec3 plain = glm::max(colour, 0.0F) * (mesh.settings.reflectance * job.options.bounceScale);
    const float boost = mesh.settings.diffuseBoost * job.options.diffuseBoost;
    // Held to 1 as a whole, which keeps the hue.
    return boost == 1 ? plain : plain * boost / std::max(largest(plain) * boost, 1.0F);
}

float faintBounceLimit(const BakeMesh& mesh, int triangle, const BakeJob& job) {
    const float side = job.scene.materialOf(mesh).faintPieceSize;
    if (!job.options.dropFaintBounce || side <= 0)
        return 0;
    const Triangle corners = mesh.triangle(triangle);
    const Vec2 size = projected(glm::max(corners[0], glm::max(corners[1], corners[2])) -
                                    glm::min(corners[0], glm::min(corners[1], corners[2])),
                                dominantAxis(triangleNormal(corners)));
    const auto halvings = [&](float length) {
        return std::exp2(std::max(0.0F, std::ceil(std::log2(length / side + 1e-6F))));
    };
    // A triangle fills half of its box, so its pieces are nearly twice its even share. A curve bounces from quads.
    const float pieces = std::max(halvings(size.x) * halvings(size.y) / 1.6F, 1.0F);
    const float area = glm::length(areaVector(corners)) / (mesh.curved ? 1 : 2) / pieces;
    // A piece is dropped if it would give one level or less when white and fully lit: 255 r a cos cos / (pi d^2) <= 1.
    const float whenFull = 255 * mesh.settings.reflectance * job.options.bounceScale;
    return std::numbers::pi_v<float> / std::max(whenFull * area, 1e-6F);
}

Reflectors::Reflectors(const Layout& layout, const BakeJob& job)
    : layout_(layout), faces_(job.scene.surroundings().faces()) {
    group(job);
    std::size_t texels = 1;
    for (const Sheet& sheet : layout.sheets) {
        sheetBoxes_.push_back(latticeAround(sheet.triangles));
        firstTexelOfSheet_.push_back(static_cast<std::uint32_t>(texels));
        texels += sheetBoxes_.back().area();
    }
    std::vector<std::uint32_t> firstTexelOfFace;
    firstTexelOfFace.reserve(faces_.size());
    for (const Face& face : faces_) {
        firstTexelOfFace.push_back(static_cast<std::uint32_t>(texels));
        texels += face.mesh >= 0 && !job.scene.meshes()[face.mesh].hasLuxels() ? kCornerTexels.size() : 0;
    }
    byTexel_ = largeVector<std::uint32_t>(texels);
    parallelFor(layout.stretches.size(), [&](std::size_t stretch) {
        for (const Chart& chart : layout.stretches[stretch].charts.of(layout.charts))
            addTexels(chart);
    });
    targets_ =
        tabulate(faces_.size(), [&](std::size_t face) { return targetOf(faces_[face], firstTexelOfFace[face], job); });
    tint(job);
}

void Reflectors::addTexels(const Chart& chart) {
    const LatticeBox& box = sheetBoxes_[chart.sheet];
    for (const int receiver : chart.receivers) {
        if (receiver < 0 || !box.contains(layout_.latticePoints[receiver]))
            continue;
        std::uint32_t& texel = byTexel_[firstTexelOfSheet_[chart.sheet] + box.index(layout_.latticePoints[receiver])];
        const auto reflector = static_cast<std::uint32_t>(byReceiver_[receiver]);
        texel = texel == 0 || texel == reflector ? reflector : kDisputed;
    }
}

void Reflectors::tint(const BakeJob& job) {
    const Vec3 settings{job.options.bounceScale, job.options.bounceColourRatio, job.options.diffuseBoost};
    if (std::exchange(tintedWith_, settings) == settings)
        return;
    reflectance_.assign(count(), Vec3{0});
    parallelForRanges(count(), [&](std::size_t first, std::size_t end) {
        for (std::size_t reflector = first; reflector < end; ++reflector)
            for (const int member : members_[reflector])
                reflectance_[reflector] +=
                    reflectance(job.scene.meshes()[layout_.receivers[member].mesh], layout_.receivers[member].st, job) /
                    static_cast<float>(members_[reflector].size());
    });
}

/// Fills `members_`, `byReceiver_` and `blur_`.
void Reflectors::group(const BakeJob& job) {
    DisjointSets sets(layout_.receivers.size());
    const float side = job.effort.reflectorSide * std::min(job.options.levelScale, 1.0F);
    joinWithinBlocks(layout_, [&](int receiver) { return blockOf(layout_, receiver, side); }, sets);
    const std::vector<Stretch>& stretches = layout_.stretches;
    // They are numbered within each stretch first.
    byReceiver_ = largeVector(layout_.receivers.size(), 0);
    std::vector<int> before(stretches.size() + 1);
    parallelFor(stretches.size(), [&](std::size_t stretch) {
        int count = 0;
        for (int receiver = stretches[stretch].receivers.first; receiver < stretches[stretch].receivers.end;
             ++receiver) {
            if (job.scene.meshes()[layout_.receivers[receiver].mesh].settings.reflectance <= 0)
                continue;
            const int first = sets.find(receiver);
            byReceiver_[receiver] = first == receiver ? ++count : byReceiver_[first];
        }
        before[stretch] = count;
    });
    std::exclusive_scan(before.begin(), before.end(), before.begin(), 0);
    const auto forEachMember = [&](std::size_t stretch, const auto& visit) {
        for (int receiver = stretches[stretch].receivers.first; receiver < stretches[stretch].receivers.end; ++receiver)
            if (byReceiver_[receiver] != 0)
                visit(byReceiver_[receiver], receiver);
    };
    parallelFor(stretches.size(), [&](std::size_t stretch) {
        forEachMember(stretch, [&](int& reflector, int) { reflector += before[stretch]; });
    });
    members_ = IndexGroups(before.back() + 1, stretches.size(), forEachMember);
    blur_ = ReflectorBlur(layout_, byReceiver_, members_, side);
}

Reflectors::Target Reflectors::targetOf(const Face& face, std::uint32_t ownTexels, const BakeJob& job) {
    if (face.mesh < 0 || job.scene.meshes()[face.mesh].settings.reflectance <= 0)
        return {};
    const BakeMesh& mesh = job.scene.meshes()[face.mesh];
    Target target{
        .normal = face.normal, .faintLimit = faintBounceLimit(mesh, face.triangle, job), .twoSided = face.twoSided};
    if (!mesh.hasLuxels()) {
        target.origin = Vec2{0.6F};
        target.alongU = {1, 0};
        target.alongV = {0, 1};
        target.firstTexel = ownTexels;
        target.width = target.height = 2;
        for (const int corner : kCornerTexels) {
            const int receiver = layout_.vertexReceivers[face.mesh][mesh.indices[3 * face.triangle + corner]];
            byTexel_[ownTexels++] = receiver < 0 ? 0 : byReceiver_[receiver];
        }
        return target;
    }
    const std::span<const ChartIndex::Part> parts = layout_.index.parts(face.mesh, face.triangle);
    if (parts.empty())
        return {};
    const FlatTriangle& uv = layout_.index.flat(face.mesh, face.triangle)->uv;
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

/// Packets end on few faces, so it takes one face at a time, for all lanes.
Lanes<std::uint32_t> Reflectors::texelsHit(const HitPacket& hits, const LaneVectors& directions, float facing) const {
    Lanes<std::uint32_t> texels{};
    for (LaneMask left = lanesWhere([&](int lane) { return hits.triangle[lane] >= 0; }); left != 0;) {
        const int face = hits.triangle[std::countr_zero(left)];
        left &= ~lanesWhere([&](int lane) { return hits.triangle[lane] == face; });
        const Target target = targets_[face];
        const Vec2 last = IVec2(target.width, target.height) - 1;
        const float back = target.twoSided ? -1.0F : 1.0F;
        for (int lane = 0; lane < kLanes; ++lane) {
            const float along = -glm::dot(target.normal, directions[lane]);
            const Vec2 uv = target.origin + target.alongU * hits.u[lane] + target.alongV * hits.v[lane];
            const std::uint32_t texel = target.firstTexel +
                                        static_cast<int>(greater(lesser(uv.y, last.y), 0)) * target.width +
                                        static_cast<int>(greater(lesser(uv.x, last.x), 0));
            const bool shines = greater(along, along * back) * facing > target.faintLimit * hits.t[lane] * hits.t[lane];
            texels[lane] |= texel & (shines ? ~0U : 0U) & (hits.triangle[lane] == face ? ~0U : 0U);
        }
    }
    return texels;
}

Lanes<std::uint32_t> Reflectors::at(const HitPacket& hits, const LaneVectors& directions, float facing) const {
    Lanes<std::uint32_t> found = vectorised<&Reflectors::texelsHit>(*this, hits, directions, facing);
    for (int lane = 0; lane < kLanes; ++lane) {
        found[lane] = byTexel_[found[lane]];
        if (found[lane] == kDisputed)
            found[lane] = atWall(hits.triangle[lane], hits.u[lane], hits.v[lane]);
    }
    return found;
}

std::uint32_t Reflectors::atWall(int face, float u, float v) const {
    const FlatTriangle& corners = layout_.index.flat(faces_[face].mesh, faces_[face].triangle)->uv;
    const Vec2 uv = corners[0] + (corners[1] - corners[0]) * u + (corners[2] - corners[0]) * v;
    const Chart& chart =
        layout_.charts[ChartIndex::chartAt(layout_.index.parts(faces_[face].mesh, faces_[face].triangle), uv)];
    const int receiver = chart.receivers[chart.box.index(
        glm::clamp(IVec2(glm::floor(uv + 0.5F)), chart.box.min, chart.box.min + chart.box.size - 1))];
    return receiver < 0 ? 0 : byReceiver_[receiver];
}

void agreeOnReflectors(const Reflectors& reflectors, const BakeJob& job) {
    job.team.agree("the colours of the surfaces", [&](Checksum& sum) {
        for (std::size_t reflector = 0; reflector < reflectors.count(); ++reflector)
            sum.add(
                mixHash(reflectors.receiversOf(reflector).size(), reflectors.reflectanceOf(reflector), kColourSteps));
    });
}

} // namespace q3kiln
