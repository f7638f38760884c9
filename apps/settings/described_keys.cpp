#include "apps/settings/described_keys.h"

#include "apps/settings/command_settings.h"
#include "bsp/map/key_tables.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

DescribedKey described(const Key& key) {
    DescribedKey result{.key = key,
                        .byDefault = std::string(key.byDefault),
                        .flag = std::string(key.flag),
                        .help = std::string(key.help)};
    for (std::string_view names = key.names; !names.empty();)
        if (const std::string_view name = takeWord(names); name != key.name())
            result.aliases.push_back(name);
    if (key.type == KeyType::Switch || key.type == KeyType::Tristate)
        result.byDefault = "0";
    if (key.type == KeyType::Factor)
        result.byDefault = "1";
    return result;
}

DescribedKey described(const Setting& setting) {
    DescribedKey result = described(keyOf(setting));
    result.flag = fmt::format("--{}", setting.name);
    result.help += '.';
    if (result.byDefault.empty() && setting.key.type != KeyType::Limit)
        result.byDefault = valueText(setting.field);
    return result;
}

} // namespace

std::vector<DescribedTable> describedKeys() {
    std::vector<DescribedTable> tables{{"settings", "Worldspawn"}};
    BuildRequest defaults;
    for (const SettingGroup& group : settingsOf(defaults))
        for (const Setting& setting : group.settings)
            if (!setting.key.names.empty())
                tables.back().keys.push_back(described(setting));
    for (const KeyTable& table : keyTables()) {
        tables.push_back({table.name, table.heading});
        for (const Key& key : table.keys)
            tables.back().keys.push_back(described(key));
    }
    return tables;
}

std::string_view effectOnFlag(const Key& key) {
    switch (key.type) {
    case KeyType::Factor:
        return "multiplies";
    case KeyType::Limit:
        return "caps";
    case KeyType::List:
        return "adds to";
    case KeyType::Switch:
        return "turns on";
    default:
        return "wins over";
    }
}

std::string rangeText(Range range) {
    constexpr double kHuge = 1e9;
    if (range.min <= -kHuge)
        return "";
    return range.max >= kHuge ? fmt::format("from {}", range.min) : fmt::format("{} to {}", range.min, range.max);
}

} // namespace q3kiln
