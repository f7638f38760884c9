#include "core/platform/desktop.h"

#include "core/platform/windows/windows_api.h"

#include <shellapi.h>
#include <winsock2.h>

#include <cstdlib>

namespace q3kiln {

bool openInBrowser(const std::string& address) {
    constexpr INT_PTR kLastErrorCode = 32;
    HINSTANCE result = ShellExecuteW(nullptr, L"open", widened(address).c_str(), nullptr, nullptr, SW_SHOWNORMAL);
    return reinterpret_cast<INT_PTR>(result) > kLastErrorCode;
}

void claimPortAlone(std::uintptr_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&on), sizeof on);
}

std::filesystem::path unixHomeFolder() {
    return {};
}

std::filesystem::path dataFolderOf(const std::string& program) {
    const wchar_t* parent = _wgetenv(L"APPDATA");
    return parent != nullptr && *parent != 0 ? std::filesystem::path(parent) / widened(program) : "";
}

} // namespace q3kiln
