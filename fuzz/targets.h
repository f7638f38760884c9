#pragma once

#include "q3kiln/core/diagnostics.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace q3kiln::fuzz {

struct Target {
    std::string_view name;
    /// Returns whether the input was accepted; if not, the last message says why. Any exception is a finding.
    bool (*run)(std::string_view input, Diagnostics& diagnostics);
    /// Whether an input is a BSP, best changed a lump at a time.
    bool takesBsp = false;
};
extern const std::array<Target, 11> kTargets;

// In an input for "portals", these extra lumps stand for the files beside a BSP.
constexpr std::string_view kSurfaceFileLump = "SRF";
constexpr std::string_view kScriptLump = "SCRIPT";

/// The text of a file in fuzz/seeds.
std::string seedFile(const std::string& name);
/// Sound inputs to start from.
std::vector<std::string> seedsOf(const Target& target);

} // namespace q3kiln::fuzz
