#include "light/scene/bake_scene.h"

#include "core/parallel.h"

#include <algorithm>
#include <set>

namespace q3kiln {

BakeScene::BakeScene(const Level& level, const Assets& assets, const Vec3& worldAmbient, const LightOptions& options)
    : level_(level), surfaces_(bakeSurfaces(level, assets, worldAmbient, options)), solids_(level, assets),
      gridShadowGroup_(options.shadows ? kWorldShadows : 0) {
    std::set<int> groups{kWorldShadows, gridShadowGroup_};
    for (const BakeSurface& surface : surfaces_)
        groups.insert(surface.reception.shadowGroup);

    const auto buildOccluders = [&] {
        std::vector<bool> blocksForAll;
        for (const BakeSurface& surface : surfaces_) {
            const auto blocks = [&](int group) { return group == 0 || castsOn(surface.castShadows, group); };
            blocksForAll.push_back(
                surface.drawn && !surface.patch && surface.triangleCount() > 0 &&
                (surface.sky || (!surface.translucent && std::all_of(groups.begin(), groups.end(), blocks))));
        }
        const std::vector<Triangle> hull = solidHull(level, blocksForAll);
        world_.emplace(surfaces_, hull, kWorldShadows, options.patchShadows);
        if (!options.patchShadows && options.bounces > 0)
            withPatches_.emplace(surfaces_, hull, kWorldShadows, true);
        for (const int group : groups)
            if (group != kWorldShadows)
                occluders_.try_emplace(group, surfaces_, hull, group, options.patchShadows);
    };
    parallelInvoke(buildOccluders, [&] { textures_.emplace(surfaces_, assets, options); });
}

void BakeScene::setWorldAmbient(const Vec3& ambient) {
    for (std::size_t index = 0; index < surfaces_.size(); ++index)
        surfaces_[index].reception.ambient = level_.surfaces[index].bake.ambient.value_or(ambient);
}

} // namespace q3kiln
