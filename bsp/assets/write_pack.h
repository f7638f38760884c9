#pragma once

#include <map>
#include <string>

namespace q3kiln {

/// A pk3 of these bytes, by their paths. The same files give the same pack. Throws Error.
std::string encodePack(const std::map<std::string, std::string>& files);

} // namespace q3kiln
