#pragma once

#include "apps/cli/q3map2/options.h"

namespace q3kiln::q3map2 {

/// What is left of a command line once its options are read.
struct Operands {
    std::filesystem::path file;
    std::vector<double> numbers; ///< for a mode that takes some
};

/// One of q3map2's modes that has a counterpart here.
struct Mode {
    std::string_view name;
    /// Throws UsageError.
    Request (*requestOf)(const Operands& operands, const Settings& settings);
    bool takesNumbers = false;
    bool takesManyFiles = false;
};

std::span<const Mode> modes();

} // namespace q3kiln::q3map2
