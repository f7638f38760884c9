#include "bsp/settings/key.h"

#include "core/text.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// The name under which the entity has the key. If it has none, a name that it lacks.
std::string_view nameIn(const Entity& entity, std::string_view names) {
    std::string_view name = takeWord(names);
    while (!names.empty() && entity.text({name}).empty())
        name = takeWord(names);
    return name;
}

bool isIgnored(double value, const Key& key) {
    switch (key.ignored) {
    case Ignored::Zero:
        return static_cast<float>(value) == 0;
    case Ignored::NotPositive:
        return static_cast<float>(value) <= 0;
    case Ignored::OutOfRange:
        return value < key.range.min || value > key.range.max;
    default:
        return false;
    }
}

} // namespace

std::string_view Key::name() const {
    return shownAs.empty() ? names.substr(0, names.find(' ')) : shownAs;
}

bool Key::isNamed(std::string_view word) const {
    for (std::string_view rest = names; !rest.empty();)
        if (equalsIgnoringCase(takeWord(rest), word))
            return true;
    return false;
}

std::string_view Key::text(const Entity& entity) const {
    return entity.text({nameIn(entity, names)});
}

std::optional<double> Key::written(const Entity& entity) const {
    return entity.number({nameIn(entity, names)});
}

std::optional<double> Key::given(const Entity& entity) const {
    const std::optional<double> value = written(entity);
    if (!value || isIgnored(*value, *this))
        return std::nullopt;
    return std::clamp(*value, range.min, range.max);
}

std::optional<DVec3> Key::givenVector(const Entity& entity) const {
    return entity.vector({nameIn(entity, names)});
}

std::optional<int> Key::chosen(const Entity& entity) const {
    std::string word(text(entity));
    std::erase(word, ' ');
    for (const KeyChoice& choice : choices)
        if (equalsIgnoringCase(word, choice.word))
            return choice.number;
    return std::nullopt;
}

double Key::number(const Entity& entity) const {
    const std::optional<double> value = given(entity);
    return value ? *value : parseNumber(byDefault).value_or(0);
}

DVec3 Key::vector(const Entity& entity) const {
    if (const std::optional<DVec3> value = givenVector(entity))
        return *value;
    if (type != KeyType::Vector && type != KeyType::Colour)
        return DVec3(number(entity));
    std::vector<double> numbers = leadingNumbers(byDefault);
    numbers.resize(3);
    return {numbers[0], numbers[1], numbers[2]};
}

double Key::over(const Entity& entity, double value) const {
    if (type == KeyType::Switch)
        return isOn(entity) ? 1 : value;
    const std::optional<double> own = given(entity);
    if (!own)
        return value;
    switch (type) {
    case KeyType::Factor:
        return value * static_cast<float>(*own);
    case KeyType::Limit:
        return std::min(value, *own);
    case KeyType::Tristate:
        return *own == 0 ? value : static_cast<double>(*own > 0);
    default:
        return *own;
    }
}

} // namespace q3kiln
