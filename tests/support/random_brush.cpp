#include "tests/support/random_brush.h"

namespace q3kiln::test {

DVec3 randomVector(std::mt19937& random) {
    return DVec3{random(), random(), random()} / 0x1p31 - 1.0;
}

RandomBrush::RandomBrush(std::mt19937& random, const DVec3& centre, double radius, bool detail) {
    std::vector<DVec3> normals{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const double skew = random() % 2 == 0 ? 0 : 0.2;
    for (DVec3& normal : normals)
        normal = glm::normalize(normal + randomVector(random) * skew);
    for (auto cuts = random() % 20; cuts > 0; --cuts)
        normals.push_back(glm::normalize(randomVector(random)));
    std::vector<std::array<DVec3, 3>> faces;
    for (const DVec3& normal : normals) {
        const DVec3 touch = centre + normal * radius;
        const DVec3 across = glm::cross(normal, glm::abs(normal.x) < 0.5 ? DVec3{64, 0, 0} : DVec3{0, 64, 0});
        faces.push_back({touch, touch + glm::cross(normal, across), touch + across});
        planes.push_back({normal, glm::dot(normal, touch)});
    }
    text = brush(faces, "test/grey", detail);
}

double RandomBrush::distanceTo(const DVec3& point) const {
    double distance = planes[0].distanceTo(point);
    for (const DPlane& plane : planes)
        distance = std::max(distance, plane.distanceTo(point));
    return distance;
}

} // namespace q3kiln::test
