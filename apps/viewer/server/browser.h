#pragma once

#include <string>

namespace q3kiln {

/// Asks the desktop to open an address, through no shell. False if nothing could be started.
bool openInBrowser(const std::string& address);

} // namespace q3kiln
