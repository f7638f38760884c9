#pragma once

#include "export/godot/text_resource.h"
#include "q3kiln/bsp/assets/assets.h"

#include <map>

namespace q3kiln::godot {

/// What the entities of a class become. Paths start with res://, and are empty for none.
struct EntityClass {
    std::string scene;
    std::string script;
    std::string nodeClass; ///< one of Godot's own
    std::vector<std::string> groups;
    /// func_godot's class_properties: tables of defaults, which give the keys their types. A later one wins.
    std::vector<std::string> defaults;
    TextProperties collision; ///< the layer and the mask, if the class sets them
};

/// What the Godot project around an export has of its own.
class GameProject {
public:
    /// `scenes` is the class table of the map's project. That of a project file above `gltf` comes after it, and then
    /// func_godot's definitions.
    GameProject(const std::filesystem::path& gltf, const std::map<std::string, std::string>& scenes,
                Diagnostics& diagnostics);

    /// Null if the project says nothing of it. Case is ignored.
    const EntityClass* classOf(std::string_view classname) const;

    /// The res:// path of the user's material for a texture; empty if there is none.
    std::string materialOf(const std::string& shader, const Assets& assets) const;

private:
    /// Empty if the file is not in the project.
    std::string resourcePath(const std::filesystem::path& file) const;

    std::filesystem::path root_;
    std::map<std::string, EntityClass> classes_;
};

} // namespace q3kiln::godot
