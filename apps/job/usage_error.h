#pragma once

#include <stdexcept>

namespace q3kiln {

/// The command line is wrong, whatever the files hold.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace q3kiln
