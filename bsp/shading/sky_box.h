#pragma once

#include "q3kiln/core/math.h"

namespace q3kiln {

/// How far away the clouds count as being, for tcMod turb. In the engine it varies with the size of the level.
constexpr float kSkyDistance = 2048;

struct BoxSide {
    const char* suffix;
    Vec3 right;
    Vec3 up;
};
constexpr BoxSide kBoxSides[] = {{"_rt", {0, -1, 0}, {0, 0, 1}},  {"_lf", {0, 1, 0}, {0, 0, 1}},
                                 {"_bk", {1, 0, 0}, {0, 0, 1}},   {"_ft", {-1, 0, 0}, {0, 0, 1}},
                                 {"_up", {0, -1, 0}, {-1, 0, 0}}, {"_dn", {0, -1, 0}, {1, 0, 0}}};

} // namespace q3kiln
