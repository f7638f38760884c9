#include "light/baker/charts/cutting.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// Light spills over anything lower, so both sides of it are lit much alike. In units.
constexpr float kWallHeight = 6;
/// A luxel from the far side must have at least this weight somewhere in the open to matter.
constexpr float kSmallestWeight = 0.01F;

/// The direction in the lattice along which a world `normal` grows fastest.
Vec2 latticeNormal(const SheetTriangle& flat, const Triangle& corners, const Vec3& normal) {
    const Vec2 second = flat.uv[1] - flat.uv[0];
    const Vec2 third = flat.uv[2] - flat.uv[0];
    const float toSecond = glm::dot(normal, corners[1] - corners[0]);
    const float toThird = glm::dot(normal, corners[2] - corners[0]);
    const Vec2 gradient =
        Vec2(toSecond * third.y - toThird * second.y, toThird * second.x - toSecond * third.x) / doubleArea(flat.uv);
    return unitOr(Vec3(gradient, 0), Vec3{1, 0, 0});
}

bool isTall(const Receiver& a, const Receiver& b, const RayScene& opaque) {
    const Vec3 up = a.normal * kWallHeight;
    return anyBlocked(
        opaque, {{a.position + up, b.position - a.position, 0, 1}, {a.position, up, 0, 1}, {b.position, up, 0, 1}});
}

std::optional<ThinWall> wallAt(const Barrier& barrier, const Sheet& sheet, const SampleGrid& grid,
                               const TracedScene& scene) {
    const Sample& from = grid.samples[barrier.from];
    const Sample& to = grid.samples[barrier.to];
    const Vec3 step = to.receiver.position - from.receiver.position;
    const auto facing = [&](const Hit& hit, const Vec3& direction) {
        const Face& face = scene.surroundings().faces()[hit.triangle];
        return face.twoSided && glm::dot(face.normal, direction) > 0 ? -face.normal : face.normal;
    };
    const Vec3 nearNormal = facing(barrier.nearFrom, step);
    // The two faces at the corner of a thick pillar are not the two sides of a wall.
    if (glm::dot(nearNormal, facing(barrier.nearTo, -step)) > -0.7F || glm::dot(nearNormal, step) > 0)
        return std::nullopt;

    const Vec2 nearFace = glm::mix(from.uv, to.uv, barrier.nearFrom.t);
    const Vec2 farFace = glm::mix(to.uv, from.uv, barrier.nearTo.t);
    const int axis = barrier.to == barrier.from + 1 ? 0 : 1;
    const auto cellStart = static_cast<float>(grid.box.point(barrier.from)[axis]);
    std::vector<std::pair<std::size_t, std::size_t>> readAcross;
    if (nearFace[axis] - cellStart >= kSmallestWeight)
        readAcross.emplace_back(barrier.to, barrier.from);
    if (cellStart + 1 - farFace[axis] >= kSmallestWeight)
        readAcross.emplace_back(barrier.from, barrier.to);
    if (readAcross.empty() || !isTall(from.receiver, to.receiver, scene.surroundings().opaque()))
        return std::nullopt;

    const SheetTriangle& flat = sheet.triangles[from.source];
    const Vec2 normal = latticeNormal(flat, scene.meshes()[flat.mesh].triangle(flat.triangle), nearNormal);
    return ThinWall{{normal, glm::dot(normal, nearFace + farFace) / 2},
                    std::abs(glm::dot(normal, farFace - nearFace)) / 2,
                    {{from.uv, to.uv}},
                    std::move(readAcross)};
}

/// Whether `part` lies on the line of `wall`, next to one of its crossings.
bool continues(const ThinWall& wall, const ThinWall& part) {
    const Vec2& place = part.crossings[0][0];
    const Vec2 onLine = place - part.middle.normal * part.middle.side(place);
    return std::abs(glm::dot(wall.middle.normal, part.middle.normal)) > 0.999F &&
           std::abs(wall.middle.side(onLine)) <= std::min(wall.halfThickness, part.halfThickness) + 0.01F &&
           std::any_of(wall.crossings.rbegin(), wall.crossings.rend(),
                       [&](const auto& crossing) { return glm::distance(crossing[0], place) < 2.5F; });
}

} // namespace

std::vector<ThinWall> findThinWalls(const Sheet& sheet, const SampleGrid& grid, const std::vector<Barrier>& barriers,
                                    const TracedScene& scene) {
    std::vector<ThinWall> walls;
    for (const Barrier& barrier : barriers) {
        std::optional<ThinWall> part = wallAt(barrier, sheet, grid, scene);
        if (!part)
            continue;
        const auto wall =
            std::find_if(walls.rbegin(), walls.rend(), [&](const ThinWall& known) { return continues(known, *part); });
        if (wall == walls.rend()) {
            walls.push_back(std::move(*part));
        } else {
            wall->crossings.push_back(part->crossings[0]);
            wall->readAcross.insert(wall->readAcross.end(), part->readAcross.begin(), part->readAcross.end());
            wall->halfThickness = std::min(wall->halfThickness, part->halfThickness);
        }
    }
    std::stable_sort(walls.begin(), walls.end(),
                     [](const ThinWall& a, const ThinWall& b) { return a.crossings.size() > b.crossings.size(); });
    return walls;
}

} // namespace q3kiln
