#include "apps/commands/stages.h"

#include "apps/job/level_summary.h"
#include "apps/job/usage_error.h"
#include "apps/output/stale_exports.h"

namespace q3kiln {

void describe(const Level& level, const std::string& name, Job& job) {
    job.report.level = levelFacts(level, name);
    job.report.counts = levelCounts(level);
}

void describe(const Baked& baked, const std::string& name, Job& job) {
    describe(baked.level, name, job);
    job.report.counts.insert(job.report.counts.end(), {{"lights", "light sources", baked.counts.lights},
                                                       {"charts", "charts", baked.counts.charts},
                                                       {"luxels", "luxels", baked.counts.luxels},
                                                       {"rays", "rays", baked.counts.rays}});
    const std::vector<Image>& pages = baked.level.lightmaps;
    const std::size_t texels = pages.empty() ? 0 : pages.size() * pages[0].pixels.size();
    job.report.counts.insert(
        job.report.counts.end(),
        {{"pageTexels", "texels of pages", texels}, {"coveredTexels", "texels in charts", baked.counts.coveredTexels}});
}

void visStage(Level& level, const Assets& assets, const VisOptions& options, Job& job) {
    level.visibility = job.runner->vis(level, assets, options, job);
    endStage(job, "vis");
}

void checkUsage(const ExportOptions& options, bool glb) {
    try {
        checkExportOptions(options, glb);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

void exportStage(const Level& level, const std::string& name, const std::filesystem::path& target, const Assets& assets,
                 const ExportOptions& options, Outputs& outputs, Job& job, const Lighting* lighting,
                 ExportMemory* memory) {
    markOldLightStale(target, outputs);
    if (options.engine == Engine::Godot)
        markOldGodotFilesStale(target, outputs);
    const char* kind = "gltf";
    for (OutputFile& file : exportLevel(level, name, target, assets, options, job.diagnostics, lighting, memory))
        outputs.add(std::exchange(kind, "resource"), std::move(file));
    endStage(job, "export");
}

} // namespace q3kiln
