#include "light/baker/scene/traced_scene.h"

#include <algorithm>
#include <set>

namespace q3kiln {
namespace {

std::vector<int> shadowGroups(const std::vector<BakeMesh>& meshes, int volumeShadowGroup) {
    std::set<int> groups{kWorldShadows, volumeShadowGroup};
    for (const BakeMesh& mesh : meshes)
        groups.insert(mesh.settings.shadowGroup);
    return {groups.begin(), groups.end()};
}

} // namespace

TracedScene::TracedScene(BakeScene scene)
    : materials_(std::move(scene.materials)), meshes_(std::move(scene.meshes)), solids_(std::move(scene.interior)),
      importance_(std::move(scene.importance)), volumeShadowGroup_(scene.volumeShadowGroup),
      world_(occludersOf(kWorldShadows, Stops::DirectLight)) {
    if (!std::ranges::all_of(meshes_, &BakeMesh::castsDirect))
        surroundings_ = occludersOf(kWorldShadows, Stops::IndirectLight);
    for (const int group : shadowGroups(meshes_, volumeShadowGroup_))
        if (group != kWorldShadows)
            others_.emplace(group, occludersOf(group, Stops::DirectLight));
}

Occluders TracedScene::occludersOf(int shadowGroup, Stops stops) const {
    return {meshes_, materials_, solids_.interior().walls, shadowGroup, stops};
}

std::vector<int> shadowGroupsOf(const BakeScene& scene) {
    return shadowGroups(scene.meshes, scene.volumeShadowGroup);
}

} // namespace q3kiln
