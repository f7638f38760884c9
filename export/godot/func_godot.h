#pragma once

#include "export/godot/game_project.h"
#include "export/godot/scripts.h"

namespace q3kiln::godot {

/// The classes that the .tres files of a project define for func_godot, by their names in lower case. The project's own
/// win over those in addons/. A file that cannot be read says nothing.
std::map<std::string, EntityClass> readFuncGodotClasses(const std::filesystem::path& root, Scripts& scripts);

} // namespace q3kiln::godot
