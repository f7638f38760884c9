#include "core/platform/vectorised.h"

#ifdef Q3KILN_CHOOSES_VECTORS
#include <cpuid.h>
#endif

namespace q3kiln {

Vectors widestVectors() {
#ifdef Q3KILN_CHOOSES_VECTORS
    // __builtin_cpu_supports would need a run-time library that clang-cl does not link.
    const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid(1, &a, &b, &c, &d);
    if (!has(c, bit_OSXSAVE | bit_AVX | bit_POPCNT) || __get_cpuid_count(7, 0, &a, &b, &c, &d) == 0)
        return Vectors::Baseline;
    // The registers that the system saves when it switches threads.
    constexpr unsigned kYmm = 0x06;
    constexpr unsigned kZmm = 0xe0;
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (has(saved, kYmm) && has(b, bit_AVX2 | bit_BMI | bit_BMI2))
        return has(saved, kZmm) && has(b, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL) ? Vectors::Avx512
                                                                                                    : Vectors::Avx2;
#endif
    return Vectors::Baseline;
}

} // namespace q3kiln
