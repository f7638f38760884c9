#pragma once

#include "bsp/assets/texture_material.h"
#include "bsp/shading/likeness.h"

namespace q3kiln::shading {

/// What a shader looks like, for `render`, the export and the baker alike.
struct ResolvedShader {
    struct Sky {
        std::string box; ///< the prefix of the far box's images; empty if there are none
        float cloudHeight = 0;
        bool hasQuakeDome = false; ///< the clouds hang as in Quake, at no height
    };
    struct Fog {
        Vec3 colour{0};
        float depth = 0; ///< at which it is opaque
    };

    std::string name;
    /// A plain texture has one. The bare boundary of fog has none, and a sky needs none.
    std::vector<Stage> stages;
    bool polygonOffset = false;
    std::optional<Sky> sky;
    std::optional<Fog> fog;
    Likeness likeness;
    /// Colours its emission, its bounce and its shadow. Empty if no image exists.
    std::string lightImage;
    bool nearest = false; ///< its texels show as squares
    SurfaceFinish finish;

    /// Whether the first stage has an alpha test. The others are then drawn only where it passes.
    bool isCutOut() const { return !sky && !stages.empty() && stages.front().alphaFunc != AlphaFunc::None; }
    /// Whether it hides what is behind it everywhere.
    bool isOpaque() const;
};

ResolvedShader resolveShader(const Shader& shader, const Assets& assets);

} // namespace q3kiln::shading
