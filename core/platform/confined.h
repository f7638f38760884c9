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

/// It may share no memory with its caller, so it gets all that it needs from `input` and by asking. It has no other
/// threads, so it must take no lock that they might have held.
using ConfinedWork = std::string (*)(const std::string& input, const Ask& ask);

/// Runs a parser that cannot be trusted with damaged files in a process of its own, with the "C" locale, and returns
/// what it returns. Throws Error if it throws, crashes, or uses too much memory or time. It is no defence against code
/// that takes the process over. `answer` runs in this process, and so does `work` where no Child is possible.
std::string runConfined(ConfinedWork work, const std::string& input, const Ask& answer);

} // namespace q3kiln
