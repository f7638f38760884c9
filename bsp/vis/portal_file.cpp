#include "bsp/vis/portal_file.h"

#include <fmt/core.h>

namespace q3kiln {

std::string encodePortalFile(const PortalGraph& graph) {
    std::string text = fmt::format("PRT1\n{}\n{}\n0\n", graph.clusters, graph.portals.size());
    for (const Portal& portal : graph.portals) {
        // The points run clockwise seen from the first cluster.
        text += fmt::format("{} {} {} {} ", portal.winding.size(), portal.back, portal.front,
                            (portal.hint ? 1 : 0) | (portal.sky ? 2 : 0));
        for (const DVec3& point : portal.winding) {
            const Vec3 rounded = glm::round(point * 1e6) / 1e6 + 0.0;
            text += fmt::format("({} {} {} ) ", rounded.x, rounded.y, rounded.z);
        }
        text += '\n';
    }
    return text;
}

} // namespace q3kiln
