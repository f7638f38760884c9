#include "light/baker/sources/glow_pattern.h"

#include "core/image_sampling.h"
#include "light/baker/rays/sampling.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr int kSamplesInTriangle = 64;
/// Two halves are one part if their colours differ by no more than this share.
constexpr float kAlike = 0.1F;
constexpr float kBlack = 1.0F / 255;

float areaOf(const Winding& winding) {
    return static_cast<float>(windingArea(winding));
}

Vec3 meanOver(const Winding& winding, const TextureMapping& mapping, const FloatImage& image) {
    Vec3 sum{0};
    float weights = 1e-12F;
    for (std::size_t corner = 1; corner + 1 < winding.size(); ++corner) {
        const Triangle triangle{winding[0], winding[corner], winding[corner + 1]};
        const float weight = glm::length(areaVector(triangle));
        const std::array st{mapping.at(triangle[0]), mapping.at(triangle[1]), mapping.at(triangle[2])};
        for (int sample = 1; sample <= kSamplesInTriangle; ++sample) {
            const Vec2 unit = spreadPoint(sample);
            sum += wrappedTexel(image, glm::mix(st[0], glm::mix(st[1], st[2], unit.x), std::sqrt(unit.y))) * weight;
            weights += weight;
        }
    }
    return sum / weights;
}

void addParts(const Winding& winding, const TextureMapping& mapping, const FloatImage& image, double leastSide,
              std::vector<GlowPart>& parts) {
    const DBounds bounds = windingBounds(winding);
    if (largest(bounds.size()) <= leastSide)
        return parts.push_back({winding, meanOver(winding, mapping, image)});
    const int axis = dominantAxis(bounds.size());
    DPlane middle{DVec3{0}, bounds.centre()[axis]};
    middle.normal[axis] = 1;
    const std::size_t first = parts.size();
    const auto [front, back] = splitWinding(winding, middle, 0.01);
    for (const Winding* half : {&front, &back})
        if (!half->empty())
            addParts(*half, mapping, image, leastSide, parts);
    if (parts.size() != first + 2)
        return;
    const Vec3 a = parts[first].colour;
    const Vec3 b = parts[first + 1].colour;
    if (largest(glm::abs(a - b)) > kAlike * largest(glm::max(a, b)))
        return;
    parts[first] = {winding, glm::mix(b, a, areaOf(parts[first].winding) / std::max(areaOf(winding), 1e-12F))};
    parts.pop_back();
}

} // namespace

TextureMapping::TextureMapping(const BakeMesh& mesh, int triangle)
    : origin_(mesh.corner(triangle, 0).position), st_(mesh.corner(triangle, 0).st) {
    const Triangle corners = mesh.triangle(triangle);
    const Vec3 area = areaVector(corners);
    const Vec3 normal = area / std::max(glm::dot(area, area), 1e-12F);
    // The gradients of the second and third corners' weights.
    const Vec3 second = glm::cross(corners[2] - origin_, normal);
    const Vec3 third = glm::cross(normal, corners[1] - origin_);
    const Vec2 toSecond = mesh.corner(triangle, 1).st - st_;
    const Vec2 toThird = mesh.corner(triangle, 2).st - st_;
    alongS_ = second * toSecond.x + third * toThird.x;
    alongT_ = second * toSecond.y + third * toThird.y;
}

Vec2 TextureMapping::at(const Vec3& point) const {
    return st_ + Vec2(glm::dot(point - origin_, alongS_), glm::dot(point - origin_, alongT_));
}

bool TextureMapping::holdsFor(const BakeMesh& mesh, int triangle) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int which) {
        const BakeVertex& corner = mesh.corner(triangle, which);
        return glm::distance(at(corner.position), corner.st) < 0.01F;
    });
}

std::vector<GlowPart> glowParts(const Winding& winding, const TextureMapping& mapping, const FloatImage& image,
                                double leastSide) {
    std::vector<GlowPart> parts;
    addParts(winding, mapping, image, leastSide, parts);
    std::erase_if(parts, [](const GlowPart& part) { return largest(part.colour) < kBlack; });
    return parts;
}

} // namespace q3kiln
