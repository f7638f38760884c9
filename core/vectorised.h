#pragma once

// Q3KILN_VECTORISED compiles a function once for each vector instruction set, and the loader picks the best that the
// processor has. Products and sums are never fused, so every version gives the same bits.
#if defined(__x86_64__) && defined(__linux__) && defined(__GNUC__) && !defined(__clang__) &&                           \
    !defined(__SANITIZE_THREAD__)
#define Q3KILN_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#else
#define Q3KILN_VECTORISED
#endif
