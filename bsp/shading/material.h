#pragma once

#include "bsp/shading/texture.h"
#include "q3kiln/bsp/assets/assets.h"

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

/// A shader's stages, ready to run as the engine runs them, with time stopped.
class Material {
public:
    /// `identity` is the frame buffer's value for white: 1, or 1/2 when light may brighten a texture.
    Material(const Shader& shader, const Assets& assets, float identity);

    /// The images that it needs. They must all be bound before it shades anything.
    std::vector<std::string> imageNames() const;
    void bind(const std::map<std::string, std::optional<Texture>>& textures);

    const Shader& shader() const { return *shader_; }
    bool isVisible() const { return !stages_.empty() || shader_->isSky(); }
    /// Whether it hides what is behind it everywhere.
    bool isOpaque() const;
    /// Whether it does so at this point.
    bool covers(const Fragment& fragment) const;
    /// Whether a stage needs Fragment::normal.
    bool reflects() const { return reflects_; }

    Vec3 shade(const Fragment& fragment, Vec3 behind) const;
    /// The sky box and clouds that lie in a unit direction.
    Vec3 sky(const Vec3& direction) const;

private:
    enum class Factor { Zero, One, Source, Destination, Alpha, NotSource, NotDestination, NotAlpha };
    enum class AlphaTest { None, AboveZero, BelowHalf, FromHalf };
    enum class Tint { Constant, Vertex, NotVertex, Light };
    struct Stage {
        std::string image;
        const Texture* texture = nullptr;
        bool lightmap = false;
        bool environment = false;
        bool clamp = false;
        Vec2 scale{1};
        Vec4 colour{1};
        Tint tint = Tint::Constant;
        Tint alphaTint = Tint::Constant;
        AlphaTest test = AlphaTest::None;
        Factor source = Factor::One;
        Factor destination = Factor::Zero;

        bool replaces() const { return source == Factor::One && destination == Factor::Zero; }
    };

    Stage prepare(const ShaderStage& written) const;
    /// Empty where the alpha test fails.
    static std::optional<Vec4> colourOf(const Stage& stage, const Fragment& fragment);
    static Vec3 weight(Factor factor, const Vec4& source, const Vec3& destination);

    const Shader* shader_;
    float identity_;
    bool reflects_ = false;
    std::vector<Stage> stages_;
    std::vector<Stage> skyBox_; ///< empty, or +X -X +Y -Y +Z -Z
};

/// What shows where there is no sky image: a plain gradient, from 0 to 1.
Vec3 backdrop(const Vec3& direction);

} // namespace q3kiln::shading
