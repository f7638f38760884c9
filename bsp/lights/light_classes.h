#pragma once

#include "q3kiln/bsp/map/map.h"

namespace q3kiln {

/// What a project says of one of its classes: that it is a light of some kind, and where its numbers are.
struct LightClass {
    std::string classname;
    std::string kind; ///< point, spot, sun, or none for a class that only looks like a light
    /// The names of its keys, where they are not the dialect's own.
    std::string strengthKey;
    std::string colourKey;
    std::string rangeKey;
    std::string angleKey;
    /// In the dialect's unit, for an entity that has no such key.
    std::optional<double> strength;
    std::optional<DVec3> colour;
    double scale = 1; ///< a factor on the strength
    bool operator==(const LightClass&) const = default;
};

/// Gives the key _lightkind to each entity whose class alone does not say whether it is a light, and copies the keys
/// that `declared` names to those that the dialect reads. Warns once of each class that looks like a light and is not
/// understood. Worldspawn must have its _dialect.
void markLights(Map& map, const std::vector<LightClass>& declared, Diagnostics& diagnostics);

} // namespace q3kiln
