#include "q3kiln/bsp/entity.h"

#include "core/text.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Past any value that means something, spawnflags included, and far enough from a float's range to be multiplied.
constexpr double kLargestNumber = 1e10;

auto hasKey(std::string_view key) {
    return [key](const auto& pair) { return equalsIgnoringCase(pair.first, key); };
}

} // namespace

std::string_view Entity::text(KeyNames keys) const {
    for (const std::string_view key : keys) {
        const auto found = std::find_if(pairs.begin(), pairs.end(), hasKey(key));
        if (found != pairs.end() && !found->second.empty())
            return found->second;
    }
    return {};
}

std::optional<double> Entity::number(KeyNames keys) const {
    const std::vector<double> numbers = leadingNumbers(text(keys));
    return numbers.empty() ? std::nullopt : std::optional(std::clamp(numbers[0], -kLargestNumber, kLargestNumber));
}

std::optional<DVec3> Entity::vector(KeyNames keys) const {
    const std::vector<double> numbers = leadingNumbers(text(keys));
    if (numbers.size() < 3)
        return std::nullopt;
    return glm::clamp(DVec3{numbers[0], numbers[1], numbers[2]}, -kLargestNumber, kLargestNumber);
}

bool Entity::is(std::string_view name) const {
    return equalsIgnoringCase(classname(), name);
}

bool Entity::isLight() const {
    const std::string_view kind = text({"_lightkind"});
    return kind.empty() ? startsWithIgnoringCase(classname(), "light") : !equalsIgnoringCase(kind, "none");
}

int Entity::spawnflags() const {
    // Editors write the top bit either as a negative or as an unsigned number.
    const double flags = std::clamp(number({"spawnflags"}).value_or(0), -2147483648.0, 4294967295.0);
    return static_cast<int>(static_cast<std::int64_t>(flags));
}

void Entity::set(std::string_view key, std::string value) {
    const auto found = std::find_if(pairs.begin(), pairs.end(), hasKey(key));
    if (found != pairs.end())
        found->second = std::move(value);
    else
        pairs.emplace_back(key, std::move(value));
}

void Entity::erase(std::string_view key) {
    std::erase_if(pairs, hasKey(key));
}

} // namespace q3kiln
