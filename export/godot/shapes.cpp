#include "export/godot/shapes.h"

#include "bsp/level/mesh.h"
#include "core/words.h"
#include "export/geometry/collision.h"
#include "export/godot/binary_resource.h"
#include "export/scene/names.h"
#include "export/scene/space.h"

#include <algorithm>
#include <numeric>

namespace q3kiln::godot {
namespace {

std::vector<Filling> fillingsOf(std::uint32_t bits) {
    constexpr std::pair<std::uint32_t, Filling> kFillings[] = {{contents::kPlayerClip, Filling::PlayerClip},
                                                               {contents::kMonsterClip, Filling::MonsterClip},
                                                               {contents::kWater, Filling::Water},
                                                               {contents::kSlime, Filling::Slime},
                                                               {contents::kLava, Filling::Lava}};
    if ((bits & contents::kSolid) != 0)
        return {Filling::Solid};
    std::vector<Filling> fillings;
    for (const auto& [bit, filling] : kFillings)
        if ((bits & bit) != 0)
            fillings.push_back(filling);
    return fillings;
}

/// Of the sides that are drawn, if any is: caulk says nothing of a floor.
TextProperties metadataOf(std::vector<const LevelShader*> sides) {
    using namespace surface_flags;
    constexpr Word<std::uint32_t> kNames[] = {
        {"nodamage", kNoDamage}, {"slick", kSlick},     {"sky", kSky},     {"ladder", kLadder},
        {"noimpact", kNoImpact}, {"nomarks", kNoMarks}, {"flesh", kFlesh}, {"metalsteps", kMetalSteps},
        {"nosteps", kNoSteps},   {"dust", kDust}};
    const auto isHidden = [](const LevelShader* side) { return (side->surfaceFlags & kNoDraw) != 0; };
    if (!std::ranges::all_of(sides, isHidden))
        std::erase_if(sides, isHidden);
    std::uint32_t flags = 0;
    std::set<std::string> textures;
    for (const LevelShader* side : sides) {
        flags |= side->surfaceFlags;
        textures.insert(godot::quoted(editorName(side->name)));
    }
    std::vector<std::string> names;
    for (const auto& [name, bit] : kNames)
        if ((flags & bit) != 0)
            names.push_back(godot::quoted(name));
    return {{"metadata/textures", listed("PackedStringArray(", {textures.begin(), textures.end()}, ")")},
            {"metadata/surface_flags", std::to_string(flags)},
            {"metadata/surface_parms", listed("PackedStringArray(", names, ")")}};
}

} // namespace

std::map<Filling, std::vector<Shape>> shapesOf(const Level& level, int model, bool trigger,
                                               const ExportOptions& options) {
    std::map<Filling, std::vector<Shape>> shapes;
    const Model& parts = level.models[model];
    for (int i = parts.firstBrush; i < parts.firstBrush + parts.brushCount; ++i) {
        const Brush& brush = level.brushes[i];
        std::vector<const LevelShader*> sides(brush.sides.size());
        std::ranges::transform(brush.sides, sides.begin(),
                               [&](const BrushSide& side) { return &level.shaders[side.shader]; });
        for (const Filling filling : fillingsOf(trigger ? contents::kSolid : level.shaders[brush.shader].contents))
            if (std::vector<Vec3> corners = cornersOf(level, brush, options.metresPerUnit); !corners.empty())
                shapes[filling].push_back({std::move(corners), true, metadataOf(sides)});
    }
    std::map<int, std::vector<Vec3>> patches;
    for (int i = parts.firstSurface; i < parts.firstSurface + parts.surfaceCount && !trigger; ++i) {
        const Surface& surface = level.surfaces[i];
        const Mesh mesh = surface.type == SurfaceType::Patch ? surfaceMesh(surface, options.patchError) : Mesh{};
        for (auto corner = mesh.indices.rbegin(); corner != mesh.indices.rend(); ++corner)
            patches[surface.shader].push_back(inMetres(mesh.vertices[*corner].position, options.metresPerUnit));
    }
    for (const auto& [shader, corners] : patches)
        for (const Filling filling : fillingsOf(level.shaders[shader].contents & ~contents::kLiquid))
            shapes[filling].push_back({corners, false, metadataOf({&level.shaders[shader]})});
    return shapes;
}

std::map<Filling, std::vector<Shape>> movedInto(std::map<Filling, std::vector<Shape>> shapes, const Axes& axes,
                                                const Vec3& pivot) {
    for (auto& [filling, list] : shapes)
        for (Shape& shape : list)
            for (Vec3& point : shape.points)
                point = axes.point(point - pivot);
    return shapes;
}

std::string encodeOccluder(const Scene& scene, const std::vector<bool>& opaque) {
    constexpr double kLeastSquareUnits = 40 * 40;
    const double leastArea = kLeastSquareUnits * scene.options.metresPerUnit * scene.options.metresPerUnit;
    std::vector<Vec3> corners;
    for (const SceneNode& node : scene.nodes) {
        if (node.model != 0 || node.mesh < 0)
            continue;
        for (const ScenePrimitive& part : scene.meshes[node.mesh].primitives) {
            const bool hides = opaque[part.material] && !part.scenery;
            for (std::size_t first = 0; hides && first < part.indices.size(); first += 3) {
                const auto at = [&](std::size_t corner) { return part.positions[part.indices[first + corner]]; };
                if (glm::length(glm::cross(at(1) - at(0), at(2) - at(0))) / 2 >= leastArea)
                    corners.insert(corners.end(), {at(0), at(2), at(1)});
            }
        }
    }
    std::vector<std::int32_t> indices(corners.size());
    std::iota(indices.begin(), indices.end(), 0);
    const Properties arrays{{"vertices", packedVectors(corners)}, {"indices", packedIntegers(indices)}};
    return corners.empty() ? "" : encodeResource("ArrayOccluder3D", arrays);
}

} // namespace q3kiln::godot
