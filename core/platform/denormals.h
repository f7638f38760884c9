#pragma once

#include <cstdint>

namespace q3kiln {

/// While one exists, its thread takes denormal numbers as zero, or keeps them. On many processors a sum with one
/// takes a hundred times longer, so they are flushed.
class DenormalMode {
public:
    enum Mode { Kept, Flushed };

    explicit DenormalMode(Mode mode);
    DenormalMode(const DenormalMode&) = delete;
    DenormalMode& operator=(const DenormalMode&) = delete;
    ~DenormalMode();

private:
    std::uint64_t before_;
};

} // namespace q3kiln
