#pragma once

#include "bsp/settings/key.h"

namespace q3kiln {

/// The keys that q3kiln reads numbers from.
class NumericKeys {
public:
    /// `more` are those that are declared outside this library.
    explicit NumericKeys(std::span<const Key> more);

    /// What is wrong with the value, if the key is one of them.
    std::optional<std::string> faultIn(std::string_view key, std::string_view value) const;

private:
    void add(std::span<const Key> keys);

    std::vector<std::string_view> numbers_;
    std::vector<std::string_view> vectors_;
};

} // namespace q3kiln
