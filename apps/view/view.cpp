#include "q3kiln/apps/view/view.h"

#include "q3kiln/apps/job_assets.h"
#include "q3kiln/apps/view/browser.h"
#include "q3kiln/apps/view/file_watch.h"
#include "q3kiln/apps/view/server.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <thread>

namespace q3kiln {

#ifdef Q3KILN_NO_PAGE
std::span<const EmbeddedFile> pageFiles() {
    throw Error("this q3kiln was built without the viewer's page; install Node.js, run npm ci in q3kiln's source "
                "folder, then configure and build again");
}
#else
/// apps/viewer, as cmake/viewer.cmake has bundled it.
std::span<const EmbeddedFile> pageFiles();
#endif

namespace {

constexpr std::chrono::milliseconds kPollInterval{100};

/// Each load is a job of its own, so that it has its own messages.
void load(const ViewRequest& request, const Job& session, Site& site) {
    Job job{.assets = session.assets, .report = session.report};
    job.diagnostics.onMessage = session.diagnostics.onMessage;
    job.diagnostics.onProgress = [&](const ProgressReport& progress) {
        site.showProgress(progress);
        session.diagnostics.onProgress(progress);
    };
    site.showProgress({.task = "Reading"});
    std::shared_ptr<const Snapshot> snapshot;
    attempt(job.report, [&] { snapshot = std::make_shared<const Snapshot>(makeSnapshot(request, job)); });
    job.report.messages = job.diagnostics.messages();
    job.report.totalSeconds = job.sinceStart.seconds();
    site.publish(job.report, std::move(snapshot));
    session.announce(job.report);
}

} // namespace

void runView(const ViewRequest& request, Job& job) {
    // Saving the level again would not mend a mistyped name.
    const std::vector<std::filesystem::path> sources = snapshotSources(request);
    if (!std::filesystem::is_regular_file(sources.front()))
        throw Error("there is no such file", {pathText(sources.front())});
    assetOptions({}, job);

    Site site(pageFiles(), pathText(request.input.filename()));
    const Server server(site, request.port);
    job.report.address = fmt::format("http://127.0.0.1:{}/", server.port());
    job.announce(job.report);
    if (request.openBrowser && !openInBrowser(job.report.address))
        job.diagnostics.note("no browser could be started; open the address in one");

    FileWatch watch(sources);
    while (true) {
        load(request, job, site);
        do
            std::this_thread::sleep_for(kPollInterval);
        while (!watch.poll());
    }
}

} // namespace q3kiln
