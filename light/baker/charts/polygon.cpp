#include "light/baker/charts/polygon.h"

namespace q3kiln {

Polygon counterClockwise(const FlatTriangle& uv) {
    return doubleArea(uv) > 0 ? Polygon{uv[0], uv[1], uv[2]} : Polygon{uv[0], uv[2], uv[1]};
}

Polygon frontPart(const Polygon& polygon, const Line& line, float epsilon) {
    Polygon part;
    part.reserve(polygon.size() + 1);
    bool reachesFront = false;
    for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
        const Vec2& from = polygon[corner];
        const Vec2& to = polygon[corner + 1 == polygon.size() ? 0 : corner + 1];
        const float here = line.side(from);
        const float there = line.side(to);
        reachesFront |= here > epsilon;
        if (here >= -epsilon)
            part.push_back(from);
        if ((here > epsilon && there < -epsilon) || (here < -epsilon && there > epsilon))
            part.push_back(from + (to - from) * (here / (here - there)));
    }
    if (!reachesFront || part.size() < 3)
        part.clear();
    return part;
}

float area(const Polygon& polygon) {
    float twice = 0;
    for (std::size_t corner = 2; corner < polygon.size(); ++corner)
        twice += cross(polygon[corner - 1] - polygon[0], polygon[corner] - polygon[0]);
    return twice / 2;
}

Vec2 centre(const Polygon& polygon) {
    Vec2 sum{0};
    for (const Vec2& corner : polygon)
        sum += corner - polygon[0];
    return polygon[0] + sum / static_cast<float>(polygon.size());
}

} // namespace q3kiln
