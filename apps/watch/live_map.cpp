#include "apps/watch/live_map.h"

#include "apps/input/job_assets.h"
#include "bsp/compile/unwrap/unwrap_memory.h"
#include "bsp/project/project_file.h"
#include "bsp/project/translate.h"
#include "bsp/settings/dialects.h"
#include "light/settings/light_settings.h"
#include "q3kiln/core/files.h"

#include <algorithm>

namespace q3kiln {

LiveMap::LiveMap(std::filesystem::path file, std::optional<Dialect> dialect, SettingsFor settingsFor)
    : file_(std::move(file)), dialect_(dialect), settingsFor_(std::move(settingsFor)),
      projectFiles_(projectFilePlaces(fileOnDisk(file_))) {}

/// Unchecked: a folder of the user's that has gone is a change, and the build that follows says what is wrong.
std::vector<std::filesystem::path> LiveMap::folders(const Job& job) const {
    std::vector<std::filesystem::path> folders = job.assets.folders;
    std::ranges::copy(assetFoldersAround(fileOnDisk(file_)), std::back_inserter(folders));
    return folders;
}

bool LiveMap::pollAssets(const Job& session) {
    return projectFiles_.poll() || (fgdWatch_ && fgdWatch_->poll()) ||
           (watched_.isDue() && watched_.poll(folders(session)));
}

void LiveMap::openAssets(const MapInput& input, Job& job) {
    assets_ =
        watched_.open(assetOptions(input, job), [this](const Message& message) { sayAgain(message, *listener_); });
    staleSuns_ = false;
}

const EditedMap& LiveMap::compile(Job& job) {
    listener_ = &job.diagnostics;
    if (job.report.rebuild == Rebuild::Settle) {
        job.report.dialect = factsOf(project_->dialect).name;
        return *edited_;
    }
    job.report.rebuild = Rebuild::Full;
    const WatchedAssets::Change change = watched_.takeChange(folders(job));
    if (change == WatchedAssets::Change::Other)
        edited_.reset();
    staleSuns_ |= change == WatchedAssets::Change::Suns;
    MapInput input = readMapInput(file_, dialect_, job);
    input.project.reason.clear(); // an edit may change it, and nothing follows from it
    if (input.project != project_) {
        edited_.reset();
        project_.reset();
        settings_ = settingsFor_(input.project, job);
        settings_.compile.options.unwrapMemory = std::make_shared<UnwrapMemory>();
        project_ = input.project;
    }
    if (staleSuns_)
        openAssets(input, job);
    endStage(job, "read");
    if (edited_ && follow(input, job)) {
        job.report.rebuild = Rebuild::Light;
        endStage(job, "bsp");
    } else {
        compileAfresh(std::move(input), job);
    }
    return *edited_;
}

Map LiveMap::translated(Map map, Job& job) {
    const std::filesystem::path before = fgd_;
    map = translateMap(std::move(map), *project_, *assets_, job.diagnostics, &fgd_);
    if (fgd_ != before)
        fgdWatch_.emplace(std::vector{fgd_});
    return map;
}

/// If it cannot, `input` is still fit to be translated with other assets.
bool LiveMap::follow(MapInput& input, Job& job) {
    Map copy;
    Map& map = needsTranslation(input.project) ? (copy = input.map) : input.map;
    map = translated(std::move(map), job);
    return edited_->follow(map, *assets_, job.diagnostics, lightSettingKeys());
}

void LiveMap::compileAfresh(MapInput input, Job& job) {
    edited_.reset();
    baker_ = {};
    exportMemory_ = {};
    const auto ofParsing = std::ssize(job.diagnostics.messages());
    watched_.forget(folders(job));
    openAssets(input, job);
    const auto ofOpening = std::ssize(job.diagnostics.messages());
    Map map = translated(std::move(input.map), job);
    const auto ofTranslating = std::ssize(job.diagnostics.messages());
    const auto& [compile, vis, light] = settings_;
    Compiled compiled = compileMap(map, *assets_, compile.options, job.diagnostics);
    compile.options.unwrapMemory->forgetUnused();
    compiled.level.format = compile.format;
    endStage(job, "bsp");
    if (vis && (compiled.level.source->sealed || !compile.leakTest)) {
        compiled.level.visibility = computeVisibility(compiled.level, *assets_, *vis, job.diagnostics);
        endStage(job, "vis");
    }
    std::vector<Message> messages = job.diagnostics.messages();
    // Each save is read and translated again, and so has its own messages of that.
    messages.erase(messages.begin() + ofOpening, messages.begin() + ofTranslating);
    messages.erase(messages.begin(), messages.begin() + ofParsing);
    edited_.emplace(std::move(map), std::move(compiled), std::move(messages), *assets_, compile.options);
}

Baked LiveMap::light(Job& job) {
    const Level& level = edited_->compiled().level;
    Baked baked = job.report.rebuild == Rebuild::Settle ? baker_.settle(level, job.diagnostics)
                                                        : baker_.bake(level, assets_, settings_.light, job.diagnostics);
    endStage(job, "light");
    return baked;
}

} // namespace q3kiln
