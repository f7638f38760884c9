#pragma once

#include "bsp/compile/solid.h"

#include <map>
#include <memory>
#include <span>

namespace q3kiln {

/// An image, laid over an entity from above, which picks a kind of ground for each corner of its faces and patches.
class Terrain {
public:
    /// Null if the entity has no _indexmap or, with a warning, if that cannot be used. `bounds` are the entity's.
    static std::shared_ptr<Terrain> of(const Entity& keys, const DBounds& bounds, const Location& where,
                                       const Assets& assets, Diagnostics& diagnostics);

    /// A corner in the highest ground of its face is opaque, and the others clear.
    std::uint8_t alphaAt(const DVec3& point, int topGround) const { return groundAt(point) < topGround ? 0 : 255; }
    /// How far _offsets raises a point.
    double liftAt(const DVec3& point) const;

    struct Blend {
        const Shader* shader = nullptr; ///< valid as long as the Terrain
        int topGround = 0;
    };
    /// What is drawn in place of the indexed shader `parent`: NAME_n if the corners are on one kind of ground, or
    /// NAME_mton if they span several.
    Blend blendOf(const Shader& parent, std::span<const DVec3> corners, const Assets& assets);

    /// Gives the indexed faces their blends, and so draws them even if their own shader is nodraw.
    void cover(Solid& solid, const Assets& assets);

private:
    int groundAt(const DVec3& point) const;

    BasicImage<std::uint8_t> grounds_;
    std::string shaderName_;
    std::vector<double> offsets_; ///< one for each kind of ground
    DBounds bounds_;
    /// By the face's own shader, from which they inherit, and by name.
    std::map<std::pair<const Shader*, std::string>, Shader> shaders_;
};

} // namespace q3kiln
