#include "bsp/tools/decompile.h"

#include "bsp/compile/solid.h"
#include "bsp/level/level_queries.h"
#include "bsp/level/placement.h"
#include "bsp/level/stage_record.h"
#include "bsp/settings/entity_keys.h"
#include "bsp/tools/brush_shapes.h"
#include "bsp/tools/drawn_triangles.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace q3kiln {
namespace {

constexpr const char* kCaulk = "textures/common/caulk";
/// As solid as caulk, but it seals nothing.
constexpr const char* kClearSolid = "textures/common/weapclip";

WrittenBrush originBrush(const DVec3& centre) {
    constexpr double kHalfSide = 8;
    WrittenBrush brush;
    for (int side = 0; side < 6; ++side) {
        const double sign = side % 2 == 0 ? kHalfSide : -kHalfSide;
        const glm::dmat3 axes{1};
        const DVec3 middle = centre + axes[side / 2] * sign;
        brush.faces.push_back(
            {{middle, middle + axes[(side / 2 + 2) % 3] * sign, middle + axes[(side / 2 + 1) % 3] * kHalfSide},
             "textures/common/origin"});
    }
    return brush;
}

class Decompiler {
public:
    Decompiler(const Level& level, const Assets& assets, const std::string& modelStem)
        : level_(level), assets_(assets), modelStem_(modelStem), shapes_(level),
          derived_(derivedShaders(level, assets)) {}

    Decompiled run() {
        for (const Entity& entity : level_.entities)
            add(entity);
        if (level_.source && std::ranges::none_of(level_.entities, &Entity::isLight))
            for (const SourceEntity& light : level_.source->lights)
                result_.entities.push_back({light.keys});
        std::ranges::move(props_, std::back_inserter(result_.entities));
        return std::move(result_);
    }

    std::size_t lostTriangles() const { return lostTriangles_; }

private:
    void add(const Entity& keys) {
        // Its triangles are in the level already.
        if (keys.is("misc_model"))
            return;
        WrittenEntity entity{keys};
        const std::string_view model = keys.text({"model"});
        const double number = model.starts_with('*') ? parseNumber(model.substr(1)).value_or(0) : 0;
        if (result_.entities.empty()) {
            for (const char* key : kKeysOfBakedLight)
                entity.keys.erase(key);
            entity.keys.erase("_q3map2_version");
            addModel(0, DVec3{0}, entity);
        } else if (number >= 1 && number < static_cast<double>(level_.models.size())) {
            entity.keys.erase("model");
            entity.keys.erase("origin");
            entity.keys.erase(cloneKey("_clone").name());
            addModel(static_cast<int>(number), keys.origin(), entity);
            if (keys.vector({"origin"}) || (entity.brushes.empty() && entity.patches.empty()))
                entity.brushes.push_back(originBrush(keys.origin()));
        }
        result_.entities.push_back(std::move(entity));
    }

    void addModel(int number, const DVec3& origin, WrittenEntity& entity) {
        const Model& model = level_.models[number];
        DrawnTriangles triangles(level_, model, assets_);
        for (int brush = model.firstBrush; brush < model.firstBrush + model.brushCount; ++brush) {
            if (shapes_.facesOf(brush).empty() || isGlobalFog(brush))
                continue;
            entity.brushes.push_back(brushOf(brush, origin, triangles));
            entity.brushes.back().detail = number == 0 && isDetail(brush);
        }
        for (const Surface& surface : std::span(level_.surfaces).subspan(model.firstSurface, model.surfaceCount))
            if (surface.type == SurfaceType::Patch &&
                !derived_.contains(lowerCase(level_.shaders[surface.shader].name)))
                entity.patches.push_back(patchOf(surface, origin));
        for (const bool lightmapped : {false, true})
            addProp(triangles.unclaimed(lightmapped, origin), lightmapped, number, entity.keys);
    }

    /// The brush that a compiler added for worldspawn's _fog.
    bool isGlobalFog(int brush) const {
        const std::string name = lowerCase(worldKey("_fog").text(level_.entities[0]));
        return level_.source && !name.empty() && !level_.fogs.empty() && level_.fogs.back().brush == brush &&
               lowerCase(level_.fogs.back().shader).ends_with(name);
    }

    /// A structural brush makes its leaves solid, so a brush that reaches into an open one was detail.
    bool isDetail(int brush) const {
        if ((level_.shaders[level_.brushes[brush].shader].contents & (contents::kStructural | contents::kAreaPortal)) !=
            0)
            return false;
        Winding corners;
        for (const BrushFace& face : shapes_.facesOf(brush))
            corners.insert(corners.end(), face.winding.begin(), face.winding.end());
        const DVec3 centre = windingCentre(corners);
        return std::ranges::any_of(corners, [&](const DVec3& corner) {
            return level_.leaves[leafAt(level_, glm::mix(corner, centre, 0.25))].cluster >= 0;
        });
    }

    WrittenBrush brushOf(int number, const DVec3& origin, DrawnTriangles& triangles) const {
        const LevelShader& stored = level_.shaders[level_.brushes[number].shader];
        const Shader& content = assets_.shader(stored.name);
        WrittenBrush brush;
        for (const BrushFace& face : shapes_.facesOf(number)) {
            const std::string& name = level_.shaders[face.side.shader].name;
            const Shader& shader = name == "noshader" ? content : assets_.shader(name);
            WrittenFace& written =
                brush.faces.emplace_back(WrittenFace{shapes_.pointsOn(face.side.plane), shader.name});
            for (DVec3& point : written.points)
                point += origin;
            // Other compilers let a side have a shader that would change what our brush holds.
            if (contentRank(shader.contents) > contentRank(stored.contents) &&
                ((stored.contents & contents::kSolid) != 0 || &shader != &content)) {
                written.shader = (stored.contents & contents::kSolid) != 0 ? kCaulk : content.name;
                continue;
            }
            // An editor has no name for a model's shader.
            if (startsWithIgnoringCase(shader.name, "textures/"))
                written.projection = triangles.claim(face.winding, shader);
            if (std::optional<TextureProjection>& moved = written.projection)
                moved->offset -= DVec2(glm::dot(moved->u, origin), glm::dot(moved->v, origin));
            if (!written.projection && shader.isDrawn() && !shader.isSky() && (shader.contents & contents::kSolid) != 0)
                written.shader = shader.translucent ? kClearSolid : kCaulk;
        }
        return brush;
    }

    MapPatch patchOf(Surface surface, const DVec3& origin) const {
        const Shader& shader = assets_.shader(level_.shaders[surface.shader].name);
        if (shader.geometry.invert)
            reverseWinding(surface);
        MapPatch patch{shader.name, surface.patchSize};
        for (const Vertex& vertex : surface.vertices)
            patch.points.push_back({DVec3(vertex.position - vertex.normal * shader.geometry.offset) + origin,
                                    undirectedSt(shader, vertex.st)});
        return patch;
    }

    void addProp(MeshesByShader meshes, bool lightmapped, int model, Entity& owner) {
        if (modelStem_.empty())
            for (const auto& [shader, mesh] : meshes)
                lostTriangles_ += mesh.indices.size() / 3;
        if (modelStem_.empty() || meshes.empty())
            return;
        const std::string path = fmt::format("{}{}.obj", modelStem_, result_.models.size());
        Entity keys{{{"classname", "misc_model"}, {"model", path}, {"origin", "0 0 0"}}};
        if (lightmapped)
            keys.set("spawnflags", std::to_string(model_flags::kLightmapped | model_flags::kKeepNormals));
        if (model != 0) {
            owner.set("_targetname", fmt::format("_model{}", result_.entities.size()));
            keys.set("target", std::string(owner.text({"_targetname"})));
        }
        props_.push_back({std::move(keys)});
        result_.models.push_back({path, std::move(meshes)});
    }

    const Level& level_;
    const Assets& assets_;
    const std::string& modelStem_;
    BrushShapes shapes_;
    std::set<std::string> derived_;
    std::vector<WrittenEntity> props_;
    std::size_t lostTriangles_ = 0;
    Decompiled result_;
};

} // namespace

Decompiled decompile(Level level, const Assets& assets, const std::string& modelStem, Diagnostics& diagnostics) {
    shrinkScenery(level);
    Decompiler decompiler(level, assets, modelStem);
    Decompiled result = decompiler.run();
    if (decompiler.lostTriangles() > 0)
        diagnostics.note(fmt::format("{} triangles of baked models are not in the map; q3kiln decompile keeps them",
                                     decompiler.lostTriangles()));
    if (!level.source && std::ranges::none_of(level.entities, &Entity::isLight))
        diagnostics.warn("the BSP's compiler left out its light entities, so the map has only the light of its skies "
                         "and glowing surfaces");
    return result;
}

} // namespace q3kiln
