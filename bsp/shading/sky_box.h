#pragma once

#include "q3kiln/core/math.h"

namespace q3kiln {

struct BoxSide {
    const char* suffix;
    Vec3 right;
    Vec3 up;
};
constexpr BoxSide kBoxSides[] = {{"_rt", {0, -1, 0}, {0, 0, 1}},  {"_lf", {0, 1, 0}, {0, 0, 1}},
                                 {"_bk", {1, 0, 0}, {0, 0, 1}},   {"_ft", {-1, 0, 0}, {0, 0, 1}},
                                 {"_up", {0, -1, 0}, {-1, 0, 0}}, {"_dn", {0, -1, 0}, {1, 0, 0}}};

} // namespace q3kiln
