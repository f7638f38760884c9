#pragma once

#include "core/parallel.h"

#include <cstddef>
#include <vector>

namespace q3kiln {

/// Makes room in an empty vector. The system maps each page when it is first written, which takes several times
/// longer than filling it, so all threads share in that.
template <class T>
void reserveInParallel(std::vector<T>& values, std::size_t count) {
    constexpr std::size_t kPage = 4096;
    constexpr std::size_t kShare = 64 * kPage;
    values.reserve(count);
    volatile auto* const bytes = reinterpret_cast<std::byte*>(values.data());
    parallelFor(count * sizeof(T) / kShare, [&](std::size_t share) {
        for (std::size_t offset = 0; offset < kShare; offset += kPage)
            bytes[share * kShare + offset] = std::byte{0};
    });
}

template <class T>
std::vector<T> largeVector(std::size_t count, const T& value = {}) {
    std::vector<T> values;
    reserveInParallel(values, count);
    values.resize(count, value);
    return values;
}

/// `valueAt(i)` for each i below `count`, from all threads.
template <class ValueAt>
auto tabulate(std::size_t count, const ValueAt& valueAt) {
    auto values = largeVector<decltype(valueAt(count))>(count);
    parallelForRanges(count, [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index)
            values[index] = valueAt(index);
    });
    return values;
}

} // namespace q3kiln
