#pragma once

#include "bsp/lights/light_parts.h"
#include "bsp/lights/quake_lights.h"

#include <functional>
#include <unordered_map>

// What the readers of Quake's, Quake 2's and Half-Life's lights share.

namespace q3kiln::quake {

/// These games store 128 for a texture's own brightness and 255 at most, so a level is two of their steps.
constexpr float kBrightestLevel = 127.5F;

/// Their lights never end, so one is only dropped where hundreds like it would make a level.
constexpr float kCutoff = 0.005F;

/// What every light of a level is read with.
struct Reading {
    const Level& level;
    const Assets& assets;
    const LightReadOptions& options;
    Diagnostics& diagnostics;
    bool isQuake2 = false;
    LightDefaults sizes;

    float unit = 0.25F; ///< levels for each unit of a map's light values
    float distanceScale = 1;
    float angleScale = 0.5F;
    bool dirty = false; ///< whether a light that does not say takes dirt
    bool bouncesStyles = false;
    bool addsFloors = false;
    bool fadesSpotsAtTarget = false;
    bool radiosity = false; ///< whether a _surface light that does not say shines as a Quake 2 face
    float faceScale = 1;
    float skyFaceScale = 1;
};

// quake_parts.cpp

/// The unit vector at a yaw and a pitch in degrees, the pitch being positive up.
Vec3 directionAt(double yaw, double pitch);

/// From 0 to 1, whether it was written so or from 0 to 255.
Vec3 unitColour(const Vec3& written);

/// What a key says that is 1 for dirt, -1 for none, and 0 for as the world has it.
SourceDirt dirtOf(double asked, const Reading& reading);

/// Fades evenly in the cosine between two half angles, in degrees.
Fade rimBetween(double inner, double outer);

/// The place of each targetname, in lower case.
class Targets {
public:
    explicit Targets(const Level& level);
    /// From a light to its target. Warns if it names one that there is not.
    std::optional<Vec3> aimOf(const Entity& light, const Location& where, Diagnostics& diagnostics) const;

private:
    std::unordered_map<std::string, Vec3> origins_;
};

/// One source for each of lightEntities(), with its name, its place in the map and its style. Lights that a game
/// switches by name get a style for each name.
std::vector<LightSource> bareLights(const std::vector<SourceEntity>& entities, const Reading& reading);

/// Makes it a sun that shines along `travel`, and is `spread` degrees in radius unless `keys` give its size.
void makeSun(LightSource& light, const Vec3& travel, float spread, const Entity& keys, const Reading& reading);

/// The surfaces that are drawn with a texture, whose name has no "textures/".
std::vector<int> surfacesWearing(std::string_view texture, const Level& level);

/// Gives each surface the floor that it was compiled with, if any. `sumOf` turns that into light as it is summed.
void readOwnFloors(const std::function<Vec3(const Vec3&)>& sumOf, const Level& level, LevelLights& lights);

/// Raises the floor on the light of a surface, after readOwnFloors.
void raiseFloor(int surface, const Vec3& floor, LevelLights& lights);

// quake_entities.cpp

void addEntityLights(const Reading& reading, LevelLights& lights);
bool asksForDirt(const Entity& light);

// quake_surfaces.cpp

/// The upper or the lower half of the sky. A surface that took all of it, whatever the angle, would get 1.
DomeShape halfDome(bool upper);

/// Copies of a point light, `offset` in front of each piece of a surface. With `aimed`, their cones follow its normal.
void addCopiesOver(const std::vector<int>& surfaces, const LightSource& light, float offset, bool aimed,
                   const Level& level, LevelLights& lights);

/// How a face shines in Quake 2.
struct FaceLight {
    float value = 0;
    std::optional<Vec3> colour; ///< in place of its texture's
    bool isSky = false;
    float floorScale = 1; ///< of its value, for its own least light
};

/// Makes surfaces of one texture shine. `light` gives all that is not the law.
void addFaceLights(const std::vector<int>& surfaces, LightSource light, const FaceLight& face, const Reading& reading,
                   LevelLights& lights);

/// Gives the surfaces that glow by their shaders Quake 2's law.
void convertGlows(const Reading& reading, LevelLights& lights);

// quake_half_life.cpp

void addHalfLifeLights(const Reading& reading, LevelLights& lights);

} // namespace q3kiln::quake
