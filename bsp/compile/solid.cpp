#include "bsp/compile/solid.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// Above the rounding error of doubles over the whole world, and below anything that a mapper means.
constexpr double kRoundingError = 1e-5;

bool isSamePlane(const DPlane& a, const DPlane& b) {
    return largest(glm::abs(a.normal - b.normal)) < 1e-9 && glm::abs(a.dist - b.dist) < kRoundingError;
}

/// Puts corners that rounding moved back on the editor's finest grid, and drops repeated ones.
void tidy(Winding& winding) {
    for (DVec3& point : winding) {
        const DVec3 onGrid = glm::round(point * 8.0) / 8.0 + 0.0;
        point = glm::mix(point, onGrid, glm::lessThan(glm::abs(point - onGrid), DVec3(kRoundingError)));
    }
    const auto same = [](const DVec3& a, const DVec3& b) { return largest(glm::abs(a - b)) < 10 * kRoundingError; };
    winding.erase(std::unique(winding.begin(), winding.end(), same), winding.end());
    if (winding.size() > 1 && same(winding.front(), winding.back()))
        winding.pop_back();
}

Winding faceWinding(const std::vector<Side>& sides, const Side& side) {
    Winding winding = windingOnPlane(side.plane, 4 * kWorldLimit);
    for (const Side& other : sides)
        if (&other != &side && !winding.empty())
            winding = clipWinding(std::move(winding), other.plane, kRoundingError);
    tidy(winding);
    return winding;
}

void classify(Solid& solid, const MapBrush& brush, const std::vector<const Shader*>& shaders) {
    solid.content = *std::max_element(shaders.begin(), shaders.end(), [](const Shader* a, const Shader* b) {
        return contentRank(a->contents) < contentRank(b->contents);
    });
    bool translucent = false;
    for (std::size_t i = 0; i < shaders.size(); ++i) {
        solid.allContents |= shaders[i]->contents | (brush.faces[i].detail ? contents::kDetail : 0);
        translucent = translucent || shaders[i]->translucent || shaders[i]->autosprite;
    }
    solid.opaque = !translucent && !solid.holds(contents::kFog);
    solid.detail = !solid.holds(contents::kStructural | contents::kAreaPortal) &&
                   (solid.holds(contents::kDetail) || !solid.opaque);
}

} // namespace

int contentRank(std::uint32_t held) {
    if ((held & contents::kLiquid) != 0)
        return 4;
    if ((held & contents::kFog) != 0)
        return 3;
    if ((held & contents::kPlayerClip) != 0)
        return 2;
    return (held & contents::kSolid) == 0 ? 1 : 0;
}

bool Solid::contains(const DVec3& point, double slack) const {
    return std::all_of(sides.begin(), sides.end(),
                       [&](const Side& side) { return side.plane.distanceTo(point) <= slack; });
}

SolidResult makeSolid(const MapBrush& brush, const std::vector<const Shader*>& shaders) {
    Solid solid{.place = brush.place};
    std::string warning;
    solid.sides.reserve(brush.faces.size());
    for (std::size_t i = 0; i < brush.faces.size(); ++i) {
        const MapFace& face = brush.faces[i];
        if (std::any_of(solid.sides.begin(), solid.sides.end(),
                        [&](const Side& side) { return isSamePlane(side.plane, face.plane); }))
            warning =
                fmt::format("the face on line {} repeats an earlier plane of its brush and is left out", face.line);
        else
            solid.sides.push_back({.plane = face.plane, .shader = shaders[i], .projection = face.projection});
    }
    for (Side& side : solid.sides)
        side.winding = faceWinding(solid.sides, side);
    std::erase_if(solid.sides, [](const Side& side) { return side.winding.size() < 3; });
    for (const Side& side : solid.sides)
        solid.bounds.add(windingBounds(side.winding));

    // Faces are cut from squares around the origin, so one that is very far away comes to nothing.
    const auto isFar = [](const MapFace& face) { return glm::abs(face.plane.dist) > kWorldLimit; };
    if ((!solid.sides.empty() && largest(glm::max(-solid.bounds.min, solid.bounds.max)) > kWorldLimit) ||
        (solid.sides.size() < 4 && std::ranges::any_of(brush.faces, isFar)))
        return {std::nullopt, fmt::format("the brush is open on one side or reaches past {} units from the origin, and "
                                          "is left out; rebuild or move it",
                                          kWorldLimit)};
    if (solid.sides.size() < 4)
        return {std::nullopt, "the brush has no volume and is left out; delete or rebuild it"};
    for (Side& side : solid.sides)
        if (side.shader->isDrawn())
            side.visible = side.winding;
    classify(solid, brush, shaders);
    return {std::move(solid), warning};
}

std::optional<Solid> hiddenSolid(const std::vector<DPlane>& planes, const Shader& shader, const MapPlace& place) {
    MapBrush brush{.place = place};
    for (const DPlane& plane : planes)
        brush.faces.push_back({.plane = plane});
    std::optional<Solid> solid = makeSolid(brush, std::vector(planes.size(), &shader)).solid;
    if (solid)
        for (Side& side : solid->sides)
            side.visible = {};
    return solid;
}

} // namespace q3kiln
