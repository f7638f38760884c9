#include "bsp/compile/advertisements.h"

#include "bsp/file/records.h"
#include "bsp/level/level_queries.h"

#include <algorithm>

namespace q3kiln {

void addAdvertisements(Level& level, const Map& map) {
    bsp_file::Writer out;
    const std::vector<int> owners = modelEntities(level);
    for (std::size_t number = 1; number < level.models.size(); ++number) {
        if (owners[number] < 0 || !level.entities[owners[number]].is("advertisement"))
            continue;
        const Entity& entity = level.entities[owners[number]];
        const Model& model = level.models[number];
        if (model.surfaceCount != 1 || level.surfaces[model.firstSurface].type != SurfaceType::Patch)
            throw Error("an advertisement must be one patch, with nothing else that is drawn",
                        map.locate(level.source->entityPlaces[owners[number]]));
        const Surface& patch = level.surfaces[model.firstSurface];
        out(static_cast<int>(std::clamp(entity.number({"cellId"}).value_or(0), -1e9, 1e9)), patch.vertices[0].normal);
        const auto count = static_cast<int>(patch.vertices.size());
        for (const int corner : {patch.patchSize.y - 1, count - 1, count - patch.patchSize.x, 0})
            out(patch.vertices[corner].position);
        out.name(entity.text({"model"}), bsp_file::kNameBytes);
    }
    if (!out.bytes.empty())
        level.extraLumps.push_back({std::string(bsp_file::kAdvertisementsName), std::move(out.bytes)});
}

} // namespace q3kiln
