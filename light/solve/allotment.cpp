#include "light/solve/allotment.h"

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

/// A plan moves in steps of 1.25 when one light changes, so it is kept until it is further off than that.
constexpr float kPlanTolerance = 1.4F;
/// So many changed lights are always quicker to trace twice than the level is to trace once.
constexpr std::size_t kFewLights = 16;

bool isAbout(float a, float b) {
    return a <= b * kPlanTolerance && b <= a * kPlanTolerance;
}

} // namespace

void Allotment::renew(const Tiling& tiling, const BakeJob& job) {
    const LightPlan plan = planLights(tiling, job.sources, job.scene, job.effort);
    std::vector<Lot> lots = drawLots(job.sources.lights);
    earlier_ = std::exchange(present_, &job.sources);
    if (earlier_ != nullptr && isAbout(plan.exactAbove, plan_.exactAbove) &&
        isAbout(plan.faintBelow, plan_.faintBelow)) {
        lots_ = inherit(lots, job.sources);
        const auto isSame = [](const Lot& a, const Lot& b) { return a.draw == b.draw && a.phase == b.phase; };
        strayed_ = plan.exactAbove != plan_.exactAbove || plan.faintBelow != plan_.faintBelow ||
                   (plan.exactAbove > 0 && !std::ranges::equal(lots, lots_, isSame));
        if (gone_.size() + come_.size() <= std::max(kFewLights, lots_.size() / 2))
            return;
    }
    earlier_ = nullptr;
    strayed_ = false;
    plan_ = plan;
    lots_ = std::move(lots);
}

std::vector<Lot> Allotment::inherit(std::vector<Lot> fresh, const Sources& sources) {
    successors_.assign(earlier_->lights.size(), std::nullopt);
    const auto successor = [&](const Lot& old) -> std::optional<int>& {
        return successors_[old.light - earlier_->lights.data()];
    };
    come_.clear();
    // Both lists run along the same curve, so equal lights meet.
    auto first = lots_.begin();
    for (Lot& lot : fresh) {
        const std::uint64_t code = mortonCode(lot.light->position);
        first = std::find_if(first, lots_.end(), [&](const Lot& old) {
            return !successor(old) && mortonCode(old.light->position) >= code;
        });
        const auto same = std::find_if(first, lots_.end(), [&](const Lot& old) {
            return (!successor(old) && *old.light == *lot.light) || mortonCode(old.light->position) > code;
        });
        if (same == lots_.end() || *same->light != *lot.light) {
            come_.push_back(lot);
        } else {
            successor(*same) = static_cast<int>(lot.light - sources.lights.data());
            lot = {lot.light, same->draw, same->phase};
        }
    }
    gone_.clear();
    std::copy_if(lots_.begin(), lots_.end(), std::back_inserter(gone_),
                 [&](const Lot& old) { return !successor(old); });
    return fresh;
}

DirectPass Allotment::pass(const BakeJob& job, Share share, bool forGrid, const ChannelFilter& wanted) const {
    return directPass(job, plan_, lots_, share, forGrid, wanted);
}

PassChange Allotment::change(const BakeJob& job, Share share, bool forGrid, const ChannelFilter& wanted) const {
    const BakeJob before{job.scene, *earlier_, job.options, job.effort, job.diagnostics, job.rays};
    PassChange change{directPass(before, plan_, gone_, share, forGrid, wanted),
                      directPass(job, plan_, come_, share, forGrid, wanted)};
    if (change.gone.suns == change.come.suns)
        change.gone.suns = change.come.suns = {};
    return change;
}

} // namespace q3kiln
