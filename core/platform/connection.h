#pragma once

#include <cstdint>
#include <string>

namespace q3kiln {

/// A TCP connection that is only written to.
class Connection {
public:
    /// Throws Error if nobody answers there.
    Connection(const std::string& host, const std::string& port);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// Does nothing once the other end has gone.
    void send(std::string_view bytes) const;

private:
    std::uintptr_t socket_ = 0;
};

} // namespace q3kiln
