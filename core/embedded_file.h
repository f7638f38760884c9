#pragma once

#include <span>
#include <string_view>

namespace q3kiln {

/// A file that q3kiln_embed, in cmake/embed.cmake, has compiled into the program.
struct EmbeddedFile {
    std::string_view path; ///< with forward slashes
    std::string_view bytes;
};

} // namespace q3kiln
