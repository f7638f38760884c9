#pragma once

#include "bsp/compile/solid.h"

#include <map>
#include <memory>

namespace q3kiln {

/// An image, laid over an entity from above, whose red channel picks a kind of ground for each corner of its faces.
class Terrain {
public:
    /// Null if the entity has no _indexmap or, with a warning, if that cannot be used. `bounds` are of its brushes.
    static std::shared_ptr<Terrain> of(const Entity& keys, const DBounds& bounds, const Location& where,
                                       const Assets& assets, Diagnostics& diagnostics);

    int groundAt(const DVec3& point) const;
    /// How far _offsets raises a point.
    double liftAt(const DVec3& point) const;

    struct Blend {
        const Shader* shader = nullptr; ///< valid as long as the Terrain
        int topGround = 0;              ///< corners in it are opaque, and the others clear
    };
    /// NAME_n for a face on one kind of ground, or NAME_mton for one that spans several.
    Blend blendOf(const Side& side, const Assets& assets);

private:
    Image image_;
    int groundKinds_ = 1;
    std::string shaderName_;
    std::vector<double> offsets_;
    DBounds bounds_;
    /// By the face's own shader, from which they inherit, and by name.
    std::map<std::pair<const Shader*, std::string>, Shader> shaders_;
};

} // namespace q3kiln
