#pragma once

#include "bsp/fgd/fgd.h"
#include "bsp/project/project.h"

namespace q3kiln {

/// What the editor knew of a map's classes.
struct Definitions {
    Fgd fgd; ///< empty if the project has none
    std::filesystem::path file;
    /// The game configuration's entities.scale, for the models that give no scale of their own.
    std::optional<Expression> modelScale;
};

/// Reads the FGD that _tb_def names, or else the one in the project that defines the most of the map's classes. One
/// that is damaged costs a warning. A Quake 3 map has none.
Definitions loadDefinitions(const Map& map, const Project& project, Diagnostics& diagnostics);

/// The keys of a lineage that have defaults, each once.
Entity defaultsOf(const std::vector<const FgdClass*>& lineage);

/// Adds the defaults of absent keys, as an engine's importer does. No compiler of Quake's reads the FGD, and most of
/// its defaults are placeholders, so there only a light's strength, colour and falloff are added. Worldspawn must have
/// its _dialect.
void applyDefinitions(Map& map, const Definitions& definitions);

} // namespace q3kiln
