#pragma once

#include "q3kiln/core/archive.h"

namespace q3kiln {

/// The name that release 0.1 gave to Archive.
using Parcel = Archive;

} // namespace q3kiln
