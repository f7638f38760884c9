#include "bsp/file/bsp_limits.h"
#include "bsp/file/entity_lump.h"
#include "bsp/file/foliage.h"
#include "bsp/file/own_lump.h"
#include "bsp/file/pages.h"
#include "bsp/file/rbsp_flags.h"
#include "bsp/file/records.h"
#include "bsp/level/geometry_limits.h"
#include "bsp/level/level_queries.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace q3kiln {
namespace {

using namespace bsp_file;

/// False for NaN too.
template <int N>
bool isUsable(const glm::vec<N, float>& vector) {
    for (int i = 0; i < N; ++i)
        if (!(std::abs(vector[i]) <= kMaxBspCoordinate))
            return false;
    return true;
}

/// Compilers leave NaNs and stray bytes in fields that the engine does not use.
template <int N>
glm::vec<N, float> usableOrZero(const glm::vec<N, float>& vector) {
    return isUsable(vector) ? vector : glm::vec<N, float>{0};
}

/// A file may mark even the first style slot as unused.
LightStyles usableStyles(LightStyles styles) {
    std::replace(styles.begin(), styles.end(), kUnusedStyle, kNoStyle);
    styles[0] = styles[0] == kNoStyle ? 0 : styles[0];
    return styles;
}

/// The record that is being checked, for messages.
struct Subject {
    Lump lump;
    std::size_t index;
};

/// Reads the standard lumps, each after those that it refers to.
class Decoder {
public:
    Decoder(const Container<std::string_view>& container, std::size_t fileSize, const std::string& file,
            Diagnostics& diagnostics)
        : lumps_(container.lumps), dialect_(dialectOf(container.format)), file_(file), diagnostics_(diagnostics),
          budget_(std::uint64_t{fileSize} * kMaxBspExpansion + kBspExpansionSlack) {}

    Level decode() {
        level_.format = dialect_.format;
        level_.entities = decodeEntities(lumps_[kEntities], file_);
        level_.shaders = records<LevelShader>(kShaders);
        readPlanes();
        readBrushes();
        readFogs();
        readSurfaces();
        readModels();
        readLeaves();
        readNodes();
        readVisibility();
        readGrid();
        checkWholeRecords(kLightmaps, sizeof(Rgb8) * dialect_.pageSide * dialect_.pageSide);
        level_.lightmaps = decodePages(lumps_[kLightmaps], dialect_.pageSide);
        return std::move(level_);
    }

private:
    Error damage(std::string_view what) const {
        return Error(fmt::format("the BSP is damaged: {}; copy it again, or compile its map again", what), {file_});
    }

    [[noreturn]] void fail(const Subject& subject, std::string_view what) const {
        throw damage(fmt::format("{} {} {}", lumpName(subject.lump), subject.index, what));
    }

    void checkWholeRecords(Lump lump, std::size_t recordSize) const {
        if (lumps_[lump].size() % recordSize != 0)
            throw damage(fmt::format("its {} lump has {} bytes, which is no multiple of {}", lumpName(lump),
                                     lumps_[lump].size(), recordSize));
    }

    template <class Record>
    std::vector<Record> records(Lump lump) const {
        const Record blank{};
        Writer measure;
        layout(measure, dialect_, blank);
        const std::size_t size = measure.bytes.size();
        checkWholeRecords(lump, size);
        std::vector<Record> result(lumps_[lump].size() / size);
        Reader in(lumps_[lump], tooShort_);
        for (Record& record : result)
            layout(in, dialect_, record);
        return result;
    }

    void checkIndex(const Subject& subject, std::int64_t index, Lump target, std::size_t count) const {
        if (index < 0 || static_cast<std::size_t>(index) >= count)
            fail(subject, fmt::format("names {} {}, of {}", lumpName(target), index, count));
    }

    /// Checks a range, and counts it against what the file may expand to.
    template <class Record>
    std::span<const Record> range(const Subject& subject, const Range& range, Lump target,
                                  const std::vector<Record>& all) {
        if (range.count == 0)
            return {};
        if (range.count < 0)
            fail(subject, fmt::format("has a {} count of {}", lumpName(target), range.count));
        checkIndex(subject, range.first, target, all.size());
        checkIndex(subject, std::int64_t{range.first} + range.count - 1, target, all.size());
        spent_ += std::uint64_t{sizeof(Record)} * range.count;
        if (spent_ > budget_)
            throw damage(fmt::format("its records overlap to fill over {} times its size", kMaxBspExpansion));
        return {all.data() + range.first, static_cast<std::size_t>(range.count)};
    }

    std::vector<int> indices(const Subject& subject, std::span<const int> list, Lump target, std::size_t count) const {
        for (const int index : list)
            checkIndex(subject, index, target, count);
        return {list.begin(), list.end()};
    }

    void readPlanes() {
        level_.planes = records<Plane>(kPlanes);
        for (std::size_t i = 0; i < level_.planes.size(); ++i)
            if (!isUsable(Vec4(level_.planes[i].normal, level_.planes[i].dist)))
                fail({kPlanes, i}, "has a number that is not finite, or is too large");
    }

    void readBrushes() {
        const auto sides = records<BrushSide>(kBrushSides);
        for (const BrushRecord& record : records<BrushRecord>(kBrushes)) {
            const Subject subject{kBrushes, level_.brushes.size()};
            checkIndex(subject, record.shader, kShaders, level_.shaders.size());
            const auto own = range(subject, record.sides, kBrushSides, sides);
            if (own.size() < 6)
                fail(subject, "lacks its six axial sides");
            for (const BrushSide& side : own) {
                checkIndex(subject, side.plane, kPlanes, level_.planes.size());
                checkIndex(subject, side.shader, kShaders, level_.shaders.size());
            }
            level_.brushes.push_back({{own.begin(), own.end()}, record.shader});
        }
    }

    void readFogs() {
        level_.fogs = records<Fog>(kFogs);
        for (std::size_t i = 0; i < level_.fogs.size(); ++i) {
            Fog& fog = level_.fogs[i];
            if (fog.brush != -1)
                checkIndex({kFogs, i}, fog.brush, kBrushes, level_.brushes.size());
            if (fog.brush == -1 || static_cast<std::size_t>(fog.visibleSide) >= level_.brushes[fog.brush].sides.size())
                fog.visibleSide = -1;
        }
    }

    void readSurfaces() {
        const auto vertices = records<Vertex>(kVertices);
        const auto meshverts = records<int>(kMeshverts);
        const auto all = records<SurfaceRecord>(kSurfaces);
        level_.surfaces.reserve(all.size());
        for (const SurfaceRecord& record : all) {
            const Subject subject{kSurfaces, level_.surfaces.size()};
            Surface& surface = level_.surfaces.emplace_back(withoutGeometry(subject, record));
            if (surface.type == SurfaceType::Flare)
                continue;
            const auto own = range(subject, record.vertices, kVertices, vertices);
            surface.vertices.assign(own.begin(), own.end());
            if (surface.type == SurfaceType::Patch)
                checkPatch(subject, surface);
            else
                readTriangles(subject, range(subject, record.meshverts, kMeshverts, meshverts), surface);
            for (Vertex& vertex : surface.vertices)
                mendVertex(subject, vertex);
            if (record.type == kFoliageType)
                readFoliage(subject, record.patchSize, surface);
        }
    }

    void readFoliage(const Subject& subject, const IVec2& size, Surface& surface) {
        if (size.x < 0 || size.y < 1 || std::int64_t{size.x} + size.y > std::ssize(surface.vertices))
            fail(subject, fmt::format("is foliage of {} copies of {} vertices, with {} in all", size.x, size.y,
                                      surface.vertices.size()));
        indices(subject, surface.indices, kVertices, size.y);
        foliageCorners_ += std::uint64_t{1} * size.x * std::max<std::size_t>(size.y, surface.indices.size());
        if (foliageCorners_ > kMaxFoliageCorners)
            throw Error(fmt::format("the BSP's foliage has over {} corners, which is the limit", kMaxFoliageCorners),
                        {file_});
        surface.vertices.resize(size.x + size.y);
        surface.patchSize = size;
        surface = unfoldedFoliage(std::move(surface));
    }

    Surface withoutGeometry(const Subject& subject, const SurfaceRecord& record) const {
        // FTE's patch with fixed subdivisions, which it keeps in the high half of each size.
        constexpr int kFixedPatch = 256;
        if ((record.type < 1 || record.type > kFoliageType) && record.type != kFixedPatch)
            throw Error(fmt::format("surface {} has type {}, which q3kiln does not read", subject.index, record.type),
                        {file_});
        checkIndex(subject, record.shader, kShaders, level_.shaders.size());
        Surface surface{.type = record.type == kFixedPatch    ? SurfaceType::Patch
                                : record.type == kFoliageType ? SurfaceType::Soup
                                                              : static_cast<SurfaceType>(record.type),
                        .shader = record.shader,
                        .fog = static_cast<std::size_t>(record.fog) < level_.fogs.size() ? record.fog : -1,
                        .normal = usableOrZero(record.vectors[2])};
        if (surface.type == SurfaceType::Patch) {
            surface.patchSize = record.type == kFixedPatch ? record.patchSize & 0xFFFF : record.patchSize;
            surface.patchGroupBounds = {usableOrZero(record.vectors[0]), usableOrZero(record.vectors[1])};
        } else if (surface.type == SurfaceType::Flare) {
            surface.flareOrigin = usableOrZero(record.origin);
            surface.flareColour = usableOrZero(record.vectors[0]);
        }
        if (surface.type == SurfaceType::Planar || surface.type == SurfaceType::Patch)
            for (int slot = 0; slot < kStyleSlots; ++slot)
                if (slot == 0 || record.lightmapStyles[slot] < kUnusedStyle)
                    surface.lightmap[slot] = std::max(record.lightmap[slot], kNoLightmap);
        surface.styles = usableStyles(surface.lightmap[0] >= 0 ? record.lightmapStyles : record.vertexStyles);
        return surface;
    }

    void checkPatch(const Subject& subject, Surface& patch) const {
        const IVec2 size = patch.patchSize;
        const auto isSide = [](int side) { return side >= 3 && side <= kMaxBspPatchSide && side % 2 == 1; };
        if (!isSide(size.x) || !isSide(size.y) || patch.vertices.size() < static_cast<std::size_t>(size.x) * size.y)
            fail(subject, fmt::format("is a patch of {} x {} with {} vertices", size.x, size.y, patch.vertices.size()));
        patch.vertices.resize(static_cast<std::size_t>(size.x) * size.y);
    }

    void readTriangles(const Subject& subject, std::span<const int> meshverts, Surface& surface) const {
        surface.indices =
            indices(subject, meshverts.first(meshverts.size() / 3 * 3), kVertices, surface.vertices.size());
        for (std::size_t i = 0; i < surface.indices.size(); i += 3)
            std::swap(surface.indices[i + 1], surface.indices[i + 2]);
    }

    void mendVertex(const Subject& subject, Vertex& vertex) const {
        if (!isUsable(vertex.position))
            fail(subject, "has a vertex whose position is not finite, or is too large");
        vertex.normal = usableOrZero(vertex.normal);
        vertex.st = usableOrZero(vertex.st);
        for (Vec2& uv : vertex.lightmapUv)
            uv = usableOrZero(uv);
    }

    void readModels() {
        level_.models = records<Model>(kModels);
        if (level_.models.empty())
            throw damage("it has no model");
        for (std::size_t i = 0; i < level_.models.size(); ++i) {
            Model& model = level_.models[i];
            // An empty range may start anywhere, in a file.
            if (range({kModels, i}, {model.firstSurface, model.surfaceCount}, kSurfaces, level_.surfaces).empty())
                model.firstSurface = std::clamp(model.firstSurface, 0, static_cast<int>(level_.surfaces.size()));
            if (range({kModels, i}, {model.firstBrush, model.brushCount}, kBrushes, level_.brushes).empty())
                model.firstBrush = std::clamp(model.firstBrush, 0, static_cast<int>(level_.brushes.size()));
            if (model.bounds != Bounds{})
                model.bounds = {usableOrZero(model.bounds.min), usableOrZero(model.bounds.max)};
        }
    }

    void readLeaves() {
        const auto surfaces = records<int>(kLeafSurfaces);
        const auto brushes = records<int>(kLeafBrushes);
        const auto all = records<LeafRecord>(kLeaves);
        for (const LeafRecord& record : all) {
            const Subject subject{kLeaves, level_.leaves.size()};
            if (std::max(record.cluster, record.area) >= static_cast<int>(all.size()))
                fail(subject, fmt::format("is in cluster {} and area {}, but there are only {} leaves", record.cluster,
                                          record.area, all.size()));
            const auto ownSurfaces = range(subject, record.surfaces, kLeafSurfaces, surfaces);
            const auto ownBrushes = range(subject, record.brushes, kLeafBrushes, brushes);
            level_.leaves.push_back({std::max(record.cluster, -1), std::max(record.area, -1), record.bounds,
                                     indices(subject, ownSurfaces, kSurfaces, level_.surfaces.size()),
                                     indices(subject, ownBrushes, kBrushes, level_.brushes.size())});
        }
    }

    void readNodes() {
        level_.nodes = records<Node>(kNodes);
        if (level_.nodes.empty())
            throw damage("it has no node");
        for (std::size_t i = 0; i < level_.nodes.size(); ++i) {
            checkIndex({kNodes, i}, level_.nodes[i].plane, kPlanes, level_.planes.size());
            for (const int child : level_.nodes[i].children) {
                if (child >= 0)
                    checkIndex({kNodes, i}, child, kNodes, level_.nodes.size());
                else
                    checkIndex({kNodes, i}, -(child + 1), kLeaves, level_.leaves.size());
            }
        }
        checkTree();
    }

    void checkTree() const {
        std::vector<int> depths(level_.nodes.size(), 0);
        depths[0] = 1;
        for (std::vector<int> pending{0}; !pending.empty();) {
            const int parent = pending.back();
            pending.pop_back();
            for (const int child : level_.nodes[parent].children) {
                if (child < 0)
                    continue;
                if (depths[child] != 0)
                    throw damage(fmt::format("node {} is reached twice, so the nodes are not a tree", child));
                depths[child] = depths[parent] + 1;
                if (depths[child] > kMaxTreeDepth)
                    throw damage(fmt::format("its tree is deeper than the limit of {}", kMaxTreeDepth));
                pending.push_back(child);
            }
        }
    }

    void readVisibility() {
        if (lumps_[kVisibility].empty())
            return;
        Visibility visibility;
        const Error tooShort = damage("its visibility lump is too short for its clusters");
        Reader in(lumps_[kVisibility], tooShort);
        in(visibility.clusters, visibility.rowBytes);
        if (visibility.clusters == 0)
            return;
        if (visibility.clusters < 0 || std::int64_t{visibility.rowBytes} * 8 < visibility.clusters)
            throw Error(tooShort);
        const std::string_view bits = in.take(static_cast<std::size_t>(visibility.clusters) * visibility.rowBytes);
        visibility.bits.assign(bits.begin(), bits.end());
        const auto isCovered = [&](const Leaf& leaf) { return leaf.cluster < visibility.clusters; };
        if (std::all_of(level_.leaves.begin(), level_.leaves.end(), isCovered))
            level_.visibility = std::move(visibility);
        else
            diagnostics_.warn("the visibility data lacks some clusters, and is dropped; run vis again", {file_});
    }

    void readGrid() {
        if (lumps_[kGrid].empty())
            return;
        const std::size_t pointSize =
            dialect_.holdsStyles() ? sizeof(std::uint16_t) : encodeRecord(dialect_, GridPoint{}).size();
        const std::size_t size = lumps_[dialect_.holdsStyles() ? kGridIndices : kGrid].size();
        if (const std::size_t wanted = gridLayout(level_).size(); size != wanted * pointSize) {
            diagnostics_.warn(fmt::format("the lightgrid has {} points where the world needs {}, and is dropped; light "
                                          "the level again",
                                          size / pointSize, wanted),
                              {file_});
            return;
        }
        level_.grid = records<GridPoint>(kGrid);
        if (!dialect_.holdsStyles())
            return;
        const std::vector<GridPoint> distinct = std::exchange(level_.grid, {});
        for (const std::uint16_t index : records<std::uint16_t>(kGridIndices)) {
            checkIndex({kGridIndices, level_.grid.size()}, index, kGrid, distinct.size());
            level_.grid.push_back(distinct[index]);
            level_.grid.back().styles = usableStyles(distinct[index].styles);
        }
    }

    const std::array<std::string_view, kLumpCount>& lumps_;
    const Dialect& dialect_;
    const std::string& file_;
    Diagnostics& diagnostics_;
    const Error tooShort_ = damage("a lump is too short");
    std::uint64_t budget_;
    std::uint64_t spent_ = 0;
    std::uint64_t foliageCorners_ = 0;
    Level level_;
};

} // namespace

Level decodeBsp(std::string_view bytes, const std::string& file, Diagnostics& diagnostics,
                const ExternalPages& externalPages) {
    Container<std::string_view> container = splitLumps(bytes, file);
    Level level = Decoder(container, bytes.size(), file, diagnostics).decode();
    checkPatchVertices(level, {file});
    if (level.lightmaps.empty() && externalPages)
        level.lightmaps = loadExternalPages(level, externalPages, file);

    OwnLumpFacts facts;
    for (ExtraLump& extra : container.extras) {
        if (extra.name == kOwnLumpName)
            facts = applyOwnLump(extra.bytes, level, file, diagnostics);
        else
            level.extraLumps.push_back(std::move(extra));
    }
    if (level.format == BspFormat::Ibsp47 && !container.lumps[kAdvertisements].empty())
        level.extraLumps.push_back({std::string(kAdvertisementsName), std::string(container.lumps[kAdvertisements])});
    sortPages(level, facts.hasDeluxemaps, file, diagnostics);
    if (level.format == BspFormat::Rbsp) {
        std::transform(level.shaders.begin(), level.shaders.end(), level.shaders.begin(), fromRbsp);
        level.extraLumps.push_back({std::string(kRbspShadersName), std::string(container.lumps[kShaders])});
    }
    return level;
}

} // namespace q3kiln
