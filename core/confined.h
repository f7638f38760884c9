#pragma once

#include <functional>
#include <string>

namespace q3kiln {

/// Gives the answer to a question.
using Ask = std::function<std::string(const std::string&)>;

// What confined work may use: so much at the start, and more for each MiB of answers that it has been given.
constexpr std::size_t kConfinedMiB = 512;
constexpr std::size_t kConfinedMiBPerMiB = 64;
constexpr std::size_t kConfinedSeconds = 4; ///< of CPU time
constexpr std::size_t kConfinedSecondsPerMiB = 2;

/// Runs a parser that cannot be trusted with damaged files in a process of its own, and returns what it returns. Throws
/// Error if it throws, crashes, or uses too much memory or time. It is no defence against code that takes the process
/// over. On Windows, `work` runs in this process; elsewhere it has the "C" locale.
///
/// `work` has no other threads, so it must take no lock that they might have held. It gets its input by asking;
/// `answer` runs in this process.
std::string runConfined(const std::function<std::string(const Ask&)>& work, const Ask& answer);

} // namespace q3kiln
