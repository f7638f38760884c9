#pragma once

#include "bsp/settings/key.h"

// The keys that say what light there is. Read one as `lightKey("fade").number(entity)`.

namespace q3kiln {

/// A light's spawnflags.
namespace light_flags {
constexpr int kLinear = 1;
constexpr int kNoAngle = 2;
constexpr int kNoGrid = 16;
constexpr int kRawColour = 32;
} // namespace light_flags

constexpr Range kAnyAmount{0, 1e6};
constexpr Range kEitherSign{-1e9, 1e9};

// clang-format off

inline constexpr KeyChoice kLightFlags[] = {
    {light_flags::kLinear, "Linear",
     "Fades evenly to nothing at a distance close to the intensity, and ignores the angle."},
    {light_flags::kNoAngle, "Ignore angle", "Surfaces at a slant get as much as those that face the light."},
    {light_flags::kNoGrid, "Leave out of the grid", "Lights the map, but not players and items."},
    {light_flags::kRawColour, "Keep colour's brightness",
     "Uses the colour as written, so a dark colour gives a dim light."},
};

inline constexpr Key kLightKeys[] = {
    {.names = "_light light", .label = "Intensity", .byDefault = "300", .range = kEitherSign, .ignored = Ignored::Zero,
     .shownAs = "light",
     .help = "At 300, a surface 200 units away and facing the light gets about 56, nearly the texture's own "
             "brightness. Twice as far gets a quarter. A negative value darkens; 0 means 300."},
    {.names = "_color", .label = "Colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "Red, green and blue, from 0 to 1 or from 0 to 255. Only their proportions count, unless the flag Keep "
             "colour's brightness is set."},
    {.names = "scale", .label = "Intensity scale", .byDefault = "1", .range = kEitherSign, .ignored = Ignored::Zero,
     .help = "Multiplies the intensity."},
    {.names = "target", .label = "Aim at", .type = KeyType::Target,
     .help = "The name of an entity, usually an info_null. Makes this a spot light, which always fades with the "
             "square of distance."},
    {.names = "radius", .label = "Spot radius", .byDefault = "64", .range = kEitherSign, .ignored = Ignored::Zero,
     .help = "The radius of the pool of light at the target. The edge fades over 32 units."},
    {.names = "_sun", .label = "Sun", .type = KeyType::Switch,
     .help = "With a target, shines parallel rays from the sky in that direction. They do not fade, so an intensity "
             "near 100 is full daylight."},
    {.names = "_shadowmap", .label = "Shadow map", .type = KeyType::Text,
     .help = "1, or a name for the layer: the export gets a map of the distance to this light's shadows, which stays "
             "sharp when magnified."},
    {.names = "fade", .label = "Linear fade", .byDefault = "1", .range = {1e-4, 1e9}, .ignored = Ignored::Zero,
     .help = "How much a linear light loses with each unit of distance. 2 halves its reach."},
    {.names = "_anglescale", .label = "Angle scale", .range = {0, 1e9}, .ignored = Ignored::NotPositive,
     .help = "Below 1, light that strikes at a slant loses less of its strength. Setting it also makes a linear light "
             "depend on the angle."},
    {.names = "_extradist", .label = "Extra distance", .byDefault = "0", .range = kEitherSign, .ignored = Ignored::Zero,
     .flag = "--extra-distance",
     .help = "Softens the hot spot on nearby surfaces, as if the light were set back by this many units."},
    {.names = "_deviance _deviation _jitter", .label = "Scatter", .byDefault = "0", .range = {0, 1e9},
     .help = "Softens shadows by scattering the light's samples up to this many units from it, or degrees for a sun. "
             "Needs _samples."},
    {.names = "_samples", .label = "Source samples", .type = KeyType::Whole, .byDefault = "1", .range = {1, 256},
     .help = "How many scattered copies share the intensity. More give smoother soft shadows and take longer."},
    {.names = "_indirectscale _bouncescale", .label = "Indirect scale", .byDefault = "1", .range = kAnyAmount,
     .help = "Multiplies what bounces of this light, and leaves its direct light alone."},
    {.names = "_indirectsaturation", .label = "Indirect saturation", .byDefault = "1", .range = kAnyAmount,
     .help = "How much of its colour this light keeps when it bounces. 0 is grey."},
    {.names = "_filterradius _filteradius _filter", .label = "Blur radius", .byDefault = "0", .range = {0, 1e9},
     .help = "Blurs this light's share of the lightmap over this many world units."},
    {.names = "_style style", .label = "Style", .type = KeyType::Whole, .byDefault = "0", .range = kEitherSign,
     .shownAs = "style",
     .help = "0 is steady. Other numbers, up to 253, get a lightmap of their own, animated by worldspawn's style "
             "keys. A surface holds four styles at most."},
    {.names = "spawnflags", .type = KeyType::Bits, .choices = kLightFlags},
};

/// Of a light or, as the default for all of them, of worldspawn.
inline constexpr Key kSoftShadowKeys[] = {
    {.names = "_sourceradius", .label = "Source radius", .range = {0, 4096},
     .help = "Makes a point or spot light a ball of this radius, whose shadows are sharp at contact and soften with "
             "distance. On worldspawn it is the default for all lights."},
    {.names = "_sourceangle", .label = "Sun's angle", .range = {0, 120},
     .help = "How many degrees across a sun is; the real one is 0.5. Wider gives softer shadows. On worldspawn it is "
             "the default for all suns."},
    {.names = "_shadowexponent", .label = "Shadow exponent", .range = {0.05, 20}, .ignored = Ignored::NotPositive,
     .help = "With a radius or an angle: above 1 the penumbra is darker, below 1 lighter. On worldspawn it is the "
             "default for all sources."},
};

inline constexpr Key kWorldLightKeys[] = {
    {.names = "_ambient ambient", .label = "Ambient light",
     .help = "Light added evenly to the whole map, whatever is in the way."},
    {.names = "_color", .label = "Ambient colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "Red, green and blue from 0 to 1. Multiplies the ambient light and the minimum light, so a darker colour "
             "gives less."},
    {.names = "_minlight", .label = "Minimum light", .byDefault = "0",
     .help = "Raises anything darker to this level and leaves the rest alone. Unlike ambient light, it does not "
             "bounce."},
    {.names = "_minvertexlight", .label = "Minimum vertex light",
     .help = "The minimum for vertex colours, if it should differ from _minlight."},
    {.names = "_mingridlight", .label = "Minimum grid light",
     .help = "The minimum ambient light on players and items, if it should differ from _minlight."},
    {.names = "_maxlight", .label = "Maximum light", .byDefault = "255", .range = {0, 255},
     .help = "Brighter light is scaled down to this level, keeping its hue."},
    {.names = "_floodlight", .label = "Floodlight", .type = KeyType::Numbers, .flag = "--floodlight",
     .help = "Soft fill that is strongest in open space. Red, green, blue, distance and intensity, such as 240 240 "
             "255 1024 128. An optional sixth number weights it in deluxemaps."},
    {.names = "_environment", .label = "Environment light", .byDefault = "0", .range = kAnyAmount,
     .help = "Light that comes evenly from every sky face, or from the void of a map that is not sealed. Open ground "
             "gets this much."},
    {.names = "_environmentcolor", .label = "Environment colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "Red, green and blue, from 0 to 1 or from 0 to 255. Only their proportions count."},
    {.names = "_sunlight2", .label = "Upper environment light", .range = kAnyAmount,
     .help = "In place of _environment, for the half above the horizon."},
    {.names = "_sunlight2_color _sunlight_color2", .label = "Upper environment colour", .type = KeyType::Colour,
     .help = "In place of _environmentcolor, for the half above the horizon."},
    {.names = "_sunlight3", .label = "Lower environment light", .range = kAnyAmount,
     .help = "In place of _environment, for the half below the horizon."},
    {.names = "_sunlight3_color _sunlight_color3", .label = "Lower environment colour", .type = KeyType::Colour,
     .help = "In place of _environmentcolor, for the half below the horizon."},
    {.names = "_noshadersun", .label = "Ignore shader suns", .type = KeyType::Switch,
     .help = "Turns off the suns of sky shaders, so that a sun entity can replace them. Sky light stays."},
    {.names = "_sunlight_penumbra", .label = "Sun's penumbra", .range = kAnyAmount,
     .help = "Half of _sourceangle, as ericw-tools has it."},
    {.names = "_smoothdeviance", .label = "Smooth deviance", .type = KeyType::Switch,
     .help = "Takes each light's _deviance and each q3map_sunExt's for the radius of the source, in place of making "
             "copies of it."},
    {.names = "_shadowmaps", .label = "Shadow maps", .type = KeyType::List, .flag = "--shadow-map",
     .help = "The names of lights that get a shadow map which stays sharp, with commas between them. sun is the "
             "brightest sun."},
};

consteval const Key& lightKey(std::string_view name) { return keyIn(kLightKeys, name); }
consteval const Key& softShadowKey(std::string_view name) { return keyIn(kSoftShadowKeys, name); }
consteval const Key& worldLightKey(std::string_view name) { return keyIn(kWorldLightKeys, name); }

// clang-format on

} // namespace q3kiln
