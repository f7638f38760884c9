#pragma once

#include <string>

namespace q3kiln {

/// fgd/q3kiln.fgd.in, with each line "%TABLE" replaced by the keys of that table, and "%TABLE KEY..." by those keys.
std::string fgdText();

} // namespace q3kiln
