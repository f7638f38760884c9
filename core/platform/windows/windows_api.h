#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string>
#include <string_view>

namespace q3kiln {

/// From UTF-8 to the UTF-16 that Windows takes, and back. What is not valid becomes U+FFFD.
std::wstring widened(std::string_view text);
std::string narrowed(std::wstring_view text);

/// Never returns if this process was started as a Child. Otherwise it makes children possible.
void answerIfChild(const std::wstring& commandLine);

} // namespace q3kiln
