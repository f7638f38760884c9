#pragma once

#include "q3kiln/bsp/level.h"

#include <vector>

namespace q3kiln {

/// Triangles, counter-clockwise seen from the front.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<int> indices;
};

/// The point of a patch at `at`, which runs from 0 to (patchSize - 1) / 2: one unit for each 3 x 3 block.
/// The normal is that of the curved surface, also where a row or column is pinched to a point.
Vertex patchPoint(const Surface& patch, const Vec2& at);

/// Where to cut a patch, in the units of patchPoint, along its columns (x) and its rows (y).
struct PatchCuts {
    std::vector<float> x;
    std::vector<float> y;
};

/// Halves each block until its chords stray no more than `maxError` units from the curve, so patches that share an
/// edge curve mostly cut it alike.
PatchCuts patchCuts(const Surface& patch, float maxError);

/// Vertex y * cuts.x.size() + x is patchPoint(cuts.x[x], cuts.y[y]). Triangles with no area are left out.
Mesh tessellatePatch(const Surface& patch, const PatchCuts& cuts);

/// The triangles of any surface. A flare has none.
Mesh surfaceMesh(const Surface& surface, float maxPatchError);

/// The same, but a patch's block that bends at all is cut at least once. With an error of 1, these are the vertices
/// that the engine has, and so a reflection or a wave falls as it does there.
Mesh drawnMesh(const Surface& surface, float maxPatchError);

/// a + t (b - a), in every field.
Vertex mixVertices(const Vertex& a, const Vertex& b, float t);

} // namespace q3kiln
