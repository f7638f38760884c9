#pragma once

#include "core/index_groups.h"
#include "light/baker/charts/layout.h"
#include "light/baker/direct/direct.h"
#include "light/baker/indirect/reflector_blur.h"

namespace q3kiln {

/// Light that has bounced counts this much in the direction that light comes from.
constexpr float kBounceDirectedness = 0.25F;

/// The share of its light that a point of a surface sends back.
Vec3 reflectance(const BakeMesh& mesh, const Vec2& st, const BakeJob& job);

/// The share of its bounce that a surface gives from this far: see BounceLaw::nearest.
inline float nearShare(float distance, const BounceLaw& law) {
    return distance < law.nearest ? distance * distance / (law.nearest * law.nearest) : 1;
}

/// Where faint bounce is dropped, a triangle is too faint if cos cos / distance^2 is below this at the point hit.
/// Otherwise 0.
float faintBounceLimit(const BakeMesh& mesh, int triangle, const BakeJob& job);

/// The blocks of luxels that bounced light leaves from. None spans a wall. Number 0 is black.
/// The layout and the scene must outlive it.
class Reflectors {
public:
    Reflectors(const Layout& layout, const BakeJob& job);

    /// Works out the reflectances again, if the job's bounce settings are not those of the last time.
    void tint(const BakeJob& job);

    std::size_t count() const { return members_.size(); }
    std::span<const int> receiversOf(std::size_t reflector) const { return members_[reflector]; }
    const Vec3& reflectanceOf(std::size_t reflector) const { return reflectance_[reflector]; }
    const ReflectorBlur& blur() const { return blur_; }

    /// The reflectors that rays of the world's shadow group see. `facing` is their cosine at the receivers.
    Lanes<std::uint32_t> at(const HitPacket& hits, const LaneVectors& directions, float facing) const;

private:
    /// A lattice point under a thin wall, which has a reflector on each side.
    static constexpr std::uint32_t kDisputed = ~std::uint32_t{0};

    /// A face's map from barycentric coordinates to its sheet's rectangle of `byTexel_`.
    struct alignas(64) Target {
        Vec3 normal{0};
        float faintLimit = 0;
        Vec2 origin{0};
        Vec2 alongU{0};
        Vec2 alongV{0};
        std::uint32_t firstTexel = 0;
        int width = 0;
        int height = 0;
        bool twoSided = false;
    };

    void group(const BakeJob& job);
    void addTexels(const Chart& chart);
    /// A vertex-lit face fills in its `ownTexels`.
    Target targetOf(const Face& face, std::uint32_t ownTexels, const BakeJob& job);
    Lanes<std::uint32_t> texelsHit(const HitPacket& hits, const LaneVectors& directions, float facing) const;
    std::uint32_t atWall(int face, float u, float v) const;

    const Layout& layout_;
    const std::vector<Face>& faces_;
    IndexGroups members_;
    ReflectorBlur blur_;
    std::vector<Vec3> reflectance_;
    std::optional<Vec3> tintedWith_; ///< the bounce scale, the colour ratio and the diffuse boost
    std::vector<Target> targets_;
    std::vector<int> byReceiver_;
    std::vector<LatticeBox> sheetBoxes_;
    std::vector<std::uint32_t> firstTexelOfSheet_;
    std::vector<std::uint32_t> byTexel_; ///< the first is black
};

/// As agreeOnScene.
void agreeOnReflectors(const Reflectors& reflectors, const BakeJob& job);

} // namespace q3kiln
