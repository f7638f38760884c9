#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace q3kiln {

/// What is wrong with the value of a key that q3kiln reads numbers from. Nothing for any other key.
std::optional<std::string> faultInNumbers(std::string_view key, std::string_view value);

} // namespace q3kiln
