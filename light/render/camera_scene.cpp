#include "light/render/camera_scene.h"

#include "bsp/level/level_queries.h"
#include "bsp/level/scenery.h"
#include "bsp/shading/deform.h"
#include "core/parallel.h"
#include "core/text.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr float kPatchError = 1;
/// How many see-through surfaces a ray may pass.
constexpr int kMaxDepth = 48;
/// A ray goes on from this much further than its last hit, in proportion to the distance.
constexpr float kStepPast = 1.00002F;
/// Scaling a face towards the eye leaves its outline alone, and puts it in front of others in its plane.
constexpr float kOverlayScale = 0.9998F;
constexpr float kDecalScale = 0.9995F;

/// A level that was never lit has no lightmaps, and vertices that are all white or all black.
bool isUnlit(const Level& level) {
    const auto blank = [](const Vertex& vertex) {
        return Rgb8(vertex.colour[0]) == Rgb8{0} || Rgb8(vertex.colour[0]) == Rgb8{255};
    };
    return level.lightmaps.empty() && level.grid.empty() &&
           std::all_of(level.surfaces.begin(), level.surfaces.end(), [&](const Surface& surface) {
               return std::all_of(surface.vertices.begin(), surface.vertices.end(), blank);
           });
}

void shiftBytes(Rgba8& stored, int shift) {
    stored = Rgba8(Rgb8(shiftLight(Vec3(stored), shift) + 0.5F), stored.a);
}

std::vector<shading::ResolvedShader> resolveShaders(const Level& level, const Assets& assets) {
    std::vector<shading::ResolvedShader> shaders;
    shaders.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        shaders.push_back(shading::resolveShader(assets.shader(shader.name), assets));
    return shaders;
}

bool isDrawn(const LevelShader& compiled, const Assets& assets) {
    return (compiled.surfaceFlags & surface_flags::kNoDraw) == 0 && assets.shader(compiled.name).isDrawn();
}

} // namespace

CameraScene::CameraScene(const Level& level, const Assets& assets, const RenderOptions& options, const Camera& camera)
    : level_(level), mode_(options.mode), lightShift_(options.overbright ? 1 : 2),
      identity_(options.overbright ? 0.5F : 1), fullBright_(mode_ == RenderMode::TexturesOnly || isUnlit(level)),
      time_(options.time), eye_(camera.position), axes_(axesOf(camera)), offsets_(surfaceOffsets(level)),
      scenery_(scenerySurfaces(level, assets)),
      hasScenery_(std::find(scenery_.begin(), scenery_.end(), true) != scenery_.end()),
      resolved_(resolveShaders(level, assets)), rays_(gatherFaces(assets)), fogs_(shading::fogVolumes(level, assets)) {
    loadShaders(assets);
    loadLight();
}

std::vector<Triangle> CameraScene::gatherFaces(const Assets& assets) {
    std::vector<Triangle> triangles;
    const std::vector<int> owners = modelEntities(level_);
    for (std::size_t m = 0; m < level_.models.size(); ++m) {
        if (m > 0 && (owners[m] < 0 || startsWithIgnoringCase(level_.entities[owners[m]].classname(), "trigger_")))
            continue;
        const Model& model = level_.models[m];
        for (int surface = model.firstSurface; surface < model.firstSurface + model.surfaceCount; ++surface)
            if (isDrawn(level_.shaders[level_.surfaces[surface].shader], assets))
                addFaces(surface, triangles);
    }
    return triangles;
}

void CameraScene::addFaces(int surface, std::vector<Triangle>& triangles) {
    using Cull = shading::ResolvedShader::Cull;
    const int shaderIndex = level_.surfaces[surface].shader;
    const shading::ResolvedShader& shader = resolved_[shaderIndex];
    if (shader.stages.empty() && !shader.sky && level_.surfaces[surface].fog < 0)
        return;
    if (shader.sky && voidSky_ < 0)
        voidSky_ = shaderIndex;
    Mesh mesh = drawnMesh(level_.surfaces[surface], kPatchError);
    shading::deform(mesh, shader.deforms, axes_, time_);
    const float scale = shader.polygonOffset ? kDecalScale : shader.isOpaque() ? 1 : kOverlayScale;
    const int first = static_cast<int>(vertices_.size());
    vertices_.insert(vertices_.end(), mesh.vertices.begin(), mesh.vertices.end());
    const auto place = [&](int vertex) { return (vertices_[vertex].position + (offsets_[surface] - eye_)) * scale; };
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
        const std::array corners{first + mesh.indices[i], first + mesh.indices[i + 1], first + mesh.indices[i + 2]};
        const Triangle t{place(corners[0]), place(corners[1]), place(corners[2])};
        const bool showsFront = glm::dot(glm::cross(t[1] - t[0], t[2] - t[0]), t[0]) < 0;
        if (shader.cull != (showsFront ? Cull::Front : Cull::Back)) {
            triangles.push_back(t);
            faces_.push_back({corners, surface});
        }
    }
}

/// Only the images that the eye may see are decoded.
void CameraScene::loadShaders(const Assets& assets) {
    std::vector<bool> used(resolved_.size());
    for (const Face& face : faces_)
        used[level_.surfaces[face.surface].shader] = true;
    std::vector<const shading::ResolvedShader*> needed;
    for (int i = 0; i < std::ssize(resolved_); ++i) {
        if (!used[i] && i != voidSky_)
            continue;
        needed.push_back(&resolved_[i]);
        // Asking for its size is what reports a missing image.
        if (resolved_[i].likeness.image.empty())
            assets.textureSize(assets.shader(level_.shaders[i].name));
    }
    const shading::TextureSet textures = shading::loadTextures(needed, assets, time_);
    for (const shading::ResolvedShader& shader : resolved_)
        shaders_.emplace_back(shader, textures, identity_, time_);
}

void CameraScene::loadLight() {
    lightmaps_ = level_.lightmaps;
    parallelFor(lightmaps_.size(), [&](std::size_t page) {
        for (Rgba8& luxel : lightmaps_[page].pixels)
            shiftBytes(luxel, lightShift_);
    });
    for (Vertex& vertex : vertices_)
        for (Rgba8& colour : vertex.colour)
            shiftBytes(colour, lightShift_);
}

shading::Fragment CameraScene::fragmentAt(const HitPacket& hits, int lane, const Vec3& direction,
                                          const RayDifferential& differential) const {
    const Face& face = faces_[hits.triangle[lane]];
    const Surface& surface = level_.surfaces[face.surface];
    const Vertex& a = vertices_[face.corners[0]];
    const Vertex& b = vertices_[face.corners[1]];
    const Vertex& c = vertices_[face.corners[2]];
    const auto mix = [&](const auto& atA, const auto& atB, const auto& atC) {
        return atA + (atB - atA) * hits.u[lane] + (atC - atA) * hits.v[lane];
    };

    // Turning the ray by `step` slides the hit along the triangle's plane (Igehy 1999, "Tracing Ray Differentials").
    const Vec3 edgeB = b.position - a.position;
    const Vec3 edgeC = c.position - a.position;
    const Vec3 perB = glm::cross(direction, edgeC);
    const Vec3 perC = glm::cross(edgeB, direction);
    const float reach = hits.t[lane] / glm::dot(edgeB, perB);
    const auto change = [&](const Vec3& step) { return Vec2(glm::dot(step, perB), glm::dot(step, perC)) * reach; };
    const auto cornerOf = [](const Vertex& vertex) {
        return shading::Corner{vertex.position, vertex.normal, vertex.st};
    };
    const Vec3& offset = offsets_[face.surface];
    shading::Fragment fragment{
        .corners = {cornerOf(a), cornerOf(b), cornerOf(c)},
        .weights = {{hits.u[lane], hits.v[lane]}, change(differential.across), change(differential.down)},
        .eye = eye_ - offset};
    if (surface.fog >= 0 && mode_ == RenderMode::Lit) {
        const shading::FogVolume& fog = fogs_[surface.fog];
        const auto at = [&](const Vertex& vertex) {
            return shading::fogCoordinates(fog, vertex.position + offset, eye_, axes_.forward);
        };
        fragment.fog = Vec4(fog.colour, shading::fogAmount(mix(at(a), at(b), at(c))));
    }

    fragment.vertex = mix(Vec4(a.colour[0]), Vec4(b.colour[0]), Vec4(c.colour[0])) * (1.F / 255);
    if (fullBright_) {
        fragment.vertex = Vec4(Vec3(identity_), fragment.vertex.a);
        fragment.lightmap = Vec3(identity_);
        return fragment;
    }
    if (surface.lightmap[0] >= 0 && surface.type != SurfaceType::Soup) {
        const Vec2 uv = mix(a.lightmapUv[0], b.lightmapUv[0], c.lightmapUv[0]);
        fragment.lightmap = Vec3(shading::sampleBilinear(lightmaps_[surface.lightmap[0]], uv, true));
    }
    return fragment;
}

/// The rays that meet a see-through surface go on together, and it is drawn over what they find.
Lanes<Vec3> CameraScene::shade(RayPacket& rays, LaneMask active, LaneMask pastSky, const RayDifferential& differential,
                               int depth) const {
    const HitPacket hits = rays_.nearest(rays, active);
    const auto surfaceAt = [&](int lane) -> const Surface& {
        return level_.surfaces[faces_[hits.triangle[lane]].surface];
    };
    Lanes<Vec3> colours{};
    Lanes<std::optional<shading::Fragment>> seeThrough;
    LaneMask onward = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
        if ((active & kLaneBits[lane]) == 0)
            continue;
        const Vec3 direction = rays.direction[lane];
        const bool missed = hits.triangle[lane] < 0;
        const int shader = missed ? voidSky_ : surfaceAt(lane).shader;
        const bool isSky = shader < 0 || resolved_[shader].sky;
        if (isSky && !missed && hasScenery_)
            pastSky |= kLaneBits[lane];
        const bool skipped =
            !missed && (pastSky & kLaneBits[lane]) != 0 && (isSky || !scenery_[faces_[hits.triangle[lane]].surface]);
        if ((isSky && !skipped) || (skipped && depth == kMaxDepth)) {
            const int sky = isSky ? shader : voidSky_;
            const Vec3 unit = glm::normalize(direction);
            colours[lane] = sky < 0 ? shading::backdrop(unit) * identity_ : shaders_[sky].sky(unit);
            continue;
        }
        if (!skipped) {
            const shading::Fragment fragment = fragmentAt(hits, lane, direction, differential);
            if (depth == kMaxDepth || shaders_[shader].covers(fragment)) {
                colours[lane] = mode_ == RenderMode::LightOnly ? fragment.lightmap.value_or(Vec3(fragment.vertex))
                                                               : shaders_[shader].shade(fragment, Vec3{0});
                continue;
            }
            if (mode_ != RenderMode::LightOnly)
                seeThrough[lane] = fragment;
        }
        onward |= kLaneBits[lane];
        rays.start[lane] = hits.t[lane] * kStepPast;
    }
    if (onward == 0)
        return colours;
    const Lanes<Vec3> behind = shade(rays, onward, pastSky, differential, depth + 1);
    for (int lane = 0; lane < kLanes; ++lane)
        if ((onward & kLaneBits[lane]) != 0)
            colours[lane] = seeThrough[lane] ? shaders_[surfaceAt(lane).shader].shade(*seeThrough[lane], behind[lane])
                                             : behind[lane];
    return colours;
}

Lanes<Vec3> CameraScene::coloursAlong(const LaneVectors& directions, int count,
                                      const RayDifferential& differential) const {
    RayPacket rays{.direction = directions};
    rays.end.fill(std::numeric_limits<float>::infinity());
    // Light alone has no texture to brighten, so it is shown over its whole range.
    const float gain = mode_ == RenderMode::LightOnly ? 1 : 1 / identity_;
    Lanes<Vec3> colours = shade(rays, (LaneMask{1} << count) - 1, 0, differential, 0);
    for (Vec3& colour : colours)
        colour = glm::clamp(colour * gain, 0.F, 1.F);
    return colours;
}

} // namespace q3kiln
