#pragma once

#include "q3kiln/core/math.h"

#include <vector>

namespace q3kiln {

/// A convex polygon, counter-clockwise seen from its front. Empty when nothing is left of it.
using Winding = std::vector<DVec3>;

/// A square on `plane` that reaches `reach` units each way from the point nearest the origin.
Winding windingOnPlane(const DPlane& plane, double reach);

struct SplitWinding {
    Winding front;
    Winding back;
};

/// Points within `epsilon` of the plane count as on it. A winding that lies wholly on it goes to neither side.
SplitWinding splitWinding(const Winding& winding, const DPlane& plane, double epsilon);

/// The part behind `plane`. A winding that lies wholly on it is kept.
Winding clipWinding(Winding winding, const DPlane& plane, double epsilon);

/// The normal times the area.
DVec3 windingAreaVector(const Winding& winding);
double windingArea(const Winding& winding);
/// The mean of the corners.
DVec3 windingCentre(const Winding& winding);
DBounds windingBounds(const Winding& winding);

} // namespace q3kiln
