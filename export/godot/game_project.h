#pragma once

#include "export/godot/axes.h"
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
    std::string sceneClass; ///< of the scene's root; empty if it cannot be told

    // Only func_godot's classes have these.
    /// What q3kiln_keys.gd needs of the definition, such as the defaults that give the keys their types.
    TextProperties definition;
    TextProperties collision;          ///< the layer and the mask, if the class sets them
    std::vector<std::string> nameKeys; ///< the first that an entity has names its node
    bool scales = false;
    bool turns = true;

    /// Empty if no such key names it.
    std::string_view nameOf(const Entity& entity) const;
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
    /// Whether such a material is sure to hide what lies behind it.
    bool isOpaque(const std::string& material) const;

    const Axes& axes() const { return axes_; }

private:
    /// Empty if the file is not in the project.
    std::string resourcePath(const std::filesystem::path& file) const;

    std::filesystem::path root_;
    Axes axes_;
    std::map<std::string, EntityClass> classes_;
};

} // namespace q3kiln::godot
