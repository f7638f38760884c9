#pragma once

#include <cstddef>

namespace q3kiln {

// What parseFgd refuses. docs/formats.md lists the same numbers.

constexpr std::size_t kMaxFgdBytes = std::size_t{1} << 24; ///< with all that it includes
constexpr std::size_t kMaxFgdIncludes = 256;
constexpr std::size_t kMaxFgdClasses = 1 << 15;
constexpr std::size_t kMaxFgdClassKeys = 4096;
/// A class inherits from no more than this many others, near and far.
constexpr std::size_t kMaxFgdBases = 64;
constexpr std::size_t kMaxExpressionDepth = 64;
constexpr std::size_t kMaxExpressionTerms = 4096;

} // namespace q3kiln
