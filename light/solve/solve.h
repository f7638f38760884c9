#pragma once

#include "light/solve/cells.h"
#include "light/solve/kept_direct.h"
#include "light/solve/path_tracer.h"

#include <map>
#include <optional>

namespace q3kiln {

/// The light of one style.
struct LightLayer {
    int style = 0;
    LightField received;               ///< for each receiver
    std::vector<Vec3> reflected;       ///< for each reflector; empty if nothing bounces
    std::unique_ptr<PathTracer> paths; ///< in place of the reflectors, in a reference bake
    std::vector<Vec3> indirect;        ///< the part of `received` that no source gave; empty unless the job splits
};

struct Solution {
    std::vector<LightLayer> layers; ///< the steady one first
    std::shared_ptr<const Reflectors> reflectors;
};

/// Whether a solver will be used again, and so must hold on to what it traces.
enum class Lifetime { OneBake, Resident };

/// Lights a layout's receivers. It gathers once, and a later solve traces only the sources that have changed.
class SurfaceSolver {
public:
    /// The layout and the index must outlive it.
    SurfaceSolver(const Layout& layout, const ChartIndex& index, Lifetime lifetime);

    /// From one call to the next, a job may differ only as Baker allows. The sources of the last must still be alive.
    Solution solve(const BakeJob& job);
    /// With the sources of the last solve, but all traced again as in a clean bake. If it throws, nothing is lost.
    Solution settle(const BakeJob& job);
    bool strayed() const { return allotment_.strayed(); }

private:
    struct ChannelLight {
        KeptDirect exact;
        KeptDirect sampled;
    };

    void prepare(const BakeJob& job);
    const Tiling& bySlot(const BakeJob& job);
    LightField directLight(int style, const BakeJob& job, std::vector<Vec3>& bounceChange);
    void applyDirt(LightField& field, int style, const BakeJob& job) const;
    std::vector<Vec3> lightThatBounces(const std::vector<Vec3>& seen, std::vector<Vec3> change) const;
    LightLayer solveStyle(int style, const BakeJob& job);
    std::vector<Vec3> indirectLight(int style, const LightField& bounced, const BakeJob& job) const;
    void keepDarkerSide(std::vector<Vec3>& colours) const;
    void addAmbient(LightField& field, const BakeJob& job) const;
    std::vector<int> blurPasses(float lightRadius, const BakeJob& job) const;

    const Layout& layout_;
    const ChartIndex& index_;
    Lifetime lifetime_;
    std::shared_ptr<Reflectors> reflectors_;
    std::vector<Slot> receiverSlots_;
    std::optional<LuxelCells> cells_;
    std::optional<Tiling> byReceiver_;
    std::optional<Tiling> bySlot_;
    Gathered gathered_;
    /// For each receiver, the factor of dirt at the strength that each kind of light takes it.
    std::vector<float> directDirt_;
    std::vector<float> indirectDirt_;
    Allotment allotment_;
    std::map<Channel, ChannelLight> channels_;
};

} // namespace q3kiln
