#include "core/platform/denormals.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace q3kiln {
namespace {

#if defined(__x86_64__) || defined(_M_X64)

/// MXCSR's flush-to-zero and denormals-are-zero.
constexpr std::uint64_t kFlushBits = 0x8040;

std::uint64_t control() {
    return _mm_getcsr();
}

void setControl(std::uint64_t bits) {
    _mm_setcsr(static_cast<unsigned>(bits));
}

#elif defined(__aarch64__)

/// FPCR's FZ, which does both.
constexpr std::uint64_t kFlushBits = 1 << 24;

std::uint64_t control() {
    std::uint64_t bits = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
}

void setControl(std::uint64_t bits) {
    __asm__ volatile("msr fpcr, %0" : : "r"(bits));
}

#else

constexpr std::uint64_t kFlushBits = 0;

std::uint64_t control() {
    return 0;
}

void setControl(std::uint64_t /*bits*/) {}

#endif

} // namespace

DenormalMode::DenormalMode(Mode mode) : before_(control()) {
    setControl(mode == Flushed ? before_ | kFlushBits : before_ & ~kFlushBits);
}

DenormalMode::~DenormalMode() {
    setControl(before_);
}

} // namespace q3kiln
