#pragma once

#include "apps/job/job.h"
#include "bsp/project/project.h"

namespace q3kiln {

/// As it is written, loose or in a pk3. A file over kMaxMapBytes is refused before it is read.
Map readMap(const std::filesystem::path& file, Diagnostics& diagnostics);

/// A map in its project, not yet translated.
struct MapInput {
    std::filesystem::path file; ///< on disk: the map, or the pk3 that holds it
    Map map;
    Project project;
};

/// `dialect` is the one that the user asked for. Names the one that it comes to in the job's report.
MapInput readMapInput(const std::filesystem::path& file, std::optional<Dialect> dialect, Job& job);

AssetOptions assetOptions(const MapInput& input, Job& job);

/// All that compiling takes.
struct OpenedMap {
    Map map; ///< translated
    Project project;
    Assets assets;
};

OpenedMap openMap(const std::filesystem::path& file, std::optional<Dialect> dialect, Job& job);

} // namespace q3kiln
