#include "apps/watch/live_map.h"

#include "apps/input/job_assets.h"
#include "apps/input/map_input.h"
#include "light/settings/light_settings.h"
#include "q3kiln/core/files.h"

#include <algorithm>

namespace q3kiln {

LiveMap::LiveMap(std::filesystem::path file, const CompileSettings& compile, const std::optional<VisOptions>& vis,
                 const LightOptions& light)
    : file_(std::move(file)), compile_(compile), vis_(vis), light_(light) {}

/// Unchecked: a folder of the user's that has gone is a change, and the build that follows says what is wrong.
std::vector<std::filesystem::path> LiveMap::folders(const Job& job) const {
    std::vector<std::filesystem::path> folders = job.assets.folders;
    std::ranges::copy(assetFoldersAround(file_), std::back_inserter(folders));
    return folders;
}

bool LiveMap::pollAssets(const Job& session) {
    return watched_.isDue() && watched_.poll(folders(session));
}

void LiveMap::openAssets(const Job& job) {
    assets_ = watched_.open(assetOptions(assetFoldersAround(file_), job),
                            [this](const Message& message) { sayAgain(message, *listener_); });
}

const EditedMap& LiveMap::compile(Job& job) {
    listener_ = &job.diagnostics;
    if (job.report.rebuild == Rebuild::Settle)
        return *edited_;
    job.report.rebuild = Rebuild::Full;
    const WatchedAssets::Change change = watched_.takeChange(folders(job));
    if (change == WatchedAssets::Change::Other)
        edited_.reset();
    else if (change == WatchedAssets::Change::Suns)
        openAssets(job);
    Map map = readMap(file_, job.diagnostics);
    endStage(job, "read");
    if (edited_ && edited_->follow(map, *assets_, job.diagnostics, lightSettingKeys())) {
        job.report.rebuild = Rebuild::Light;
        endStage(job, "bsp");
    } else {
        compileAfresh(std::move(map), job);
    }
    return *edited_;
}

void LiveMap::compileAfresh(Map map, Job& job) {
    edited_.reset();
    baker_ = {};
    exportMemory_ = {};
    const auto ofParsing = std::ssize(job.diagnostics.messages());
    watched_.forget(folders(job));
    openAssets(job);
    Compiled compiled = compileMap(map, *assets_, compile_.options, job.diagnostics);
    compiled.level.format = compile_.format;
    endStage(job, "bsp");
    if (vis_ && (compiled.level.source->sealed || !compile_.leakTest)) {
        compiled.level.visibility = computeVisibility(compiled.level, *assets_, *vis_, job.diagnostics);
        endStage(job, "vis");
    }
    std::vector<Message> messages = job.diagnostics.messages();
    messages.erase(messages.begin(), messages.begin() + ofParsing);
    edited_.emplace(std::move(map), std::move(compiled), std::move(messages), *assets_, compile_.options);
}

Baked LiveMap::light(Job& job) {
    const Level& level = edited_->compiled().level;
    Baked baked = job.report.rebuild == Rebuild::Settle ? baker_.settle(level, job.diagnostics)
                                                        : baker_.bake(level, assets_, light_, job.diagnostics);
    endStage(job, "light");
    return baked;
}

} // namespace q3kiln
