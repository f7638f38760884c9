#include "bsp/file/entity_lump.h"
#include "bsp/file/foliage.h"
#include "bsp/file/own_lump.h"
#include "bsp/file/pages.h"
#include "bsp/file/rbsp_flags.h"
#include "bsp/file/records.h"
#include "bsp/file/shared_grid.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

using namespace bsp_file;

class Encoder {
public:
    explicit Encoder(const Level& level) : level_(level), dialect_(dialectOf(level.format)) {}

    std::string encode(PagePlace pages) {
        addEntities();
        add(kShaders, level_.format == BspFormat::Rbsp ? rbspShaders(level_) : level_.shaders);
        add(kPlanes, level_.planes);
        add(kNodes, level_.nodes);
        for (const Leaf& leaf : level_.leaves)
            add(kLeaves, LeafRecord{leaf.cluster, leaf.area, leaf.bounds, add(kLeafSurfaces, leaf.surfaces),
                                    add(kLeafBrushes, leaf.brushes)});
        add(kModels, level_.models);
        for (const Brush& brush : level_.brushes)
            add(kBrushes, BrushRecord{add(kBrushSides, brush.sides), brush.shader});
        add(kFogs, level_.fogs);
        for (const Surface& surface : level_.surfaces) {
            if (level_.format == BspFormat::Ibsp47 && !surface.foliageOrigins.empty())
                addSurface(foldedFoliage(surface), kFoliageType);
            else
                addSurface(surface, static_cast<int>(surface.type));
        }
        if (pages == PagePlace::Bsp)
            lumps_[kLightmaps].bytes = encodePages(level_);
        addGrid();
        addVisibility();
        return joinLumps(container());
    }

private:
    void add(Lump lump, const auto& record) {
        layout(lumps_[lump], dialect_, record);
        ++counts_[lump];
    }

    template <class Record>
    Range add(Lump lump, const std::vector<Record>& records) {
        const int first = counts_[lump];
        for (const Record& record : records)
            add(lump, record);
        return {first, counts_[lump] - first};
    }

    void addEntities() {
        std::vector<Entity> safe(level_.entities.size());
        std::transform(level_.entities.begin(), level_.entities.end(), safe.begin(), engineSafe);
        lumps_[kEntities].bytes = encodeEntities(safe);
    }

    /// Surfaces with the same triangles share one range.
    Range addMeshverts(std::vector<int> indices) {
        for (std::size_t i = 0; i + 2 < indices.size(); i += 3)
            std::swap(indices[i + 1], indices[i + 2]);
        const auto [entry, isNew] = meshverts_.try_emplace(std::move(indices));
        if (isNew)
            entry->second = add(kMeshverts, entry->first);
        return entry->second;
    }

    void addSurface(const Surface& surface, int type) {
        SurfaceRecord record{.shader = surface.shader,
                             .fog = surface.fog,
                             .type = type,
                             .vertices = add(kVertices, surface.vertices),
                             .meshverts = addMeshverts(surface.indices),
                             .lightmapStyles = surface.lightmap[0] >= 0 ? surface.styles : kSteadyLightOnly,
                             .vertexStyles = surface.styles};
        for (int slot = 0; slot < kStyleSlots; ++slot)
            if (surface.lightmap[slot] >= 0)
                record.lightmap[slot] = surface.lightmap[slot] * (level_.deluxemaps.empty() ? 1 : 2);
        record.vectors[2] = surface.normal;
        record.patchSize = surface.patchSize;
        if (surface.type == SurfaceType::Patch) {
            record.vectors[0] = surface.patchGroupBounds.min;
            record.vectors[1] = surface.patchGroupBounds.max;
        } else if (surface.type == SurfaceType::Flare) {
            record.origin = surface.flareOrigin;
            record.vectors[0] = surface.flareColour;
        }
        add(kSurfaces, record);
    }

    void addGrid() {
        if (!dialect_.holdsStyles()) {
            add(kGrid, level_.grid);
            return;
        }
        const SharedGrid shared = sharedGrid(level_.grid);
        add(kGrid, shared.records);
        add(kGridIndices, shared.indices);
    }

    void addVisibility() {
        const Visibility& visibility = level_.visibility;
        if (visibility.clusters == 0)
            return;
        lumps_[kVisibility](visibility.clusters, visibility.rowBytes);
        lumps_[kVisibility].bytes.append(visibility.bits.begin(), visibility.bits.end());
    }

    Container<std::string> container() {
        Container<std::string> result{level_.format};
        for (int lump = 0; lump < kLumpCount; ++lump)
            result.lumps[lump] = std::move(lumps_[lump].bytes);
        result.extras.push_back({std::string(kOwnLumpName), encodeOwnLump(level_)});
        for (const ExtraLump& extra : level_.extraLumps) {
            if (level_.format == BspFormat::Ibsp47 && extra.name == kAdvertisementsName)
                result.lumps[kAdvertisements] = extra.bytes;
            else if (extra.name != kRbspShadersName)
                result.extras.push_back(extra);
        }
        return result;
    }

    const Level& level_;
    const Dialect& dialect_;
    std::array<Writer, kLumpCount> lumps_;
    std::array<int, kLumpCount> counts_{};
    std::map<std::vector<int>, Range> meshverts_;
};

} // namespace

std::string encodeBsp(const Level& level, PagePlace pages) {
    return Encoder(level).encode(pages);
}

} // namespace q3kiln
