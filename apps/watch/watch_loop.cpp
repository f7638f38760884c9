#include "apps/watch/watch_loop.h"

#include "apps/input/job_assets.h"
#include "apps/watch/file_watch.h"
#include "core/platform/stop_signals.h"
#include "q3kiln/core/files.h"

#include <thread>

namespace q3kiln {
namespace {

/// A save is built once its file has stayed the same for this long.
constexpr std::chrono::milliseconds kPollInterval{10};

/// A failure is shown only if the files then stay the same for this long: an editor may have been half way through.
constexpr double kSecondsBeforeFailure = 0.2;

/// Light is settled once there has been no save for this long.
constexpr double kSecondsBeforeSettling = 1;

class Loop {
public:
    Loop(const Watched& watched, const Job& session) : watched_(watched), session_(session), files_(watched.files) {}

    void run() {
        while (!StopRequest::isMade()) {
            const bool unsettled = watched_.map != nullptr && !watched_.map->isSettled() && !last_.failure;
            if (hasChanged()) {
                changed_ = false;
                build(false);
            } else if (unsettled && sinceBuild_.seconds() > kSecondsBeforeSettling) {
                build(true);
            } else {
                std::this_thread::sleep_for(kPollInterval);
            }
        }
    }

private:
    bool hasChanged() {
        if (!changed_ && sincePoll_.seconds() >= std::chrono::duration<double>(kPollInterval).count()) {
            sincePoll_ = {};
            changed_ =
                files_.poll() || watched_.poll() || (watched_.map != nullptr && watched_.map->pollAssets(session_));
        }
        return changed_;
    }

    bool changesSoon() {
        for (const Stopwatch waited; !hasChanged() && waited.seconds() < kSecondsBeforeFailure;)
            std::this_thread::sleep_for(kPollInterval);
        return changed_;
    }

    /// Settling says nothing new, and gives way to a save.
    void build(bool settling) {
        Job job{.assets = session_.assets,
                .project = session_.project,
                .requestOver = session_.requestOver,
                .fixBotFile = session_.fixBotFile,
                .report = session_.report};
        if (settling)
            job.report.rebuild = Rebuild::Settle;
        else
            job.diagnostics.onMessage = session_.diagnostics.onMessage;
        bool givenUp = false;
        job.diagnostics.onProgress = [&](const ProgressReport& progress) {
            // A task reports its end from a destructor.
            if (!progress.finished && (StopRequest::isMade() || (settling && hasChanged()))) {
                givenUp = true;
                throw Error("given up");
            }
            if (job.report.rebuild.value_or(Rebuild::Full) == Rebuild::Full)
                session_.diagnostics.onProgress(progress);
        };
        attempt(job.report, [&] { watched_.build(job); });
        job.report.totalSeconds = job.sinceStart.seconds();
        if (givenUp || (job.report.failure && changesSoon()))
            return;
        job.report.messages = settling ? last_.messages : job.diagnostics.messages();
        last_ = std::move(job.report);
        watched_.onReport(last_);
        session_.announce(last_);
        sinceBuild_ = {};
    }

    const Watched& watched_;
    const Job& session_;
    FileWatch files_;
    bool changed_ = true;
    Report last_;
    Stopwatch sincePoll_;
    Stopwatch sinceBuild_;
};

} // namespace

void checkWatchable(const std::filesystem::path& file, const Job& session) {
    if (!std::filesystem::is_regular_file(file))
        throw Error("there is no such file", {pathText(file)});
    assetOptions({}, session);
}

void watchUntilStopped(const Watched& watched, Job& session) {
    const StopRequest stop;
    Loop(watched, session).run();
    session.report.announced = true;
}

} // namespace q3kiln
