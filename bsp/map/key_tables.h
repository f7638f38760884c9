#pragma once

#include "bsp/settings/key.h"

namespace q3kiln {

/// Keys that the same entities have.
struct KeyTable {
    std::string_view name;    ///< as fgd/q3kiln.fgd.in calls it
    std::string_view heading; ///< in the manual, where neighbours with the same one are joined
    std::span<const Key> keys;
    /// Whether their numbers are checked on any entity. Not if games use the same names for keys of their own.
    bool checked = true;
};

/// All the keys that this library reads, apart from those of compileSettings().
std::span<const KeyTable> keyTables();

} // namespace q3kiln
