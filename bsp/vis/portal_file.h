#pragma once

#include "q3kiln/bsp/portal_graph.h"

#include <string>

namespace q3kiln {

/// The text of a .prt file in Quake 3's dialect, for editors and other vis tools. It lists no solid faces.
std::string encodePortalFile(const PortalGraph& graph);

} // namespace q3kiln
