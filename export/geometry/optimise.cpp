#include "export/geometry/optimise.h"

#include "core/parallel.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace q3kiln {
namespace {

template <class Visit>
void forAttributes(ScenePrimitive& part, const Visit& visit) {
    const auto ifPresent = [&](auto&... attributes) { ((attributes.empty() ? void() : visit(attributes)), ...); };
    ifPresent(part.positions, part.normals, part.textureUvs, part.lightmapUvs, part.colours);
    std::ranges::for_each(part.forStages, ifPresent);
}

void renumber(ScenePrimitive& part, const std::vector<unsigned>& numbers, std::size_t count) {
    meshopt_remapIndexBuffer(part.indices.data(), part.indices.data(), part.indices.size(), numbers.data());
    forAttributes(part, [&](auto& values) {
        meshopt_remapVertexBuffer(values.data(), values.data(), values.size(), sizeof values[0], numbers.data());
        values.resize(count);
    });
}

void optimise(ScenePrimitive& part) {
    std::vector<meshopt_Stream> streams;
    forAttributes(part, [&](auto& values) { streams.push_back({values.data(), sizeof values[0], sizeof values[0]}); });
    std::vector<unsigned> numbers(part.positions.size());
    std::uint32_t* indices = part.indices.data();
    const std::size_t corners = part.indices.size();
    const std::size_t count = meshopt_generateVertexRemapMulti(numbers.data(), indices, corners, numbers.size(),
                                                               streams.data(), streams.size());
    renumber(part, numbers, count);
    meshopt_optimizeVertexCache(indices, indices, corners, count);
    renumber(part, numbers, meshopt_optimizeVertexFetchRemap(numbers.data(), indices, corners, count));
}

} // namespace

void optimiseMeshes(std::vector<SceneMesh>& meshes, ExportMemory* memory) {
    std::vector<ScenePrimitive*> parts;
    for (SceneMesh& mesh : meshes)
        for (ScenePrimitive& part : mesh.primitives)
            parts.push_back(&part);
    if (memory == nullptr)
        return parallelFor(parts.size(), [&](std::size_t i) { optimise(*parts[i]); });
    memory->primitives.resize(parts.size());
    parallelFor(parts.size(), [&](std::size_t i) {
        auto& [built, optimised] = memory->primitives[i];
        if (*parts[i] != built) {
            ScenePrimitive fresh = *parts[i];
            optimise(fresh);
            optimised = std::move(fresh);
            built = std::move(*parts[i]);
        }
        *parts[i] = optimised;
    });
}

} // namespace q3kiln
