#include "bsp/shading/deform.h"

#include <algorithm>
#include <cmath>

namespace q3kiln::shading {
namespace {

using Kind = Deform::Kind;
constexpr std::size_t kQuad = 4;

void describeQuad(std::span<Vertex> quad, bool axial, std::span<SpriteCorner> corners) {
    const Vec3 middle = (quad[0].position + quad[1].position + quad[2].position + quad[3].position) / 4.F;
    const Vec3 across = quad[0].position - middle;
    const Vec3 normal =
        unitOr(glm::cross(quad[1].position - quad[0].position, quad[2].position - quad[0].position), quad[0].normal);
    std::array<std::size_t, kQuad> ring{0, 1, 2, 3};
    std::ranges::sort(ring, {}, [&](std::size_t i) {
        const Vec3 arm = quad[i].position - middle;
        return std::atan2(glm::dot(arm, glm::cross(normal, across)), glm::dot(arm, across));
    });
    const auto at = [&](std::size_t place) { return quad[ring[place % kQuad]].position; };
    const bool firstEdgeIsShort = glm::distance(at(0), at(1)) <= glm::distance(at(1), at(2));
    for (std::size_t place = 0; place < kQuad; ++place) {
        const Vec3 partner = at(firstEdgeIsShort ? place ^ 1U : kQuad - 1 - place);
        corners[ring[place]] = {axial ? (partner - at(place)) / 2.F : middle - at(place), static_cast<int>(place)};
    }
    // The ring may have been taken from behind.
    const Vec3 front = glm::dot(normal, quad[0].normal) < 0 ? -normal : normal;
    for (Vertex& vertex : quad)
        vertex.normal = front;
}

void turn(Vertex& vertex, const SpriteCorner& corner, Kind kind, const CameraAxes& camera) {
    const float reach = glm::length(corner.toPivot);
    if (reach == 0)
        return;
    vertex.position += corner.toPivot;
    if (kind == Kind::AxialSprite) {
        const Vec3 axis = glm::cross(vertex.normal, corner.toPivot);
        vertex.position += unitOr(glm::cross(axis, camera.forward), Vec3{0}) * reach;
        return;
    }
    vertex.st = {corner.number == 1 || corner.number == 2 ? 1 : 0, corner.number < 2 ? 1 : 0};
    const Vec2 side = (2.F * vertex.st - 1.F) * reach / std::numbers::sqrt2_v<float>;
    vertex.position += camera.right * side.x - camera.up * side.y;
    vertex.normal = -camera.forward;
}

void move(Vertex& vertex, const Deform& deform, float time) {
    const float sum = vertex.position.x + vertex.position.y + vertex.position.z;
    const auto valueWith = [&](float phase) {
        Wave wave = deform.wave;
        wave.phase += phase;
        return valueAt(wave, time);
    };
    if (deform.kind == Kind::Move)
        vertex.position += deform.direction * valueWith(0);
    else if (deform.kind == Kind::Normal)
        vertex.normal =
            unitOr(vertex.normal + Vec3(valueWith(sum), valueWith(sum + 100), valueWith(sum + 200)), vertex.normal);
    else
        vertex.position += vertex.normal * valueWith(deform.spread * (deform.kind == Kind::Wave ? sum : vertex.st.s));
}

bool isSprite(const Deform& deform) {
    return deform.kind == Kind::Sprite || deform.kind == Kind::AxialSprite;
}

} // namespace

bool hasSprites(std::span<const Deform> deforms) {
    return std::ranges::any_of(deforms, isSprite);
}

std::vector<SpriteCorner> spriteCorners(Mesh& mesh, std::span<const Deform> deforms) {
    const auto sprite = std::ranges::find_if(deforms, isSprite);
    if (sprite == deforms.end())
        return {};
    std::vector<SpriteCorner> corners(mesh.vertices.size());
    if (mesh.vertices.size() % kQuad == 0 && mesh.indices.size() == mesh.vertices.size() / kQuad * 6)
        for (std::size_t first = 0; first < corners.size(); first += kQuad)
            describeQuad({&mesh.vertices[first], kQuad}, sprite->kind == Kind::AxialSprite, {&corners[first], kQuad});
    return corners;
}

void deform(Mesh& mesh, std::span<const Deform> deforms, const CameraAxes& camera, Moment time) {
    const std::vector<SpriteCorner> corners = spriteCorners(mesh, deforms);
    for (const Deform& step : deforms) {
        for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
            if (isSprite(step))
                turn(mesh.vertices[i], corners[i], step.kind, camera);
            else if (time)
                move(mesh.vertices[i], step, *time);
        }
    }
}

} // namespace q3kiln::shading
