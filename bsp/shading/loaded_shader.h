#pragma once

#include "bsp/shading/resolved_shader.h"
#include "bsp/shading/texture.h"

#include <map>

namespace q3kiln::shading {

/// A point of a surface as a ray sees it. Colours are in the frame buffer's units, from 0 to 1.
struct Fragment {
    Footprint st;
    Vec3 view{1, 0, 0}; ///< the ray's unit direction
    Vec3 normal{0, 0, 1};
    std::optional<Vec3> lightmap;
    Vec4 vertex{1};
};

/// By the image's name. Null for one that is missing or damaged.
using TextureSet = std::map<std::string, std::shared_ptr<const Texture>>;

/// Decodes each image of these shaders once.
TextureSet loadTextures(const std::vector<const ResolvedShader*>& shaders, const Assets& assets);

/// A shader with its textures, which runs its stages as the engine does, with time stopped.
class LoadedShader {
public:
    /// `identity` is the frame buffer's value for white: 1, or 1/2 when light may brighten a texture.
    LoadedShader(const ResolvedShader& shader, const TextureSet& textures, float identity);

    /// Whether it hides what is behind it at this point.
    bool covers(const Fragment& fragment) const;
    /// Whether a stage needs Fragment::view and Fragment::normal.
    bool reflects() const { return reflects_; }

    Vec3 shade(const Fragment& fragment, Vec3 behind) const;
    /// The sky box and clouds that lie in a unit direction.
    Vec3 sky(const Vec3& direction) const;

private:
    struct LoadedStage : Stage {
        std::shared_ptr<const Texture> texture;
        bool nearest = false;
    };

    /// Empty where the alpha test fails.
    static std::optional<Vec4> colourOf(const LoadedStage& stage, const Fragment& fragment);

    float identity_;
    float cloudHeight_;
    bool hasQuakeDome_;
    bool cutOut_;
    bool reflects_ = false;
    std::vector<LoadedStage> stages_;
    std::vector<std::shared_ptr<const Texture>> skyBox_; ///< empty, or in the order of kBoxSides
};

/// What shows where there is no sky image: a plain gradient, from 0 to 1.
Vec3 backdrop(const Vec3& direction);

} // namespace q3kiln::shading
