#pragma once

#include "q3kiln/core/diagnostics.h"

#include <string>

namespace q3kiln::test {

/// The text of the Error that `action` throws, or "no error".
std::string errorText(const auto& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

} // namespace q3kiln::test
