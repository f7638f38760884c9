#pragma once

#include "light/baker/indirect/cells.h"
#include "light/baker/indirect/gather.h"
#include "light/baker/indirect/path_tracer.h"

#include <memory>
#include <set>

namespace q3kiln {

/// The light of one style.
struct StyleLight {
    int style = 0;
    LightField received;               ///< for each receiver
    std::vector<Vec3> reflected;       ///< for each reflector; empty if nothing bounces
    std::unique_ptr<PathTracer> paths; ///< in place of the reflectors, in a reference bake
    std::vector<Vec3> indirect;        ///< the part of `received` that no source gave; empty unless the job splits
};

struct Solution {
    std::vector<StyleLight> styles; ///< the steady one first
    std::shared_ptr<const Reflectors> reflectors;
};

/// Lights a layout's receivers, by the passes below or, at Quality::Reference, by the path tracer.
Solution lightSurfaces(const Layout& layout, const BakeJob& job);

/// A layout's receivers in packets.
struct SurfaceTiles {
    std::optional<LuxelCells> cells;
    std::optional<Tiling> byReceiver;
    /// For gather rays and sampled light. A bake with neither does without.
    std::optional<Tiling> bySlot;
};

SurfaceTiles tileSurfaces(const Layout& layout, const BakeJob& job);
Tiling tileSlots(const Layout& layout, const LuxelCells& cells, const TracedScene& scene);

/// What lies around each receiver. Of the lights, only floodlight has a say in it.
struct Surroundings {
    std::shared_ptr<Reflectors> reflectors; ///< null if nothing bounces
    Gathered gathered;
    std::vector<float> closedIn; ///< for each receiver, from 0 to 1; empty if there is no dirt
    /// For each receiver, the factor of dirt at the strength that each kind of light takes it.
    std::vector<float> directDirt;
    std::vector<float> indirectDirt;
};

Surroundings gatherSurroundings(const Layout& layout, const SurfaceTiles& tiles, const BakeJob& job);

/// One share of the direct light of one channel: for each receiver if it is Exact, and for each slot if it is Sampled.
LightField traceChannel(const Channel& channel, Share share, const SurfaceTiles& tiles, const LightSampling& sampling,
                        const BakeJob& job);

/// Gives what traceChannel does.
using ChannelTracer = std::function<LightField(const Channel&, Share)>;

/// The steady one, and all that the sources have.
std::set<Channel> channelsOf(const Sources& sources);

/// Filters direct light, darkens it by dirt and bounces it. It casts no ray itself.
Solution sumLight(const Layout& layout, const SurfaceTiles& tiles, const Surroundings& surroundings,
                  const ChannelTracer& trace, const BakeJob& job);

} // namespace q3kiln
