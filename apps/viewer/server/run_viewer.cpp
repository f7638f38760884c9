#include "apps/viewer/server/run_viewer.h"

#include "apps/viewer/server/server.h"
#include "apps/watch/watch_loop.h"
#include "core/platform/desktop.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <utility>

namespace q3kiln {

#ifdef Q3KILN_NO_PAGE
std::span<const EmbeddedFile> pageFiles() {
    throw Error("this q3kiln was built without the viewer's page; install Node.js, run npm ci in q3kiln's source "
                "folder, then configure and build again");
}
#else
/// apps/viewer/page, as cmake/viewer.cmake has bundled it.
std::span<const EmbeddedFile> pageFiles();
#endif

void runView(const ViewRequest& request, Job& job) {
    const std::vector<std::filesystem::path> sources = snapshotSources(request);
    checkWatchable(sources.front(), job);

    Site site(pageFiles(), pathText(request.input.filename()));
    const Server server(site, request.port);
    job.report.address = fmt::format("http://127.0.0.1:{}/", server.port());
    job.announce(job.report);
    if (request.openBrowser && !openInBrowser(job.report.address))
        job.diagnostics.note("no browser could be started; open the address in one");

    SnapshotMaker maker(request);
    std::shared_ptr<const Snapshot> snapshot;
    const auto load = [&](Job& loading) {
        // The page goes on showing the level, with no bar, while its light settles.
        if (loading.report.rebuild != Rebuild::Settle) {
            loading.diagnostics.onProgress = [&,
                                              next = loading.diagnostics.onProgress](const ProgressReport& progress) {
                site.showProgress(progress);
                next(progress);
            };
            site.showProgress({.task = "Reading"});
        }
        snapshot = std::make_shared<const Snapshot>(maker.make(loading));
    };
    watchUntilStopped({sources, maker.map(), load,
                       [&](const Report& report) { site.publish(report, std::exchange(snapshot, nullptr)); },
                       [&] { return maker.pollAssets(); }},
                      job);
}

} // namespace q3kiln
