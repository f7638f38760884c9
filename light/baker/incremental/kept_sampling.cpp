#include "light/baker/incremental/kept_sampling.h"

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

/// A plan moves in steps of 1.25 when one light changes, so it is kept until it is further off than that.
constexpr float kPlanTolerance = 1.4F;
/// So many changed lights are always quicker to trace twice than the scene is to trace once.
constexpr std::size_t kFewLights = 16;

bool isAbout(float a, float b) {
    return a <= b * kPlanTolerance && b <= a * kPlanTolerance;
}

} // namespace

void KeptSampling::renew(const Tiling& tiling, const BakeJob& job) {
    LightSampling clean = sampleLights(tiling, job);
    const LightPlan& plan = clean.plan;
    earlier_ = std::exchange(present_, &job.sources);
    if (earlier_ != nullptr && isAbout(plan.exactAbove, kept_.plan.exactAbove) &&
        isAbout(plan.faintBelow, kept_.plan.faintBelow)) {
        kept_.lamps = inherit(clean.lamps, job.sources);
        const auto isSame = [](const SampledLamp& a, const SampledLamp& b) {
            return a.draw == b.draw && a.phase == b.phase;
        };
        matchesCleanBake_ = plan.exactAbove == kept_.plan.exactAbove && plan.faintBelow == kept_.plan.faintBelow &&
                            (plan.exactAbove <= 0 || std::ranges::equal(clean.lamps, kept_.lamps, isSame));
        if (gone_.size() + come_.size() <= std::max(kFewLights, kept_.lamps.size() / 2))
            return;
    }
    earlier_ = nullptr;
    matchesCleanBake_ = true;
    kept_ = std::move(clean);
}

std::vector<SampledLamp> KeptSampling::inherit(std::vector<SampledLamp> fresh, const Sources& sources) {
    successors_.assign(earlier_->lamps.size(), std::nullopt);
    const auto successor = [&](const SampledLamp& old) -> std::optional<int>& {
        return successors_[old.light - earlier_->lamps.data()];
    };
    come_.clear();
    // Both lists run along the same curve, so equal lights meet.
    auto first = kept_.lamps.begin();
    for (SampledLamp& sampled : fresh) {
        const std::uint64_t code = mortonCode(sampled.light->position);
        first = std::find_if(first, kept_.lamps.end(), [&](const SampledLamp& old) {
            return !successor(old) && mortonCode(old.light->position) >= code;
        });
        const auto same = std::find_if(first, kept_.lamps.end(), [&](const SampledLamp& old) {
            return (!successor(old) && *old.light == *sampled.light) || mortonCode(old.light->position) > code;
        });
        if (same == kept_.lamps.end() || *same->light != *sampled.light) {
            come_.push_back(sampled);
        } else {
            successor(*same) = static_cast<int>(sampled.light - sources.lamps.data());
            sampled = {sampled.light, same->draw, same->phase};
        }
    }
    gone_.clear();
    std::copy_if(kept_.lamps.begin(), kept_.lamps.end(), std::back_inserter(gone_),
                 [&](const SampledLamp& old) { return !successor(old); });
    return fresh;
}

DirectPass KeptSampling::pass(const BakeJob& job, Share share, bool forVolume, const ChannelFilter& wanted) const {
    return directPass(job, kept_.plan, kept_.lamps, share, forVolume, wanted);
}

PassChange KeptSampling::change(const BakeJob& job, Share share, bool forVolume, const ChannelFilter& wanted) const {
    const BakeJob before{job.scene, *earlier_, job.options, job.effort, job.diagnostics, job.rays};
    PassChange change{directPass(before, kept_.plan, gone_, share, forVolume, wanted),
                      directPass(job, kept_.plan, come_, share, forVolume, wanted)};
    if (change.gone.suns == change.come.suns)
        change.gone.suns = change.come.suns = {};
    return change;
}

} // namespace q3kiln
