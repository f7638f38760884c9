#pragma once

#include "light/baker/charts/layout.h"
#include "light/baker/charts/samples.h"
#include "light/baker/work/job.h"

namespace q3kiln {

/// A light that gets a shadow map, taken for a point.
struct ShadowLight {
    std::string name;       ///< of its layer
    std::optional<Sun> sun; ///< if it is one
    Vec3 position{0};       ///< if not
    bool operator==(const ShadowLight&) const = default;
};

/// Whether the light reaches each point. They must all take shadows alike, as those of one sheet do.
std::vector<char> seeLight(std::span<const Receiver> points, const ShadowLight& light, const BakeJob& job);

/// A straight piece of the edge of a shadow, in lattice coordinates. The light is on its left.
struct ShadowEdge {
    std::array<Vec2, 2> ends{};
    /// Whether the edge stops at that end, because the open surface does.
    std::array<bool, 2> stops{};
    Vec3 place{0}; ///< its middle, in the world
};

/// A part of a sheet, sampled several times along each side of a luxel.
class ShadowSamples {
public:
    ShadowSamples(const Sheet& sheet, const std::vector<Fragment>& fragments, const LatticeBox& box,
                  const ShadowLight& light, const BakeJob& job);

    /// In luxels.
    float step() const { return 1 / static_cast<float>(perLuxel_); }

    /// By marching squares, with each crossing found by halving the gap between a lit sample and a dark one.
    std::vector<ShadowEdge> edges() const;

    /// What the four samples around a lattice point say.
    struct Around {
        std::optional<Vec3> place; ///< of the lattice point, if any of them is on the open surface
        std::optional<bool> lit;   ///< if they all are, and they agree
    };
    Around around(const IVec2& latticePoint) const;

private:
    void rasterise(const Fragment& fragment);
    Vec2 uvOf(const IVec2& sample) const { return (Vec2(sample) + 0.5F) * step(); }
    int sourceAt(const IVec2& sample) const { return box_.contains(sample) ? sources_[box_.index(sample)] : -1; }
    bool isLit(const IVec2& sample) const { return lit_[box_.index(sample)] != 0; }
    bool isWhole(const IVec2& square) const;
    Receiver pointOn(int source, const Vec2& uv) const;

    const Sheet& sheet_;
    const ShadowLight& light_;
    const BakeJob& job_;
    int perLuxel_;
    LatticeBox box_;           ///< of samples
    std::vector<int> sources_; ///< for each sample, its triangle of the sheet; -1 off the open surface
    std::vector<char> lit_;
};

} // namespace q3kiln
