#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace q3kiln {

/// Asks the desktop to open an address, through no shell. False if nothing could be started.
bool openInBrowser(const std::string& address);

/// Makes binding this socket fail if another server has its port, but not if one has only just left it.
void claimPortAlone(std::uintptr_t socket);

/// Where games keep folders such as .q3a. Empty if it is not known, and on Windows.
std::filesystem::path unixHomeFolder();

/// Where a program keeps the user's files: %APPDATA%\NAME, ~/Library/Application Support/NAME or ~/.NAME. Empty if it
/// is not known.
std::filesystem::path dataFolderOf(const std::string& program);

} // namespace q3kiln
