#pragma once

#include "apps/viewer/server/snapshot.h"
#include "core/embedded_file.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace q3kiln {

struct SiteRequest {
    std::string method = "GET";
    std::string host; ///< the Host header
    std::string path;
    std::string ray;     ///< the query's value of that name
    bool opaque = false; ///< whether the query has that name
};

struct SiteReply {
    int status = 200;
    std::string type;
    std::shared_ptr<const std::string> body; ///< never null or empty
};

/// What the viewer's server answers, all of it from memory. docs/viewer.md lists the paths. Safe to share between
/// threads.
class Site {
public:
    /// `page` must outlive it. `input` is the name that the page shows.
    Site(std::span<const EmbeddedFile> page, std::string input);

    SiteReply answer(const SiteRequest& request) const;

    /// Tells the page that a load is under way, until the next call of publish.
    void showProgress(const ProgressReport& progress);
    /// Ends a load. One that failed has no snapshot, and leaves the last good one in place.
    void publish(const Report& report, std::shared_ptr<const Snapshot> snapshot);

private:
    struct State {
        std::int64_t load = 0;  ///< changes with every load
        std::int64_t level = 0; ///< the load that made `snapshot`
        std::optional<ProgressReport> progress;
        std::shared_ptr<const std::string> report;
        std::shared_ptr<const Snapshot> snapshot;
    };
    SiteReply status(const State& state) const;

    std::span<const EmbeddedFile> page_;
    std::string input_;
    mutable std::mutex mutex_;
    State state_;
};

} // namespace q3kiln
