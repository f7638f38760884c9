#pragma once

#include "bsp/assets/shader_directives.h"

#include <map>

namespace q3kiln {

/// The images that a stage names in the words of Dæmon, Unvanquished's engine: diffuseMap, normalMap and their kin.
class DaemonMaps {
public:
    /// Whether `keyword`, in lower case, is one of those.
    static bool isImage(std::string_view keyword);

    /// Takes one of those, or the older `stage KIND` or `blend KIND`, which say what the stage's own map is. False for
    /// any other directive. Throws Error if the image has no name.
    bool read(const std::string& keyword, const DirectiveArguments& arguments);

    /// Adds `stage` as the engine draws it: a diffuse map is lit, a glow map is added on top, and the other kinds draw
    /// nothing of their own.
    void addStages(ShaderStage stage, Shader& shader);

private:
    std::map<std::string, std::string> images_; ///< by their keywords
    std::string kindOfMap_;
};

} // namespace q3kiln
