#pragma once

#include "export/godot/folder.h"
#include "export/godot/game_project.h"
#include "export/godot/light_curve.h"

namespace q3kiln::godot {

/// Paths are from the level's own folder, or start with res://.
struct MaterialFiles {
    std::vector<std::string> paths; ///< one for each of the scene's materials; empty for that of collision
    std::vector<bool> opaque;       ///< for each of them: whether it hides what lies behind its triangles
    std::string sky;                ///< for the surfaces that show it; empty if there is none
    std::string environment;
    std::vector<std::string> driven; ///< those that the level's script gives the time, the styles and its place
};

/// Adds the materials that the user has none for, their shaders, and the import settings of their images.
MaterialFiles addMaterialFiles(const Scene& scene, const LightCurve& curve, const GameProject& project,
                               const Assets& assets, Folder& folder);

} // namespace q3kiln::godot
