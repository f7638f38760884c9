#include "q3kiln/apps/flag_values.h"

#include "q3kiln/apps/flags.h"
#include "q3kiln/core/text.h"

namespace q3kiln {

double numberValue(const std::string& text) {
    const std::optional<double> number = parseNumber(text);
    if (!number)
        throw UsageError("needs a number, not \"" + text + '"');
    return *number;
}

} // namespace q3kiln
