#include "apps/job/flag_values.h"

#include "apps/job/usage_error.h"
#include "core/text.h"

namespace q3kiln {

double numberValue(const std::string& text) {
    const std::optional<double> number = parseNumber(text);
    if (!number)
        throw UsageError("needs a number, not \"" + text + '"');
    return *number;
}

} // namespace q3kiln
