#include "core/platform/connection.h"

#include "q3kiln/core/diagnostics.h"

#include <memory>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace q3kiln {
namespace {

#ifdef _WIN32
using Socket = SOCKET;
using Length = int;
constexpr int kWithoutSignal = 0;

void startSockets() {
    WSADATA unused{};
    WSAStartup(MAKEWORD(2, 2), &unused);
}

void closeSocket(Socket socket) {
    closesocket(socket);
}
#else
using Socket = int;
using Length = socklen_t;
constexpr int kWithoutSignal = MSG_NOSIGNAL;

void startSockets() {}

void closeSocket(Socket socket) {
    close(socket);
}
#endif

} // namespace

Connection::Connection(const std::string& host, const std::string& port) {
    startSockets();
    addrinfo wanted{};
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    if (getaddrinfo(host.c_str(), port.c_str(), &wanted, &found) != 0)
        throw Error(host + ':' + port + " is not an address");
    const auto free = [](addrinfo* list) { freeaddrinfo(list); };
    const std::unique_ptr<addrinfo, decltype(free)> owner(found, free);
    for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
        const Socket attempt = socket(address->ai_family, address->ai_socktype, address->ai_protocol);
        socket_ = static_cast<std::uintptr_t>(attempt);
        if (connect(attempt, address->ai_addr, static_cast<Length>(address->ai_addrlen)) == 0)
            return;
        closeSocket(attempt);
    }
    throw Error("nobody answers at " + host + ':' + port);
}

Connection::~Connection() {
    closeSocket(static_cast<Socket>(socket_));
}

void Connection::send(std::string_view bytes) const {
    while (!bytes.empty()) {
        const auto sent =
            ::send(static_cast<Socket>(socket_), bytes.data(), static_cast<Length>(bytes.size()), kWithoutSignal);
        if (sent <= 0)
            return;
        bytes.remove_prefix(sent);
    }
}

} // namespace q3kiln
