#pragma once

#include "bsp/assets/texture_material.h"
#include "bsp/shading/blending.h"
#include "bsp/shading/likeness.h"

namespace q3kiln::shading {

/// What a shader looks like, for `render`, the export and the baker alike.
struct ResolvedShader {
    enum class Cull { Back, Front, None };
    struct Sky {
        std::string box; ///< the prefix of the far box's images; empty if there are none
        float cloudHeight = 0;
        bool hasQuakeDome = false; ///< the clouds hang as in Quake, at no height
    };

    std::string name;
    /// A plain texture has one. The bare boundary of fog has none, and a sky needs none.
    std::vector<Stage> stages;
    std::vector<Deform> deforms;
    float sort = 0; ///< surfaces are drawn in the order of this
    bool polygonOffset = false;
    Cull cull = Cull::Back;
    /// Whether the stages are drawn only where the first passes its alpha test.
    bool cutOut = false;
    std::optional<Sky> sky;
    bool boundsFog = false; ///< its brushes are fog
    Likeness likeness;
    /// Colours its emission, its bounce and its shadow. Empty if no image exists.
    std::string lightImage;
    bool nearest = false; ///< its texels show as squares
    SurfaceFinish finish;

    Blending blending() const { return blendingOf(stages, cutOut); }
    /// Whether it hides what is behind it everywhere.
    bool isOpaque() const { return sky || (!cutOut && blending().factor == Blending::Factor::Zero); }
    /// Whether fog is drawn over it. If not, fog fades its stages.
    bool isCoveredByFog() const { return boundsFog || blending().factor == Blending::Factor::Zero; }
};

ResolvedShader resolveShader(const Shader& compiled, const Assets& assets);

} // namespace q3kiln::shading
