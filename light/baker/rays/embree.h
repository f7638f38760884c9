#pragma once

// Embree 3 and 4 behind one set of calls.

#if Q3KILN_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace q3kiln::embree {

#if Q3KILN_EMBREE_VERSION >= 4

inline void intersect(RTCScene scene, RTCRayHit& ray) {
    rtcIntersect1(scene, &ray);
}
inline void occlude(RTCScene scene, RTCRay& ray) {
    rtcOccluded1(scene, &ray);
}
inline void intersect(RTCScene scene, const int* valid, RTCRayHit16& rays) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcIntersect16(valid, scene, &rays, &arguments);
}
inline void occlude(RTCScene scene, const int* valid, RTCRay16& rays) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcOccluded16(valid, scene, &rays, &arguments);
}

#else

inline RTCIntersectContext context(RTCIntersectContextFlags flags) {
    RTCIntersectContext result;
    rtcInitIntersectContext(&result);
    result.flags = flags;
    return result;
}
inline void intersect(RTCScene scene, RTCRayHit& ray) {
    auto single = context(RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT);
    rtcIntersect1(scene, &single, &ray);
}
inline void occlude(RTCScene scene, RTCRay& ray) {
    auto single = context(RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT);
    rtcOccluded1(scene, &single, &ray);
}
inline void intersect(RTCScene scene, const int* valid, RTCRayHit16& rays) {
    auto packet = context(RTC_INTERSECT_CONTEXT_FLAG_COHERENT);
    rtcIntersect16(valid, scene, &packet, &rays);
}
inline void occlude(RTCScene scene, const int* valid, RTCRay16& rays) {
    auto packet = context(RTC_INTERSECT_CONTEXT_FLAG_COHERENT);
    rtcOccluded16(valid, scene, &packet, &rays);
}

#endif

} // namespace q3kiln::embree
