#pragma once

#include "light/solve/direct.h"

namespace q3kiln {

/// What to take away from the light of an earlier pass, and what to add, to get that of the present one.
struct PassChange {
    DirectPass gone;
    DirectPass come;
};

/// The plan and the lots that a tiling is lit by, from one bake to the next.
///
/// A lot depends on a light's rank among all lights, and the plan on all of them, so a clean bake samples faint light a
/// little differently after any edit. Here the plan stays while it is about right and an unchanged light keeps its lot,
/// so that all it gave still holds.
class Allotment {
public:
    /// Takes up the job's sources. Those of the call before must stay alive for as long as change() is used.
    void renew(const Tiling& tiling, const BakeJob& job);

    const LightPlan& plan() const { return plan_; }
    /// Whether light that was traced before the last renew() can be brought up to date.
    bool continues() const { return earlier_ != nullptr; }
    /// Whether the last renew() kept a plan or a lot that matters, and that a clean bake would have drawn otherwise.
    bool strayed() const { return strayed_; }
    /// If it continues: the present number of a light of the earlier sources, or nothing if that has changed.
    std::optional<int> successorOf(int light) const { return successors_[light]; }

    DirectPass pass(const BakeJob& job, Share share, bool forGrid, const ChannelFilter& wanted) const;
    /// Only if it continues. If any sun of the pass has changed, all its suns go and come.
    PassChange change(const BakeJob& job, Share share, bool forGrid, const ChannelFilter& wanted) const;

private:
    /// Gives unchanged lights their old lots, and notes the others.
    std::vector<Lot> inherit(std::vector<Lot> fresh, const Sources& sources);

    const Sources* present_ = nullptr;
    const Sources* earlier_ = nullptr;
    bool strayed_ = false;
    LightPlan plan_;
    std::vector<Lot> lots_;
    std::vector<Lot> gone_;
    std::vector<Lot> come_;
    std::vector<std::optional<int>> successors_;
};

} // namespace q3kiln
