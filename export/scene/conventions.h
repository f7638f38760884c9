#pragma once

#include "export/scene/names.h"
#include "q3kiln/export/options.h"

#include <string>

namespace q3kiln {

/// As --engine spells it; empty for none.
std::string engineName(Engine engine);

std::string materialPatternOf(const ExportOptions& options);

/// Hands out names that an engine's importer keeps as they are, and takes no hint from.
class EngineNames {
public:
    enum class Of { Nodes, Materials };
    EngineNames(Engine engine, Of what);

    std::string take(const std::string& wanted);

private:
    Engine engine_;
    Of what_;
    bool plain_; ///< only letters, digits and _
    UniqueNames unique_;
};

constexpr const char* kCollisionMaterial = "collision";

/// The name by which an importer knows a node as convex hull `index` of the mesh `owner`.
std::string hullName(Engine engine, const std::string& owner, int index);
/// The same for loose triangles. Unreal has no such name.
std::string triangleColliderName(Engine engine, const std::string& owner);

} // namespace q3kiln
