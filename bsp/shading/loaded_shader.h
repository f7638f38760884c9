#pragma once

#include "bsp/shading/motion.h"
#include "bsp/shading/resolved_shader.h"
#include "bsp/shading/texture.h"

#include <map>

namespace q3kiln::shading {

/// A point of a triangle as a ray sees it. Colours are in the frame buffer's units, from 0 to 1.
struct Fragment {
    /// The engine works out a stage's coordinates at the vertices, and mixes them in between.
    std::array<Corner, 3> corners;
    Footprint weights; ///< of the second corner and the third
    Vec3 eye{-1, 0, 0};
    std::optional<Vec3> lightmap;
    Vec4 vertex{1};
    Vec4 fog{0}; ///< its colour, and how much it hides
};

/// By the image's name. Null for one that is missing or damaged.
using TextureSet = std::map<std::string, std::shared_ptr<const Texture>>;

/// Decodes each image that these shaders show at that moment once.
TextureSet loadTextures(const std::vector<const ResolvedShader*>& shaders, const Assets& assets, Moment time = {});

/// A shader with its textures, which runs its stages as the engine does at one moment.
class LoadedShader {
public:
    /// `identity` is the frame buffer's value for white: 1, or 1/2 when light may brighten a texture.
    LoadedShader(const ResolvedShader& shader, const TextureSet& textures, float identity, Moment time = {});

    /// Whether it hides what is behind it at this point.
    bool covers(const Fragment& fragment) const;

    Vec3 shade(const Fragment& fragment, Vec3 behind) const;
    /// The sky box and clouds that lie in a unit direction.
    Vec3 sky(const Vec3& direction) const;

private:
    struct LoadedStage : Stage {
        std::shared_ptr<const Texture> texture;
        bool nearest = false;
    };

    /// Empty where the alpha test fails.
    std::optional<Vec4> colourOf(const LoadedStage& stage, const Fragment& fragment) const;

    float identity_;
    float cloudHeight_;
    bool hasQuakeDome_;
    bool cutOut_;
    bool coveredByFog_;
    Moment time_;
    std::vector<LoadedStage> stages_;
    std::vector<std::shared_ptr<const Texture>> skyBox_; ///< empty, or in the order of kBoxSides
};

/// What shows where there is no sky image: a plain gradient, from 0 to 1.
Vec3 backdrop(const Vec3& direction);

} // namespace q3kiln::shading
