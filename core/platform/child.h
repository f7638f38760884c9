#pragma once

#include <cstddef>
#include <cstdint>

namespace q3kiln {

/// One end of the connection between a process and its child. Each call is false if the other end is gone.
struct Pipe {
    std::intptr_t from = -1;
    std::intptr_t to = -1;

    bool read(void* bytes, std::size_t size) const;
    bool write(const void* bytes, std::size_t size) const;
};

/// A process of this same program that runs `serveParent`, prints nothing, and crashes quietly. It ends with this.
class Child {
public:
    /// Windows cannot fork, so there the program is started again, which needs a main that calls `startProgram`.
    static bool isPossible();

    /// Throws std::system_error.
    Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    const Pipe& pipe() const { return pipe_; }

private:
    Pipe pipe_;
    std::intptr_t process_ = 0;
};

/// All that a child does.
void serveParent(const Pipe& pipe);

/// For a child: it ends, or its allocations fail, once it has used this much since it began.
void limitChild(std::size_t bytes, std::size_t cpuSeconds);

} // namespace q3kiln
