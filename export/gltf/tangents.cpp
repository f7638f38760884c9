#include "export/gltf/tangents.h"

namespace q3kiln {

std::vector<Vec4> tangentsOf(const ScenePrimitive& primitive) {
    const auto& [positions, uvs] = std::tie(primitive.positions, primitive.textureUvs);
    std::vector<DVec3> alongU(positions.size(), DVec3(0));
    std::vector<DVec3> alongV(positions.size(), DVec3(0));
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
        const std::uint32_t* corners = &primitive.indices[first];
        const DVec3 edge1 = positions[corners[1]] - positions[corners[0]];
        const DVec3 edge2 = positions[corners[2]] - positions[corners[0]];
        const DVec2 step1 = uvs[corners[1]] - uvs[corners[0]];
        const DVec2 step2 = uvs[corners[2]] - uvs[corners[0]];
        // Solves edge = step.x dP/dU + step.y dP/dV. Not dividing by the determinant weights each triangle by its area.
        const double sign = step1.x * step2.y < step1.y * step2.x ? -1 : 1;
        for (int corner = 0; corner < 3; ++corner) {
            alongU[corners[corner]] += (edge1 * step2.y - edge2 * step1.y) * sign;
            alongV[corners[corner]] += (edge2 * step1.x - edge1 * step2.x) * sign;
        }
    }
    std::vector<Vec4> tangents(positions.size());
    for (std::size_t i = 0; i < tangents.size(); ++i) {
        const DVec3 normal = primitive.normals[i];
        DVec3 tangent = alongU[i] - normal * glm::dot(normal, alongU[i]);
        if (glm::length(tangent) < 1e-20)
            tangent = glm::cross(normal, std::abs(normal.x) < 0.5 ? DVec3(1, 0, 0) : DVec3(0, 1, 0));
        // V grows down the image.
        tangents[i] = Vec4(glm::normalize(tangent), glm::dot(glm::cross(normal, tangent), alongV[i]) > 0 ? -1 : 1);
    }
    return tangents;
}

} // namespace q3kiln
