#include "export/godot/meshes.h"

#include "bsp/file/bytes.h"
#include "export/gltf/tangents.h"
#include "export/godot/binary_resource.h"

#include <fmt/core.h>
#include <glm/gtc/type_precision.hpp>
#include <glm/packing.hpp>

#include <map>
#include <tuple>

namespace q3kiln::godot {
namespace {

constexpr std::size_t kMostSurfaces = 256;
constexpr double kBlockUnits = 1024;

/// The vertices that these corners use, and no others.
ScenePrimitive subsetOf(const ScenePrimitive& whole, const std::vector<std::uint32_t>& corners) {
    ScenePrimitive part{.material = whole.material};
    std::map<std::uint32_t, std::uint32_t> numbers;
    for (const std::uint32_t corner : corners) {
        const auto [entry, isNew] = numbers.try_emplace(corner, numbers.size());
        part.indices.push_back(entry->second);
        if (!isNew)
            continue;
        const auto copy = [&](const auto& from, auto& to) {
            if (!from.empty())
                to.push_back(from[corner]);
        };
        copy(whole.positions, part.positions);
        copy(whole.normals, part.normals);
        copy(whole.textureUvs, part.textureUvs);
        copy(whole.lightmapUvs, part.lightmapUvs);
        for (std::size_t i = 0; i < kStageAttributes; ++i)
            copy(whole.forStages[i], part.forStages[i]);
    }
    return part;
}

/// From 0 to 1.
Vec2 octahedral(const Vec3& direction) {
    const Vec3 onOctahedron = direction / glm::dot(glm::abs(direction), Vec3(1));
    const Vec2 signs(onOctahedron.x >= 0 ? 1 : -1, onOctahedron.y >= 0 ? 1 : -1);
    const Vec2 folded = (1.F - glm::abs(Vec2(onOctahedron.y, onOctahedron.x))) * signs;
    return (onOctahedron.z >= 0 ? Vec2(onOctahedron) : folded) / 2.F + 0.5F;
}

/// Godot keeps the sign in the half of the range that the second number lies in.
Vec2 octahedral(const Vec4& tangent) {
    const Vec2 plain = octahedral(Vec3(tangent));
    const float upper = std::max(plain.y, 1.F / 32767) / 2 + 0.5F;
    return {plain.x, tangent.w >= 0 ? upper : 1 - upper};
}

/// Mesh.ArrayFormat.
namespace format {
constexpr std::int64_t kPositionsAndIndices = 1 | 1 << 12;
constexpr std::int64_t kNormalsAndTangents = 2 | 4;
constexpr std::int64_t kUv = 1 << 4;
constexpr std::int64_t kUv2 = 1 << 5;
constexpr std::int64_t kVersion2 = std::int64_t{1} << 35;

/// CUSTOMn, as four floats.
constexpr std::int64_t custom(std::size_t number) {
    return std::int64_t{1} << (6 + number) | std::int64_t{7} << (13 + 3 * number);
}
} // namespace format

std::string vertexData(const ScenePrimitive& part) {
    bsp_file::Writer out;
    for (const Vec3& position : part.positions)
        out(position);
    const std::vector<Vec4> tangents = part.normals.empty() ? std::vector<Vec4>{} : tangentsOf(part);
    for (std::size_t i = 0; i < tangents.size(); ++i)
        out(glm::packUnorm2x16(octahedral(part.normals[i])), glm::packUnorm2x16(octahedral(tangents[i])));
    return out.bytes;
}

std::string attributeData(const ScenePrimitive& part, const Vec2& uvScale, int tile) {
    bsp_file::Writer out;
    for (std::size_t i = 0; i < part.textureUvs.size(); ++i) {
        out(part.textureUvs[i]);
        if (!part.lightmapUvs.empty())
            out(glm::fract(part.lightmapUvs[i]) * uvScale + Vec2(tile, 0));
        for (const std::vector<Vec4>& values : part.forStages)
            if (!values.empty())
                out(values[i]);
    }
    return out.bytes;
}

/// Godot's triangles run clockwise.
std::string indexData(const ScenePrimitive& part) {
    bsp_file::Writer out;
    for (std::size_t first = 0; first < part.indices.size(); first += 3) {
        const glm::uvec3 corners(part.indices[first], part.indices[first + 2], part.indices[first + 1]);
        if (part.positions.size() <= 1 << 16)
            out(glm::u16vec3(corners));
        else
            out(corners);
    }
    return out.bytes;
}

Variant surfaceOf(const ScenePrimitive& part, const Vec2& uvScale, int tile) {
    constexpr int kTriangles = 3;
    std::int64_t bits = format::kVersion2 | format::kPositionsAndIndices;
    bits |= part.normals.empty() ? 0 : format::kNormalsAndTangents | format::kUv;
    bits |= part.lightmapUvs.empty() ? 0 : format::kUv2;
    for (std::size_t i = 0; i < kStageAttributes; ++i)
        bits |= part.forStages[i].empty() ? 0 : format::custom(i);
    Bounds bounds;
    for (const Vec3& position : part.positions)
        bounds.add(position);
    return dictionary({{"format", integer(bits)},
                       {"primitive", integer(kTriangles)},
                       {"aabb", box(bounds.grown(1e-3F))},
                       {"vertex_count", integer(std::ssize(part.positions))},
                       {"vertex_data", packedBytes(vertexData(part))},
                       {"attribute_data", packedBytes(attributeData(part, uvScale, tile))},
                       {"index_count", integer(std::ssize(part.indices))},
                       {"index_data", packedBytes(indexData(part))}});
}

} // namespace

std::vector<MeshPart> partsOf(const SceneMesh& mesh, const Scene& scene, bool inBlocks) {
    using Place = std::tuple<int, double, double, double>;
    std::map<Place, std::vector<ScenePrimitive>> byPlace;
    for (const ScenePrimitive& whole : mesh.primitives) {
        std::map<Place, std::vector<std::uint32_t>> corners;
        for (auto first = whole.indices.begin(); first != whole.indices.end(); first += 3) {
            const DVec3 middle =
                (whole.positions[first[0]] + whole.positions[first[1]] + whole.positions[first[2]]) / 3.F;
            const DVec3 block = inBlocks && !whole.scenery
                                    ? glm::floor(middle / (kBlockUnits * scene.options.metresPerUnit) + 0.5)
                                    : DVec3(0);
            const SceneMaterial& material = scene.materials[whole.material];
            const int tile = material.light == SceneMaterial::Light::Lightmap ? material.tile : -1;
            std::vector<std::uint32_t>& list = corners[{tile, block.x, block.y, block.z}];
            list.insert(list.end(), first, first + 3);
        }
        for (const auto& [place, list] : corners)
            byPlace[place].push_back(subsetOf(whole, list));
    }
    std::vector<MeshPart> parts;
    for (auto& [place, primitives] : byPlace) {
        const auto& [tile, x, y, z] = place;
        const std::string suffix =
            (inBlocks ? fmt::format("_{}_{}_{}", x, y, z) : "") + (tile < 0    ? "_nolightmap"
                                                                   : tile == 0 ? ""
                                                                               : fmt::format("_tile{}", tile + 1));
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            if (i % kMostSurfaces == 0)
                parts.push_back({tile, suffix});
            parts.back().primitives.push_back(std::move(primitives[i]));
        }
    }
    return parts;
}

std::string encodeMesh(const std::vector<ScenePrimitive>& primitives, const Vec2& uvScale, int tile) {
    std::vector<Variant> surfaces;
    surfaces.reserve(primitives.size());
    for (const ScenePrimitive& primitive : primitives)
        surfaces.push_back(surfaceOf(primitive, uvScale, tile));
    return encodeResource("ArrayMesh", {{"_surfaces", array(surfaces)}});
}

} // namespace q3kiln::godot
