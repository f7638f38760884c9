#include "light/settings/dialect_defaults.h"

namespace q3kiln {
namespace {

struct Defaults {
    Dialect dialect;
    int bounces;
    float bounceColourRatio;
};

constexpr Defaults kDefaults[] = {{Dialect::Quake, 0, 0}, {Dialect::Quake2, 1, 0.5F}, {Dialect::HalfLife, 1, 0}};

} // namespace

LightOptions withDialectDefaults(LightOptions options, Dialect dialect) {
    for (const Defaults& row : kDefaults) {
        if (row.dialect == dialect) {
            options.bounces = row.bounces;
            options.bounceColourRatio = row.bounceColourRatio;
        }
    }
    return options;
}

} // namespace q3kiln
