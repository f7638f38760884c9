#pragma once

#include "apps/viewer/server/site.h"

#include <memory>

namespace q3kiln {

/// Serves a site on 127.0.0.1, from threads of its own, for as long as it lives. The one place that sees cpp-httplib.
class Server {
public:
    /// Port 0 is any that is free. Throws Error if the port is taken, or if q3kiln was built without cpp-httplib.
    Server(const Site& site, int port);
    ~Server();

    int port() const { return port_; }

private:
    struct Running;
    std::unique_ptr<Running> running_;
    int port_;
};

} // namespace q3kiln
