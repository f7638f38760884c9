#include "bsp/compile/space.h"

#include "bsp/compile/visible_faces.h"
#include "bsp/settings/dialects.h"
#include "bsp/settings/entity_keys.h"
#include "core/box_index.h"
#include "core/disjoint_sets.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

constexpr double kMostBlocksAcross = 128;
constexpr double kMostDefaultBlocksAcross = 32;
constexpr int kMostAreas = 256;

DVec3 blockSizeOf(const Entity& world, const DBounds& bounds) {
    const Key& key = worldKey("_blocksize");
    DVec3 size = key.vector(world);
    for (int axis = 0; axis < 3; ++axis) {
        size[axis] = glm::floor(size[axis]);
        const double most = key.given(world) ? kMostBlocksAcross : kMostDefaultBlocksAcross;
        while (size[axis] > 0 && bounds.size()[axis] > most * size[axis])
            size[axis] *= 2;
    }
    return size;
}

/// A door joins two areas, so one face of the brush divides them and its inside belongs to one of the two.
const Side* areaPortalFace(const Solid& solid) {
    const Side* widest = nullptr;
    for (const Side& side : solid.sides)
        if ((side.shader->contents & contents::kAreaPortal) != 0 && !side.visible.empty() &&
            (widest == nullptr || windingArea(side.visible) > windingArea(widest->visible) + 1))
            widest = &side;
    return widest;
}

std::vector<Splitter> wallFaces(const std::vector<Solid>& solids) {
    std::vector<Splitter> splitters;
    for (const Solid& solid : solids)
        if (solid.seals())
            for (const Side& side : solid.sides)
                splitters.push_back({side.winding, side.plane});
    return splitters;
}

std::vector<Splitter> visibleStructure(const std::vector<Solid>& solids) {
    std::vector<Splitter> splitters;
    for (const Solid& solid : solids) {
        if (solid.detail)
            continue;
        const Side* divider = areaPortalFace(solid);
        for (const Side& side : solid.sides) {
            const Shader& shader = *side.shader;
            if (side.visible.empty())
                continue;
            if (&side == divider)
                splitters.push_back({side.visible, side.plane, SplitterKind::AreaPortal});
            else if (shader.antiportal)
                splitters.push_back({side.visible, side.plane, SplitterKind::Antiportal});
            else if (shader.has(surface_flags::kHint))
                splitters.push_back({side.visible, side.plane, SplitterKind::Hint});
            else if (solid.opaque || (!shader.skip && divider == nullptr))
                splitters.push_back({side.visible, side.plane});
        }
    }
    return splitters;
}

std::string position(const DVec3& p) {
    return fmt::format("({:.6g} {:.6g} {:.6g})", p.x, p.y, p.z);
}

void warnOfLeak(const Flood& flood, const MapParts& parts, const Map& map, Diagnostics& diagnostics) {
    constexpr std::string_view kOutcome = "The whole map is compiled, outside and all, and the void counts as sky";
    if (flood.leakingStart < 0) {
        diagnostics.warn(fmt::format("LEAK: no entity stands in open space, so the map has no inside; add a player "
                                     "start or a light. {}",
                                     kOutcome),
                         {.file = map.file});
        return;
    }
    const MapEntity& entity = *parts.occupants[flood.leakingStart];
    diagnostics.warn(fmt::format("LEAK: the {} at {} can be reached from the void, by way of {}; close the gap with a "
                                 "structural brush, or move the entity inside. {}",
                                 entity.keys.classname(), position(entity.keys.origin()), position(flood.gap),
                                 kOutcome),
                     map.locate(entity.place));
}

void warnOfCrack(const Flood& flood, const std::vector<Solid>& solids, const Map& map, Diagnostics& diagnostics) {
    const auto beside = std::ranges::find_if(
        solids, [&](const Solid& solid) { return solid.seals() && solid.contains(flood.gap, flood.crackWidth); });
    diagnostics.warn(fmt::format("a crack {:.2f} units wide at {} leads to the void. It counts as closed, but may show "
                                 "in the game; snap the corners of the brushes beside it to the grid",
                                 flood.crackWidth, position(flood.gap)),
                     beside != solids.end() ? map.locate(beside->place) : Location{.file = map.file});
}

/// Leaves that only hairlines reach take a neighbour's area, so that they neither join two areas nor use one up.
int numberAreas(Space& space) {
    const Cells& cells = space.cells;
    DisjointSets regions(cells.leaves.size());
    std::vector<bool> placed(cells.leaves.size());
    const auto isOpen = [&](int leaf) { return leaf != kOutside && space.clusters[leaf] >= 0; };
    for (const bool narrow : {false, true}) {
        for (const Contact& contact : cells.contacts) {
            const auto [front, back] = contact.leaves;
            if (contact.narrow != narrow || !isOpen(front) || !isOpen(back))
                continue;
            const bool bothPlaced = placed[regions.find(front)] && placed[regions.find(back)];
            const bool nowPlaced = !narrow || placed[regions.find(front)] || placed[regions.find(back)];
            if (narrow ? !bothPlaced : !cells.isMarked(contact, SplitterKind::AreaPortal))
                regions.join(front, back);
            if (nowPlaced)
                placed[regions.find(front)] = placed[regions.find(back)] = true;
        }
    }
    int count = 0;
    space.areas.assign(cells.leaves.size(), -1);
    for (int leaf = 0; leaf < cells.tree.leafCount; ++leaf)
        if (isOpen(leaf))
            space.areas[leaf] = regions.find(leaf) == leaf ? count++ : space.areas[regions.find(leaf)];
    return count;
}

void checkAreaPortals(const Space& space, const std::vector<Solid>& solids, const Map& map, Diagnostics& diagnostics) {
    for (const Solid& solid : solids) {
        const Side* face = areaPortalFace(solid);
        if (face == nullptr)
            continue;
        std::set<int> areas;
        for (const double side : {1.0, -1.0})
            space.cells.tree.distribute(0, face->visible, face->plane.normal * side, kOnPlane,
                                        [&](int leaf, const Winding&) { areas.insert(space.areas[leaf]); });
        areas.erase(-1);
        if (areas.size() != 2)
            diagnostics.warn(areas.size() < 2
                                 ? "the area portal has the same area on both sides; close every other way round it"
                                 : "the area portal touches more than two areas; give each doorway its own",
                             map.locate(solid.place));
    }
}

bool isEngineScene(const MapParts& parts) {
    return factsOf(dialectOf(parts.entities[0])).isEngine;
}

Cells cellsOf(std::vector<Splitter> splitters, const MapParts& parts) {
    DBounds bounds = extentOf(parts);
    bounds = DBounds{glm::floor(bounds.min), glm::ceil(bounds.max)}.grown(8);
    return makeCells(buildTree(std::move(splitters), bounds, blockSizeOf(parts.entities[0], bounds)));
}

} // namespace

Cells roughCells(const MapParts& parts) {
    return cellsOf(wallFaces(parts.models[0].solids), parts);
}

Flood findInside(const MapParts& parts, const Cells& rough, const Map& map, Diagnostics& diagnostics) {
    std::vector<DVec3> starts;
    starts.reserve(parts.occupants.size());
    for (const MapEntity* entity : parts.occupants)
        starts.push_back(entity->keys.origin());
    Flood flood = floodFrom(starts, rough, parts.models[0].solids);
    if (worldKey("_ignoreleaks").isOn(parts.entities[0])) {
        flood.sealed = true;
        flood.leakPath.clear();
    } else if (!flood.sealed && !isEngineScene(parts)) {
        warnOfLeak(flood, parts, map, diagnostics);
    } else if (flood.crackWidth > 0 && !isEngineScene(parts)) {
        warnOfCrack(flood, parts.models[0].solids, map, diagnostics);
    }
    // An engine shows every brush, and its camera may go where no entity is.
    if (isEngineScene(parts))
        return {.open = leavesInAir(rough, parts.models[0].solids), .sealed = flood.sealed};
    return flood;
}

Space divideSpace(MapParts& parts, const Map& map, Diagnostics& diagnostics) {
    std::vector<Solid>& solids = parts.models[0].solids;
    const Cells rough = roughCells(parts);
    Flood flood = findInside(parts, rough, map, diagnostics);
    keepFacesOnOpenSpace(solids, rough, flood.open);

    // The level's own tree needs only the faces that bound the inside, and so has far fewer leaves.
    Space space{.cells = cellsOf(visibleStructure(solids), parts),
                .sealed = flood.sealed,
                .leakPath = std::move(flood.leakPath)};
    for (const Cell& cell : space.cells.leaves) {
        const bool open = !cell.contacts.empty() && flood.open[rough.tree.leafAt(cell.centre)];
        space.clusters.push_back(open ? space.clusterCount++ : -1);
    }
    if (const int areas = numberAreas(space); areas > kMostAreas) {
        const Cell& extra = space.cells.leaves[std::ranges::find(space.areas, kMostAreas) - space.areas.begin()];
        if (!isEngineScene(parts))
            diagnostics.warn(
                fmt::format("the map has {} separate areas and the engine takes {}, so all are made one and "
                            "area portals hide nothing; the first too many is at {}",
                            areas, kMostAreas, position(extra.centre)),
                {.file = map.file});
        for (int& area : space.areas)
            area = std::min(area, 0);
    } else if (space.sealed) {
        checkAreaPortals(space, solids, map, diagnostics);
    }
    return space;
}

PortalGraph portalGraph(const Space& space, const std::vector<bool>& touchesSky) {
    PortalGraph graph{.clusters = space.clusterCount};
    const Cells& cells = space.cells;
    for (const Contact& contact : cells.contacts) {
        const auto [front, back] = contact.leaves;
        if (back == kOutside || space.clusters[front] < 0 || space.clusters[back] < 0 ||
            cells.isMarked(contact, SplitterKind::Antiportal))
            continue;
        graph.portals.push_back({.winding = contact.winding,
                                 .plane = cells.tree.nodes[contact.node].plane,
                                 .front = space.clusters[front],
                                 .back = space.clusters[back],
                                 .hint = cells.isMarked(contact, SplitterKind::Hint),
                                 .sky = touchesSky[front] || touchesSky[back]});
    }
    return graph;
}

} // namespace q3kiln
