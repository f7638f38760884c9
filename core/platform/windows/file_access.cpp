#include "core/platform/file_access.h"

#include "core/platform/windows/windows_api.h"
#include "q3kiln/core/files.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

/// It keeps nobody else from doing anything.
HANDLE openShared(const fs::path& path, DWORD access) {
    return CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

std::optional<BY_HANDLE_FILE_INFORMATION> factsOf(const fs::path& path) {
    HANDLE file = openShared(path, 0);
    if (file == INVALID_HANDLE_VALUE)
        return std::nullopt;
    BY_HANDLE_FILE_INFORMATION facts{};
    GetFileInformationByHandle(file, &facts);
    CloseHandle(file);
    return facts;
}

void retryWhile(const auto& isHeld) {
    constexpr int kTries = 100;
    constexpr DWORD kMillisecondsBetweenTries = 20;
    for (int i = 1; isHeld() && i < kTries; ++i)
        Sleep(kMillisecondsBetweenTries);
}

} // namespace

// A letter takes no more UTF-16 units than it takes bytes, and at most three bytes for each unit.

std::wstring widened(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                                    static_cast<int>(wide.size())));
    return wide;
}

std::string narrowed(std::wstring_view text) {
    std::string bytes(3 * text.size(), '\0');
    bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), bytes.data(),
                                     static_cast<int>(bytes.size()), nullptr, nullptr));
    return bytes;
}

std::string pathText(const fs::path& path) {
    std::string text = narrowed(path.native());
    std::ranges::replace(text, '\\', '/');
    return text;
}

fs::path pathFromText(std::string_view text) {
    return widened(text);
}

FileStamp stampOf(const fs::path& file) {
    // MinGW's last_write_time has only whole seconds.
    const auto facts = factsOf(file);
    if (!facts)
        return {-1, UINTMAX_MAX};
    return {std::bit_cast<std::int64_t>(facts->ftLastWriteTime),
            (std::uintmax_t{facts->nFileSizeHigh} << 32) | facts->nFileSizeLow};
}

void waitUntilReadable(const fs::path& file) {
    retryWhile([&] {
        HANDLE handle = openShared(file, GENERIC_READ);
        if (handle == INVALID_HANDLE_VALUE)
            return GetLastError() == ERROR_SHARING_VIOLATION;
        CloseHandle(handle);
        return false;
    });
}

std::error_code replaceFile(const fs::path& from, const fs::path& to) {
    DWORD error = ERROR_SUCCESS;
    retryWhile([&] {
        error = MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) ? ERROR_SUCCESS : GetLastError();
        return error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION || error == ERROR_USER_MAPPED_FILE;
    });
    // Windows gives a target that is open the same error as one that is read-only.
    if (error == ERROR_ACCESS_DENIED && (GetFileAttributesW(to.c_str()) & FILE_ATTRIBUTE_READONLY) == 0)
        error = ERROR_SHARING_VIOLATION;
    return {static_cast<int>(error), std::system_category()};
}

LockFile::LockFile(fs::path file) : file_(std::move(file)) {
    // A file that its last holder is deleting gives the same error as a folder that cannot be written to.
    DWORD error = ERROR_ACCESS_DENIED;
    for (int tries = 0; tries < 20 && error == ERROR_ACCESS_DENIED; ++tries) {
        Sleep(tries);
        HANDLE handle =
            CreateFileW(file_.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
        error = handle == INVALID_HANDLE_VALUE ? GetLastError() : ERROR_SUCCESS;
        handle_ = std::bit_cast<std::intptr_t>(handle);
    }
    if (error == ERROR_SUCCESS)
        state_ = State::Held;
    else if (error == ERROR_SHARING_VIOLATION)
        state_ = State::Busy;
}

LockFile::~LockFile() {
    if (state_ == State::Held)
        CloseHandle(std::bit_cast<HANDLE>(handle_));
}

} // namespace q3kiln
