#pragma once

#include "apps/input/map_input.h"
#include "apps/watch/file_watch.h"
#include "apps/watch/watched_assets.h"
#include "bsp/compile/edited_map.h"
#include "export/scene/export_memory.h"
#include "q3kiln/light/light.h"

namespace q3kiln {

/// A map that is built again after each save, with as little work as that save allows.
class LiveMap {
public:
    struct Settings {
        CompileSettings compile;
        std::optional<VisOptions> vis;
        LightOptions light;
    };
    /// Asked before the first build, and again whenever the project has changed.
    using SettingsFor = std::function<Settings(const Project&, const Job&)>;

    LiveMap(std::filesystem::path file, std::optional<Dialect> dialect, SettingsFor settingsFor);
    LiveMap(const LiveMap&) = delete;
    LiveMap& operator=(const LiveMap&) = delete;
    ~LiveMap() = default;

    /// Whether the project file or the FGD has changed, or a shader, a texture or a model that the last build looked
    /// for. See WatchedAssets::poll.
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
    void openAssets(const MapInput& input, Job& job);
    Map translated(Map map, Job& job);
    bool follow(MapInput& input, Job& job);
    void compileAfresh(MapInput input, Job& job);

    std::filesystem::path file_;
    std::optional<Dialect> dialect_;
    SettingsFor settingsFor_;
    std::optional<Project> project_; ///< the one that settings_ are for
    Settings settings_;
    FileWatch projectFiles_;
    std::filesystem::path fgd_;
    std::optional<FileWatch> fgdWatch_;
    Diagnostics* listener_ = nullptr; ///< of the present job, for what the assets say
    WatchedAssets watched_;
    std::shared_ptr<const Assets> assets_;
    bool staleSuns_ = false; ///< in assets_
    std::optional<EditedMap> edited_;
    Baker baker_;
    ExportMemory exportMemory_;
};

} // namespace q3kiln
