#include "q3kiln/apps/watch/watch_loop.h"

#include "q3kiln/apps/job_assets.h"
#include "q3kiln/apps/watch/file_watch.h"
#include "q3kiln/core/files.h"

#include <atomic>
#include <csignal>
#include <thread>

namespace q3kiln {
namespace {

/// A save is built once its file has stayed the same for this long.
constexpr std::chrono::milliseconds kPollInterval{10};

/// While one lives, the first Ctrl+C or SIGTERM only asks for a stop. A second ends the process.
class StopSignal {
public:
    StopSignal() {
        raised = false;
        interrupt_ = std::signal(SIGINT, note);
        terminate_ = std::signal(SIGTERM, note);
    }
    StopSignal(const StopSignal&) = delete;
    StopSignal& operator=(const StopSignal&) = delete;
    ~StopSignal() {
        std::signal(SIGINT, interrupt_);
        std::signal(SIGTERM, terminate_);
    }

    /// A handler can reach nothing but a variable like this.
    static inline std::atomic<bool> raised = false;

private:
    static void note(int signal) {
        raised = true;
        std::signal(signal, SIG_DFL);
    }

    void (*interrupt_)(int);
    void (*terminate_)(int);
};

void buildOnce(const Watched& watched, const Job& session) {
    Job job{.assets = session.assets, .fixBotFile = session.fixBotFile, .report = session.report};
    job.diagnostics.onMessage = session.diagnostics.onMessage;
    job.diagnostics.onProgress = [&](const ProgressReport& progress) {
        // A task reports its end from a destructor.
        if (StopSignal::raised && !progress.finished)
            throw Error("stopped");
        if (job.report.rebuild != Rebuild::Light)
            session.diagnostics.onProgress(progress);
    };
    attempt(job.report, [&] { watched.build(job); });
    if (StopSignal::raised && job.report.failure)
        return;
    job.report.messages = job.diagnostics.messages();
    job.report.totalSeconds = job.sinceStart.seconds();
    watched.onReport(job.report);
    session.announce(job.report);
}

} // namespace

void checkWatchable(const std::filesystem::path& file, const Job& session) {
    if (!std::filesystem::is_regular_file(file))
        throw Error("there is no such file", {pathText(file)});
    assetOptions({}, session);
}

void watchUntilStopped(const Watched& watched, Job& session) {
    const StopSignal stop;
    FileWatch files(watched.files);
    while (!StopSignal::raised) {
        buildOnce(watched, session);
        while (!StopSignal::raised && !files.poll() && !watched.poll())
            std::this_thread::sleep_for(kPollInterval);
    }
    session.report.announced = true;
}

} // namespace q3kiln
