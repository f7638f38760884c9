#pragma once

#include "apps/job/report.h"
#include "core/platform/connection.h"
#include "q3kiln/core/math.h"

#include <span>

namespace q3kiln::q3map2 {

/// Tells Radiant's build monitor what happens. Radiant gives up unless it is called within five seconds, never looks at
/// the exit status, and starts the next stage when the connection closes. So one must exist from before any work until
/// the files are in place.
class Monitor {
public:
    /// It calls the address after -connect. Without that option, or if nobody answers, it does nothing.
    explicit Monitor(std::span<const std::string> arguments);

    /// Why it could not call; empty if it did, or was not asked to.
    const std::string& problem() const { return problem_; }

    void tell(const Message& message) const;
    void tell(const ProgressReport& progress) const;
    /// A failure stops the build.
    void tell(const Report& report) const;
    /// So does a leak, whose path Radiant draws.
    void tellOfLeak(std::span<const DVec3> path) const;

private:
    void send(std::string_view xml) const;

    std::optional<Connection> connection_;
    std::string problem_;
};

} // namespace q3kiln::q3map2
