#pragma once

#include "export/scene/scene.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

namespace q3kiln {

/// The engine's r_ambientScale.
constexpr double kAmbientScale = 0.6;

/// A point's ambient and directed bytes, with every style on. Nothing if it lies in a wall.
std::optional<std::array<Vec3, 2>> summedLight(const GridPoint& stored);

/// Sets Scene::grid and attaches its files, if any point of the level's grid has light.
void addLightgrid(Scene& scene, const Level& level, Diagnostics& diagnostics);

} // namespace q3kiln
