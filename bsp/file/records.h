#pragma once

#include "bsp/file/bytes.h"
#include "bsp/file/container.h"

namespace q3kiln::bsp_file {

constexpr std::size_t kNameBytes = 64;
/// The lightmap index of a vertex-lit surface.
constexpr int kVertexLit = -3;
/// Means the same as kNoStyle.
constexpr std::uint8_t kUnusedStyle = 254;

/// Part of another lump.
struct Range {
    int first = 0;
    int count = 0;
};

struct LeafRecord {
    int cluster = -1;
    int area = -1;
    BasicBounds<int> bounds;
    Range surfaces;
    Range brushes;
};

struct BrushRecord {
    Range sides;
    int shader = 0;
};

struct SurfaceRecord {
    int shader = 0;
    int fog = -1;
    int type = 0;
    Range vertices;
    Range meshverts;
    LightStyles lightmapStyles = kSteadyLightOnly;
    LightStyles vertexStyles = kSteadyLightOnly;
    std::array<int, kStyleSlots> lightmap{kVertexLit, kVertexLit, kVertexLit, kVertexLit};
    Vec3 origin{0};
    std::array<Vec3, 3> vectors{};
    IVec2 patchSize{0};
};

static_assert(sizeof(Vec3) == 12 && sizeof(Bounds) == 24 && sizeof(Rgb8) == 3, "GLM must not pad its vectors");

// The layout of each kind of record.

void layout(auto& io, const Dialect& /*dialect*/, Is<int> auto& index) {
    io(index);
}

void layout(auto& io, const Dialect& /*dialect*/, Is<std::uint16_t> auto& index) {
    io(index);
}

void layout(auto& io, const Dialect& /*dialect*/, Is<LevelShader> auto& shader) {
    io.name(shader.name, kNameBytes);
    io(shader.surfaceFlags, shader.contents);
}

void layout(auto& io, const Dialect& /*dialect*/, Is<Plane> auto& plane) {
    io(plane.normal, plane.dist);
}

void layout(auto& io, const Dialect& /*dialect*/, Is<Node> auto& node) {
    io(node.plane, node.children, node.bounds);
}

void layout(auto& io, const Dialect& /*dialect*/, Is<LeafRecord> auto& leaf) {
    io(leaf.cluster, leaf.area, leaf.bounds, leaf.surfaces, leaf.brushes);
}

void layout(auto& io, const Dialect& /*dialect*/, Is<Model> auto& model) {
    io(model.bounds, model.firstSurface, model.surfaceCount, model.firstBrush, model.brushCount);
}

void layout(auto& io, const Dialect& /*dialect*/, Is<BrushRecord> auto& brush) {
    io(brush.sides, brush.shader);
}

void layout(auto& io, const Dialect& dialect, Is<BrushSide> auto& side) {
    io(side.plane, side.shader);
    if (int surface = -1; dialect.holdsStyles())
        io(surface);
}

void layout(auto& io, const Dialect& /*dialect*/, Is<Fog> auto& fog) {
    io.name(fog.shader, kNameBytes);
    io(fog.brush, fog.visibleSide);
}

/// All four style slots of a field, or only the first.
void styleSlots(auto& io, const Dialect& dialect, auto& field) {
    if (dialect.holdsStyles())
        io(field);
    else
        io(field[0]);
}

void layout(auto& io, const Dialect& dialect, Is<Vertex> auto& vertex) {
    io(vertex.position, vertex.st);
    styleSlots(io, dialect, vertex.lightmapUv);
    io(vertex.normal);
    styleSlots(io, dialect, vertex.colour);
}

void layout(auto& io, const Dialect& dialect, Is<SurfaceRecord> auto& surface) {
    io(surface.shader, surface.fog, surface.type, surface.vertices, surface.meshverts);
    if (dialect.holdsStyles())
        io(surface.lightmapStyles, surface.vertexStyles);
    styleSlots(io, dialect, surface.lightmap);
    io.unused(sizeof(int) * (2 * dialect.styleSlots + 2)); // where its lightmaps lie in their pages, and their size
    io(surface.origin, surface.vectors, surface.patchSize);
}

void layout(auto& io, const Dialect& dialect, Is<GridPoint> auto& point) {
    styleSlots(io, dialect, point.ambient);
    styleSlots(io, dialect, point.directed);
    if (dialect.holdsStyles())
        io(point.styles);
    io(point.polar, point.azimuth);
}

template <class Record>
std::string encodeRecord(const Dialect& dialect, const Record& record) {
    Writer out;
    layout(out, dialect, record);
    // A copy, since GCC 12 wrongly finds a moved string of this known length out of bounds.
    return out.bytes;
}

} // namespace q3kiln::bsp_file
