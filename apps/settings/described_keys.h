#pragma once

#include "bsp/settings/key.h"

namespace q3kiln {

/// A key as the FGD and the manual show it, whether it is declared alone or with a setting.
struct DescribedKey {
    Key key;
    std::vector<std::string_view> aliases;
    std::string byDefault;
    std::string flag;
    std::string help; ///< in sentences
};

struct DescribedTable {
    std::string_view name;
    std::string_view heading;
    std::vector<DescribedKey> keys;
};

/// Every key that q3kiln reads: the table "settings", and then keyTables().
std::vector<DescribedTable> describedKeys();

/// What Key::over does with the flag's value, as a verb.
std::string_view effectOnFlag(const Key& key);

/// Empty for a range that is there only to keep sums finite.
std::string rangeText(Range range);

} // namespace q3kiln
