#include "bsp/project/translate.h"

#include "bsp/settings/dialects.h"

#include <fmt/core.h>

namespace q3kiln {

bool needsTranslation(const Project& project) {
    return project.dialect != Dialect::Quake3 || !project.lightClasses.empty();
}

Map translateMap(Map map, const Project& project, const Assets& /*assets*/, Diagnostics& /*diagnostics*/) {
    Entity& worldspawn = map.entities.front().keys;
    if (needsTranslation(project) || dialectOf(worldspawn) != project.dialect)
        worldspawn.set("_dialect", std::string(factsOf(project.dialect).name));
    if (project.unitsPerMetre && *project.unitsPerMetre != unitsPerMetreOf(worldspawn))
        worldspawn.set("_unitspermetre", fmt::format("{}", *project.unitsPerMetre));
    return map;
}

} // namespace q3kiln
