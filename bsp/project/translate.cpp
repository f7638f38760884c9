#include "bsp/project/translate.h"

#include "bsp/project/project_assets.h"
#include "bsp/project/props.h"
#include "bsp/project/solids.h"
#include "bsp/settings/dialects.h"

#include <fmt/core.h>

namespace q3kiln {

bool needsTranslation(const Project& project) {
    return project.dialect != Dialect::Quake3 || !project.lightClasses.empty();
}

Map translateMap(Map map, const Project& project, const Assets& assets, Diagnostics& diagnostics,
                 std::filesystem::path* fgdFile) {
    Entity& worldspawn = map.entities.front().keys;
    if (needsTranslation(project) || dialectOf(worldspawn) != project.dialect)
        worldspawn.set("_dialect", std::string(factsOf(project.dialect).name));
    if (project.unitsPerMetre && *project.unitsPerMetre != unitsPerMetreOf(worldspawn))
        worldspawn.set("_unitspermetre", fmt::format("{}", *project.unitsPerMetre));
    if (!needsTranslation(project))
        return map;

    noteTextureSources(map);
    const Definitions definitions = loadDefinitions(map, project, diagnostics);
    if (fgdFile != nullptr)
        *fgdFile = definitions.file;
    applyDefinitions(map, definitions);
    markLights(map, project.lightClasses, diagnostics);
    translateSolids(map, project, assets, diagnostics);
    placeProps(map, definitions, project, assets, diagnostics);
    return map;
}

} // namespace q3kiln
