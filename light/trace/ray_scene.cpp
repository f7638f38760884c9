#include "light/trace/ray_scene.h"

#include "light/trace/embree.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <cstring>
#include <numeric>

namespace q3kiln {
namespace {

RTCRay toEmbree(const Ray& ray) {
    return {ray.origin.x,
            ray.origin.y,
            ray.origin.z,
            ray.start,
            ray.direction.x,
            ray.direction.y,
            ray.direction.z,
            0,
            ray.end,
            ~0U,
            0,
            0};
}

void copy(const Lanes<float>& from, float* to) {
    std::memcpy(to, from.data(), sizeof from);
}

void toEmbree(const RayPacket& rays, RTCRay16& out) {
    copy(rays.origin.x, out.org_x);
    copy(rays.origin.y, out.org_y);
    copy(rays.origin.z, out.org_z);
    copy(rays.direction.x, out.dir_x);
    copy(rays.direction.y, out.dir_y);
    copy(rays.direction.z, out.dir_z);
    copy(rays.start, out.tnear);
    copy(rays.end, out.tfar);
    std::memset(out.time, 0, sizeof out.time);
    std::memset(out.mask, 0xff, sizeof out.mask);
    std::memset(out.flags, 0, sizeof out.flags);
}

struct alignas(64) ValidLanes {
    explicit ValidLanes(LaneMask active) {
        for (int lane = 0; lane < kLanes; ++lane)
            flags[lane] = (active & kLaneBits[lane]) != 0 ? -1 : 0;
    }
    Lanes<int> flags;
};

} // namespace

struct RayScene::Handles {
    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{nullptr, rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{nullptr, rtcReleaseScene};

    void check() const {
        if (const RTCError error = rtcGetDeviceError(device.get()); error != RTC_ERROR_NONE)
            throw Error(error == RTC_ERROR_OUT_OF_MEMORY
                            ? "there is not enough memory to trace rays in this level"
                            : fmt::format("Embree failed with error {}", static_cast<int>(error)));
    }
};

RayScene::RayScene(std::span<const Triangle> triangles) : handles_(std::make_unique<Handles>()) {
    // Left to itself, Embree avoids 16-wide instructions, which would halve each packet.
    handles_->device.reset(rtcNewDevice("frequency_level=simd512"));
    handles_->check();
    RTCDevice device = handles_->device.get();
    handles_->scene.reset(rtcNewScene(device));
    RTCScene scene = handles_->scene.get();
    // Robust: no ray slips between two triangles. Medium: the best build that is the same on any number of threads.
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_MEDIUM);
    if (!triangles.empty()) {
        RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        void* corners = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3),
                                                3 * triangles.size());
        auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                                       3 * sizeof(unsigned), triangles.size()));
        handles_->check();
        std::memcpy(corners, triangles.data(), triangles.size_bytes());
        std::iota(indices, indices + 3 * triangles.size(), 0U);
        rtcCommitGeometry(mesh);
        rtcAttachGeometry(scene, mesh);
        rtcReleaseGeometry(mesh);
    }
    rtcCommitScene(scene);
    handles_->check();
}

RayScene::RayScene(RayScene&&) noexcept = default;
RayScene& RayScene::operator=(RayScene&&) noexcept = default;
RayScene::~RayScene() = default;

std::optional<Hit> RayScene::nearest(const Ray& ray) const {
    RTCRayHit query{toEmbree(ray), {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    embree::intersect(handles_->scene.get(), query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return std::nullopt;
    return Hit{static_cast<int>(query.hit.primID), query.ray.tfar, query.hit.u, query.hit.v};
}

bool RayScene::blocked(const Ray& ray) const {
    RTCRay query = toEmbree(ray);
    embree::occlude(handles_->scene.get(), query);
    return query.tfar < 0;
}

HitPacket RayScene::nearest(const RayPacket& rays, LaneMask active) const {
    RTCRayHit16 query;
    toEmbree(rays, query.ray);
    std::memset(query.hit.geomID, 0xff, sizeof query.hit.geomID);
    std::memset(query.hit.primID, 0xff, sizeof query.hit.primID);
    std::memset(query.hit.u, 0, sizeof query.hit.u);
    std::memset(query.hit.v, 0, sizeof query.hit.v);
    embree::intersect(handles_->scene.get(), ValidLanes(active).flags.data(), query);
    HitPacket hits;
    std::memcpy(hits.triangle.data(), query.hit.primID, sizeof hits.triangle);
    std::memcpy(hits.t.data(), query.ray.tfar, sizeof hits.t);
    std::memcpy(hits.u.data(), query.hit.u, sizeof hits.u);
    std::memcpy(hits.v.data(), query.hit.v, sizeof hits.v);
    return hits;
}

LaneMask RayScene::blocked(const RayPacket& rays, LaneMask active) const {
    RTCRay16 query;
    toEmbree(rays, query);
    embree::occlude(handles_->scene.get(), ValidLanes(active).flags.data(), query);
    LaneMask stopped = 0;
    for (int lane = 0; lane < kLanes; ++lane)
        stopped |= kLaneBits[lane] & (query.tfar[lane] < 0 ? ~0U : 0U);
    return stopped & active;
}

} // namespace q3kiln
