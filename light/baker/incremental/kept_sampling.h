#pragma once

#include "light/baker/direct/direct.h"

namespace q3kiln {

/// What to take away from the light of an earlier pass, and what to add, to get that of the present one.
struct PassChange {
    DirectPass gone;
    DirectPass come;
};

/// The LightSampling of a tiling, from one bake to the next.
///
/// A lamp's draw and phase depend on its rank among all lamps, and the plan on all of them, so a clean bake samples
/// faint light a little differently after any edit. Here the plan stays while it is about right and an unchanged lamp
/// is sampled as before, so that all it gave still holds.
class KeptSampling {
public:
    /// Takes up the job's sources. Those of the call before must stay alive for as long as change() is used.
    void renew(const Tiling& tiling, const BakeJob& job);

    const LightSampling& sampling() const { return kept_; }

    /// Whether light that was traced before the last renew() can be brought up to date.
    bool continues() const { return earlier_ != nullptr; }

    /// Whether a clean bake would sample in the same way, in all that matters.
    bool matchesCleanBake() const { return matchesCleanBake_; }

    /// If it continues: the present number of a lamp of the earlier sources, or nothing if that has changed.
    std::optional<int> successorOf(int lamp) const { return successors_[lamp]; }

    DirectPass pass(const BakeJob& job, Share share, bool forVolume, const ChannelFilter& wanted) const;

    /// Only if it continues. If any sun of the pass has changed, all its suns go and come.
    PassChange change(const BakeJob& job, Share share, bool forVolume, const ChannelFilter& wanted) const;

private:
    /// Gives unchanged lamps their old draws and phases, and notes the others.
    std::vector<SampledLamp> inherit(std::vector<SampledLamp> fresh, const Sources& sources);

    const Sources* present_ = nullptr;
    const Sources* earlier_ = nullptr;
    bool matchesCleanBake_ = true;
    LightSampling kept_;
    std::vector<SampledLamp> gone_;
    std::vector<SampledLamp> come_;
    std::vector<std::optional<int>> successors_;
};

} // namespace q3kiln
