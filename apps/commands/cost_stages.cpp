#include "apps/commands/cost_stages.h"

#include "apps/commands/relight.h"
#include "apps/costs/costs.h"
#include "apps/input/job_assets.h"
#include "apps/job/usage_error.h"
#include "apps/output/light_files.h"
#include "apps/output/output_paths.h"
#include "light/survey/false_colour.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

void publish(const Costs& costs, const Level& level, const std::string& name, const CostSettings& settings,
             Outputs& outputs, Job& job) {
    job.report.costsText = costsText(costs, settings.top);
    job.report.costsJson = costsJson(costs);
    if (!settings.report.empty())
        outputs.add("report", {settings.report, costsPage(costs, level, name)});
    endStage(job, "costs");
}

void checkReportName(const CostSettings& settings) {
    if (!settings.report.empty() && !hasExtension(settings.report, ".html") && !hasExtension(settings.report, ".htm"))
        throw UsageError(fmt::format("the report \"{}\" must end in .html", pathText(settings.report)));
}

} // namespace

LightOptions timedFor(const CostSettings& settings, LightOptions options) {
    checkReportName(settings);
    options.timed = !settings.report.empty();
    return options;
}

void addCostReport(const Baked& baked, const std::string& name, const CostSettings& settings, Outputs& outputs,
                   Job& job) {
    if (settings.report.empty())
        return;
    Costs costs = costsOf(baked.level);
    if (!baked.times.litSurfaces.empty())
        addTimes(costs, baked.times, baked.times.litSurfaces);
    publish(costs, baked.level, name, settings, outputs, job);
}

void findCosts(LevelInput input, const InfoRequest& request, Job& job) {
    checkReportName(request.costs);
    const Assets assets = openAssets(input, OldLight::Loaded, job);
    endStage(job, "read");

    std::optional<BakeTimes> times;
    if (request.light.timed) {
        times = relight(input, sideFilesOf(input.file), assets, withPageLayout(request.light, {}, input.level.format),
                        true, job)
                    .times;
        endStage(job, "light");
    }
    Costs costs = costsOf(input.level);
    if (times)
        addTimes(costs, *times, times->givenSurfaces);
    Outputs outputs;
    publish(costs, input.level, input.name, request.costs, outputs, job);
    outputs.write(job);
}

Baked paintOldCharts(LevelInput input, bool mayOverwrite, LightmapStorage& storage, Job& job) {
    if (!input.level.source && !mayOverwrite)
        throw Error("error colours would replace this BSP's light for good; write to another file with -o, or add "
                    "--force",
                    {job.report.input});
    storage.pageSize = input.level.lightmaps[0].width;
    storage.external = storage.external || input.pagePlace == PagePlace::Files;
    Baked baked{.level = std::move(input.level)};
    paintFalseColour(baked.level, baked.lighting, DebugLight::Errors, job.diagnostics);
    return baked;
}

} // namespace q3kiln
