#include "apps/input/map_input.h"

#include "apps/input/job_assets.h"
#include "bsp/map/map_limits.h"
#include "bsp/map/parse_map.h"
#include "bsp/project/project_assets.h"
#include "bsp/project/translate.h"
#include "bsp/settings/dialects.h"
#include "light/settings/light_settings.h"
#include "q3kiln/core/files.h"

namespace q3kiln {

Map readMap(const std::filesystem::path& file, Diagnostics& diagnostics) {
    return parseMap(readInput(file, kMaxMapBytes), pathText(file), lightSettingKeys(), diagnostics);
}

MapInput readMapInput(const std::filesystem::path& file, std::optional<Dialect> dialect, Job& job) {
    MapInput input{fileOnDisk(file), readMap(file, job.diagnostics)};
    ProjectChoice choice = job.project;
    choice.dialect = dialect;
    input.project = findProject(input.map, input.file, choice, job.diagnostics);
    job.report.dialect = factsOf(input.project.dialect).name;
    return input;
}

AssetOptions assetOptions(const MapInput& input, Job& job) {
    return withProjectAssets(assetOptions(assetFoldersAround(input.file), job), input.project, input.file, input.map,
                             job.diagnostics);
}

OpenedMap openMap(const std::filesystem::path& file, std::optional<Dialect> dialect, Job& job) {
    MapInput input = readMapInput(file, dialect, job);
    Assets assets(assetOptions(input, job), job.diagnostics);
    Map map = translateMap(std::move(input.map), input.project, assets, job.diagnostics);
    return {std::move(map), std::move(input.project), std::move(assets)};
}

} // namespace q3kiln
