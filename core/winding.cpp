#include "q3kiln/core/winding.h"

namespace q3kiln {
namespace {

struct Sides {
    bool front = false;
    bool back = false;
};

Sides sidesOf(const Winding& winding, const DPlane& plane, double epsilon) {
    Sides sides;
    for (const DVec3& point : winding) {
        const double distance = plane.distanceTo(point);
        sides.front |= distance > epsilon;
        sides.back |= distance < -epsilon;
    }
    return sides;
}

/// Always measured from the front, so two windings that share an edge get the same bits. Exact on an axial plane.
DVec3 crossing(const DVec3& front, double frontDistance, const DVec3& back, double backDistance, const DPlane& plane) {
    DVec3 point = front + (back - front) * (frontDistance / (frontDistance - backDistance));
    for (int axis = 0; axis < 3; ++axis)
        if (plane.normal[(axis + 1) % 3] == 0 && plane.normal[(axis + 2) % 3] == 0)
            point[axis] = plane.dist * plane.normal[axis];
    return point;
}

/// Cuts a winding that has points on both sides. `front` may be null.
void cut(const Winding& winding, const DPlane& plane, double epsilon, Winding* front, Winding& back) {
    back.reserve(winding.size() + 1);
    if (front != nullptr)
        front->reserve(winding.size() + 1);
    const auto add = [&](const DVec3& point, double distance) {
        if (front != nullptr && distance >= -epsilon)
            front->push_back(point);
        if (distance <= epsilon)
            back.push_back(point);
    };
    double here = plane.distanceTo(winding.front());
    for (std::size_t i = 0; i < winding.size(); ++i) {
        const DVec3& point = winding[i];
        const DVec3& next = winding[i + 1 < winding.size() ? i + 1 : 0];
        const double there = plane.distanceTo(next);
        add(point, here);
        if (here > epsilon && there < -epsilon)
            add(crossing(point, here, next, there, plane), 0);
        else if (here < -epsilon && there > epsilon)
            add(crossing(next, there, point, here, plane), 0);
        here = there;
    }
}

} // namespace

Winding windingOnPlane(const DPlane& plane, double reach) {
    const DVec3 across = dominantAxis(plane.normal) == 2 ? DVec3{1, 0, 0} : DVec3{0, 0, 1};
    const DVec3 up = glm::normalize(across - plane.normal * glm::dot(across, plane.normal)) * reach;
    const DVec3 right = glm::cross(up, plane.normal);
    const DVec3 centre = plane.normal * plane.dist;
    return {centre - right - up, centre + right - up, centre + right + up, centre - right + up};
}

SplitWinding splitWinding(const Winding& winding, const DPlane& plane, double epsilon) {
    const Sides sides = sidesOf(winding, plane, epsilon);
    SplitWinding parts;
    if (sides.front && sides.back)
        cut(winding, plane, epsilon, &parts.front, parts.back);
    else if (sides.front)
        parts.front = winding;
    else if (sides.back)
        parts.back = winding;
    return parts;
}

Winding clipWinding(Winding winding, const DPlane& plane, double epsilon) {
    const Sides sides = sidesOf(winding, plane, epsilon);
    if (!sides.front)
        return winding;
    Winding back;
    if (sides.back)
        cut(winding, plane, epsilon, nullptr, back);
    return back;
}

DVec3 windingAreaVector(const Winding& winding) {
    DVec3 twice{0};
    for (std::size_t i = 2; i < winding.size(); ++i)
        twice += glm::cross(winding[i - 1] - winding[0], winding[i] - winding[0]);
    return twice * 0.5;
}

double windingArea(const Winding& winding) {
    return glm::length(windingAreaVector(winding));
}

DVec3 windingCentre(const Winding& winding) {
    DVec3 sum{0};
    for (const DVec3& point : winding)
        sum += point;
    return winding.empty() ? sum : sum / static_cast<double>(winding.size());
}

DBounds windingBounds(const Winding& winding) {
    DBounds bounds;
    for (const DVec3& point : winding)
        bounds.add(point);
    return bounds;
}

} // namespace q3kiln
