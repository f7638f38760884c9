#pragma once

#include "export/scene/scene.h"
#include "q3kiln/bsp/level.h"

#include <string>

namespace q3kiln {

/// Sets Scene::sky, if the level has one, and adds its images as files in `folder`.
void addSky(Scene& scene, const Level& level, const std::string& folder, const Assets& assets);

/// The names that those files may take, without folder or extension.
std::vector<std::string> skyFileStems();

} // namespace q3kiln
