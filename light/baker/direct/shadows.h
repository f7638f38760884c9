#pragma once

#include "light/baker/work/effort.h"
#include "light/baker/work/tiles.h"

namespace q3kiln {

/// Finds how much of each light reaches the lanes of one tile, spending rays only where a shadow has an edge.
class Shadows {
public:
    Shadows(const Tile& tile, const TracedScene& scene, const Effort& effort);

    /// The share, for each colour, of the light that arrives; zero in lanes whose amount is zero.
    /// `amounts` is what it would give unshadowed. Null if none arrives anywhere. Valid until the next call.
    const LaneVectors* passing(const Lamp& light, const Lanes<float>& amounts);
    const LaneVectors* passing(const Sun& sun, const Lanes<float>& amounts);

    std::size_t rays() const { return rays_; }

private:
    static constexpr int kFootprintPoints = 16;
    /// Origin number: the corner of each luxel that is furthest from the middle of the tile.
    static constexpr int kOutward = kFootprintPoints;
    static constexpr int kCentre = kFootprintPoints + 1;

    const LaneVectors& origins(int which);
    template <class Cast>
    const LaneVectors* overFootprint(const Lanes<float>& amounts, const Cast& cast);
    const LaneVectors* towardsLight(const Lamp& light, const Lanes<float>& amounts);
    const LaneVectors* towardsSun(const Sun& sun, const Lanes<float>& amounts);
    const LaneVectors* overEmitter(const Lamp& light, const Lanes<float>& amounts);
    /// For a light with a radius or a sun with an angle.
    template <class Source>
    const LaneVectors* overSphere(const Source& source, const Lanes<float>& amounts);
    template <class Source>
    std::optional<LaneMask> probeSphere(const Source& source, LaneMask active);
    /// These return the lanes that the ray reaches, with the share that passes in `sample_`.
    LaneMask castTo(const Lamp& light, int point, const LaneVectors& from, LaneMask active);
    LaneMask castTo(const Sun& sun, const LaneVectors& from, LaneMask active);
    /// `targets` are points for a light, and directions for a sun.
    LaneMask castTo(const Lamp& light, const LaneVectors& targets, const LaneVectors& from, LaneMask active);
    LaneMask castTo(const Sun& sun, const LaneVectors& targets, const LaneVectors& from, LaneMask active);
    LaneMask finishCast(LaneMask clear);
    void startBehind();

    RayPacket packet_;
    LaneVectors sample_;
    LaneVectors sum_;
    const Tile& tile_;
    const TracedScene& scene_;
    const Occluders& occluders_;
    const Effort& effort_;
    std::vector<LaneVectors> footprint_;
    std::uint32_t footprintKnown_ = 0;
    bool filtered_ = false; ///< whether a mask or a glass has been met since this was last cleared
    std::size_t rays_ = 0;
};

/// Tells from what Occluders::skyHit gives whether a ray of one shadow group sees one sky, or any.
class SkyTest {
public:
    /// What takes no shadows has only the sky to hit, and is lit even where that is missed.
    SkyTest(int sky, int shadowGroup, const TracedScene& scene)
        : least_(sky == kAnySky ? 0 : sky), most_(sky == kAnySky ? std::numeric_limits<int>::max() : sky),
          other_(shadowGroup == 0 || scene.voidIsSky() ? Occluders::kMissed : least_) {}

    bool operator()(int hit) const { return oneIf(hit >= least_) * oneIf(hit <= most_) + oneIf(hit == other_) > 0; }

private:
    int least_;
    int most_;
    int other_;
};

/// The same for a ray that ends at this face, or at none.
inline bool seesSky(int face, int sky, int shadowGroup, const TracedScene& scene) {
    return SkyTest(sky, shadowGroup, scene)(scene.occluders(shadowGroup).skyHit(face));
}

} // namespace q3kiln
