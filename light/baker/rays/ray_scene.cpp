#include "light/baker/rays/ray_scene.h"

#include "light/baker/rays/embree.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace q3kiln {
namespace {

RTCRay toEmbree(const RayPacket& rays, int lane) {
    const Vec3 origin = rays.origin[lane];
    const Vec3 direction = rays.direction[lane];
    return {origin.x, origin.y, origin.z, rays.start[lane], direction.x, direction.y, direction.z, 0, rays.end[lane],
            ~0U,      0,        0};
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

HitPacket nearestOneByOne(RTCScene scene, const RayPacket& rays, LaneMask active) {
    HitPacket hits{.t = rays.end};
    hits.triangle.fill(-1);
    forLanes(active, [&](int lane) {
        RTCRayHit query{toEmbree(rays, lane), {}};
        query.hit.geomID = query.hit.primID = RTC_INVALID_GEOMETRY_ID;
        embree::intersect(scene, query);
        hits.triangle[lane] = static_cast<int>(query.hit.primID);
        hits.t[lane] = query.ray.tfar;
        hits.u[lane] = query.hit.u;
        hits.v[lane] = query.hit.v;
    });
    return hits;
}

LaneMask blockedOneByOne(RTCScene scene, const RayPacket& rays, LaneMask active) {
    LaneMask stopped = 0;
    forLanes(active, [&](int lane) {
        RTCRay query = toEmbree(rays, lane);
        embree::occlude(scene, query);
        stopped |= query.tfar < 0 ? kLaneBits[lane] : 0;
    });
    return stopped;
}

/// At most kLanes of them.
RayPacket packetOf(std::span<const Ray> rays) {
    RayPacket packet{.coherent = false};
    for (int lane = 0; lane < std::ssize(rays); ++lane) {
        packet.origin.set(lane, rays[lane].origin);
        packet.direction.set(lane, rays[lane].direction);
        packet.start[lane] = rays[lane].start;
        packet.end[lane] = rays[lane].end;
    }
    return packet;
}

std::optional<Hit> hitOf(const HitPacket& hits, std::size_t lane) {
    if (hits.triangle[lane] < 0)
        return std::nullopt;
    return Hit{hits.triangle[lane], hits.t[lane], hits.u[lane], hits.v[lane]};
}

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

HitPacket RayScene::nearest(const RayPacket& rays, LaneMask active) const {
    if (!rays.coherent)
        return nearestOneByOne(handles_->scene.get(), rays, active);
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
    if (!rays.coherent)
        return blockedOneByOne(handles_->scene.get(), rays, active);
    RTCRay16 query;
    toEmbree(rays, query);
    embree::occlude(handles_->scene.get(), ValidLanes(active).flags.data(), query);
    LaneMask stopped = 0;
    for (int lane = 0; lane < kLanes; ++lane)
        stopped |= kLaneBits[lane] & (query.tfar[lane] < 0 ? ~0U : 0U);
    return stopped & active;
}

std::vector<std::optional<Hit>> nearestHits(const RayScene& scene, std::span<const Ray> rays) {
    std::vector<std::optional<Hit>> found;
    found.reserve(rays.size());
    for (std::size_t first = 0; first < rays.size(); first += kLanes) {
        const std::size_t count = std::min<std::size_t>(kLanes, rays.size() - first);
        const HitPacket hits = scene.nearest(packetOf(rays.subspan(first, count)), (1U << count) - 1);
        for (std::size_t lane = 0; lane < count; ++lane)
            found.push_back(hitOf(hits, lane));
    }
    return found;
}

std::optional<Hit> nearestHit(const RayScene& scene, const Ray& ray) {
    return hitOf(scene.nearest(packetOf({&ray, 1}), 1), 0);
}

bool anyBlocked(const RayScene& scene, std::initializer_list<Ray> rays) {
    return scene.blocked(packetOf(rays), (1U << rays.size()) - 1) != 0;
}

} // namespace q3kiln
