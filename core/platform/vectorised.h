#pragma once

#include <type_traits>
#include <utility>

// Microsoft's compiler cannot build one function for more instructions than the rest of its file; clang-cl can.
#if defined(__x86_64__) && (defined(__GNUC__) || defined(__clang__))
#define Q3KILN_CHOOSES_VECTORS
#endif

namespace q3kiln {

/// The baseline is SSE2 on x86-64, and NEON on Arm.
enum class Vectors { Baseline, Avx2, Avx512 };

/// The widest that the processor has, the system allows and the compiler can build for.
Vectors widestVectors();

// The kernel is called directly, and not through std::invoke, since Clang flattens only the calls that it sees here.
#define Q3KILN_KERNEL_VERSION(name, ...)                                                                               \
    template <auto Kernel, class First, class... Rest>                                                                 \
    __VA_ARGS__ auto name(First&& first, Rest&&... rest) {                                                             \
        if constexpr (std::is_member_function_pointer_v<decltype(Kernel)>)                                             \
            return (first.*Kernel)(std::forward<Rest>(rest)...);                                                       \
        else                                                                                                           \
            return Kernel(std::forward<First>(first), std::forward<Rest>(rest)...);                                    \
    }

// Each is a copy of the kernel and of all that it calls, built for those instructions.
#ifdef Q3KILN_CHOOSES_VECTORS
Q3KILN_KERNEL_VERSION(withBaseline, [[gnu::flatten]])
Q3KILN_KERNEL_VERSION(withAvx2, [[gnu::flatten, gnu::target("avx2,bmi,bmi2,popcnt")]])
Q3KILN_KERNEL_VERSION(withAvx512,
                      [[gnu::flatten, gnu::target("avx2,bmi,bmi2,popcnt,avx512f,avx512dq,avx512bw,avx512vl")]])
#else
Q3KILN_KERNEL_VERSION(withBaseline, inline)
#endif

/// Calls a function whose loops the compiler vectorises, in its version for `vectors`. A member's object goes first.
/// Products and sums are never fused, so every version gives the same bits.
template <auto Kernel, class... Arguments>
auto withVectors([[maybe_unused]] Vectors vectors, Arguments&&... arguments) {
#ifdef Q3KILN_CHOOSES_VECTORS
    if (vectors == Vectors::Avx512)
        return withAvx512<Kernel>(std::forward<Arguments>(arguments)...);
    if (vectors == Vectors::Avx2)
        return withAvx2<Kernel>(std::forward<Arguments>(arguments)...);
#endif
    return withBaseline<Kernel>(std::forward<Arguments>(arguments)...);
}

/// Calls it in the best version that can run here. Name the file that does so in its folder's `q3kiln_kernels`.
template <auto Kernel, class... Arguments>
auto vectorised(Arguments&&... arguments) {
    static const Vectors kWidest = widestVectors();
    return withVectors<Kernel>(kWidest, std::forward<Arguments>(arguments)...);
}

} // namespace q3kiln
