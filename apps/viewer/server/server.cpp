#include "apps/viewer/server/server.h"

#ifdef Q3KILN_HAS_HTTPLIB

#include "core/platform/desktop.h"

#include <httplib.h>

#include <future>

namespace q3kiln {
namespace {

constexpr const char* kLoopback = "127.0.0.1";

void answer(const Site& site, const httplib::Request& request, httplib::Response& response) {
    // httplib would apply a Range header without checking it against the body. A server may ignore that header.
    const_cast<httplib::Request&>(request).ranges.clear();
    const SiteReply reply = site.answer({request.method, request.get_header_value("Host"), request.path,
                                         request.get_param_value("ray"), request.has_param("opaque")});
    response.status = reply.status;
    // A provider's bytes are neither copied nor compressed, which would take longer than sending them.
    response.set_content_provider(reply.body->size(), reply.type,
                                  [body = reply.body](std::size_t offset, std::size_t size, httplib::DataSink& sink) {
                                      return sink.write(body->data() + offset, size);
                                  });
}

} // namespace

struct Server::Running {
    httplib::Server http;
    std::future<bool> listening;
};

Server::Server(const Site& site, int port) : running_(std::make_unique<Running>()), port_(port) {
    httplib::Server& http = running_->http;
    // httplib's own options let a second server share a port that is in use.
    http.set_socket_options(claimPortAlone);
    // No request's body is read, so nothing that follows its head may pass for another request.
    http.set_keep_alive_max_count(1);
    http.set_default_headers({{"Cache-Control", "no-store"},
                              {"Content-Security-Policy", "default-src 'self'; img-src blob: data:; "
                                                          "connect-src 'self' blob:; frame-ancestors 'none'"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"}});
    http.set_pre_routing_handler([&site](const httplib::Request& request, httplib::Response& response) {
        answer(site, request, response);
        return httplib::Server::HandlerResponse::Handled;
    });
    if (port == 0)
        port_ = http.bind_to_any_port(kLoopback);
    if (port == 0 ? port_ < 0 : !http.bind_to_port(kLoopback, port))
        throw Error(port == 0
                        ? "no port could be opened on 127.0.0.1"
                        : "port " + std::to_string(port) + " is in use or reserved; leave out --port for a free one");
    running_->listening = std::async(std::launch::async, [&http] { return http.listen_after_bind(); });
    // Until it runs, httplib ignores a request to stop.
    while (!http.is_running() &&
           running_->listening.wait_for(std::chrono::milliseconds(1)) == std::future_status::timeout) {
    }
}

Server::~Server() {
    running_->http.stop();
}

} // namespace q3kiln

#else

namespace q3kiln {

struct Server::Running {};

Server::Server(const Site& /*site*/, int port) : port_(port) {
    throw Error("this q3kiln was built without cpp-httplib, which view needs; install it (on Debian, "
                "libcpp-httplib-dev and pkgconf), then configure and build again");
}

Server::~Server() = default;

} // namespace q3kiln

#endif
