#pragma once

#include "light/scene/solids.h"
#include "light/scene/surfaces.h"
#include "light/scene/textures.h"
#include "light/trace/occluders.h"

#include <map>
#include <optional>

namespace q3kiln {

/// The shadow group of the world, of the lightgrid, and of every surface that names no other.
constexpr int kWorldShadows = 1;

/// Everything in a level that light meets. It does not depend on the lights. The level and the assets must outlive it.
class BakeScene {
public:
    BakeScene(const Level& level, const Assets& assets, const Vec3& worldAmbient, const LightOptions& options);
    BakeScene(const BakeScene&) = delete;
    BakeScene& operator=(const BakeScene&) = delete;
    ~BakeScene() = default;

    const Level& level() const { return level_; }
    const std::vector<BakeSurface>& surfaces() const { return surfaces_; }
    const Solids& solids() const { return solids_; }
    const LightTextures& textures() const { return *textures_; }
    /// What shadows a group. It must be that of some surface, or the grid's.
    const Occluders& occluders(int shadowGroup) const {
        return shadowGroup == kWorldShadows ? *world_ : occluders_.at(shadowGroup);
    }
    /// What closes a point in and reflects light to it: the world's occluders, with its patches even if they cast no
    /// direct shadow.
    const Occluders& surroundings() const { return withPatches_ ? *withPatches_ : *world_; }
    int gridShadowGroup() const { return gridShadowGroup_; }
    /// Whether a ray that meets nothing sees the sky.
    bool voidIsSky() const { return level_.source && !level_.source->sealed; }

    /// Gives another ambient light to the surfaces that have none of their own.
    void setWorldAmbient(const Vec3& ambient);

private:
    const Level& level_;
    std::vector<BakeSurface> surfaces_;
    Solids solids_;
    int gridShadowGroup_;
    std::optional<LightTextures> textures_;
    std::optional<Occluders> world_;
    std::optional<Occluders> withPatches_;
    std::map<int, Occluders> occluders_; ///< of the other groups
};

} // namespace q3kiln
