#pragma once

#include "apps/job/job.h"
#include "apps/watch/watched_assets.h"
#include "bsp/compile/edited_map.h"
#include "export/scene/export_memory.h"
#include "q3kiln/light/light.h"

namespace q3kiln {

/// A map that is built again after each save, with as little work as that save allows.
class LiveMap {
public:
    LiveMap(std::filesystem::path file, const CompileSettings& compile, const std::optional<VisOptions>& vis,
            const LightOptions& light);
    LiveMap(const LiveMap&) = delete;
    LiveMap& operator=(const LiveMap&) = delete;
    ~LiveMap() = default;

    /// Whether a shader, a texture or a model that the last build looked for has changed. See WatchedAssets::poll.
    bool pollAssets(const Job& session);

    /// Reads the map and brings it up to date, as far as its vis. `job` must live for as long as assets() is used.
    /// A job of Rebuild::Settle reads nothing, and lights the map of the last one.
    /// A map that cannot be read throws Error, and all that is kept stays.
    const EditedMap& compile(Job& job);
    /// After compile().
    Baked light(Job& job);

    bool isSettled() const { return baker_.isSettled(); }

    const Assets& assets() const { return *assets_; }
    /// It is emptied whenever the map is built afresh.
    ExportMemory& exportMemory() { return exportMemory_; }

private:
    std::vector<std::filesystem::path> folders(const Job& job) const;
    void openAssets(const Job& job);
    void compileAfresh(Map map, Job& job);

    std::filesystem::path file_;
    CompileSettings compile_;
    std::optional<VisOptions> vis_;
    LightOptions light_;
    Diagnostics* listener_ = nullptr; ///< of the present job, for what the assets say
    WatchedAssets watched_;
    std::shared_ptr<const Assets> assets_;
    std::optional<EditedMap> edited_;
    Baker baker_;
    ExportMemory exportMemory_;
};

} // namespace q3kiln
