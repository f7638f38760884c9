#include "bsp/fgd/expression.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

using Value = ExpressionValue;
using Type = Value::Type;

/// No path or scale is longer, and a long key must not be copied for each term.
constexpr std::size_t kLongestText = 4096;

Value ofNumber(double number) {
    return std::isfinite(number) ? Value{.type = Type::Number, .number = number} : Value{};
}

Value ofTruth(bool holds) {
    return ofNumber(holds ? 1 : 0);
}

Value ofText(std::string_view text) {
    return {.type = Type::Text, .text = std::string(text.substr(0, kLongestText))};
}

bool isTrue(const Value& value) {
    return value.type == Type::Text ? !value.text.empty() && value.text != "false" && value.text != "0"
                                    : value.number != 0 || !value.items.empty();
}

/// Not a number if it is no number.
double numberOf(const Value& value) {
    if (value.type == Type::Text && !value.text.empty())
        return parseNumber(value.text).value_or(std::nan(""));
    return value.type == Type::List || value.type == Type::Table ? std::nan("") : value.number;
}

std::int64_t bitsOf(double number) {
    return std::abs(number) < 0x1p40 ? static_cast<std::int64_t>(number) : 0;
}

std::string textOf(const Value& value) {
    return value.type == Type::Number ? fmt::format("{}", value.number) : value.text;
}

using Arithmetic = double (*)(double, double);

constexpr std::pair<std::string_view, Arithmetic> kArithmetic[] = {
    {"+", [](double a, double b) { return a + b; }},
    {"-", [](double a, double b) { return a - b; }},
    {"*", [](double a, double b) { return a * b; }},
    {"/", [](double a, double b) { return b == 0 ? std::nan("") : a / b; }},
    {"%", [](double a, double b) { return std::fmod(a, b); }},
    {"&", [](double a, double b) { return static_cast<double>(bitsOf(a) & bitsOf(b)); }},
    {"|", [](double a, double b) { return static_cast<double>(bitsOf(a) | bitsOf(b)); }},
    {"^", [](double a, double b) { return static_cast<double>(bitsOf(a) ^ bitsOf(b)); }},
    {"<<", [](double a, double b) { return std::trunc(a) * std::exp2(std::trunc(b)); }},
    {">>", [](double a, double b) { return std::floor(a * std::exp2(-std::trunc(b))); }},
};

/// Two texts compare as text, and any other pair as numbers.
Value compare(std::string_view sign, const Value& a, const Value& b) {
    const std::partial_ordering order = a.type == Type::Text && b.type == Type::Text
                                            ? std::partial_ordering(a.text <=> b.text)
                                            : numberOf(a) <=> numberOf(b);
    if (sign == "!=")
        return ofTruth(!std::is_eq(order));
    return ofTruth((std::is_eq(order) && sign.ends_with('=')) || (std::is_lt(order) && sign.starts_with('<')) ||
                   (std::is_gt(order) && sign.starts_with('>')));
}

Value itemOf(const Value& whole, const Value& index) {
    if (whole.type == Type::Table)
        return whole[index.text];
    const std::int64_t written = bitsOf(numberOf(index));
    const std::int64_t at = written < 0 ? written + std::ssize(whole.items) : written;
    return at >= 0 && at < std::ssize(whole.items) ? whole.items[at] : Value{};
}

Value operate(std::string_view sign, const Value& a, const Value& b) {
    if (sign == "->")
        return isTrue(a) ? b : Value{};
    if (sign == "[")
        return itemOf(a, b);
    if (sign == "!")
        return ofTruth(!isTrue(b));
    if (sign == "&&" || sign == "||")
        return ofTruth(sign == "&&" ? isTrue(a) && isTrue(b) : isTrue(a) || isTrue(b));
    const bool joinsText = (a.type == Type::Text && b.type == Type::Text) || std::isnan(numberOf(a) + numberOf(b));
    if (sign == "+" && joinsText)
        return ofText(textOf(a) + textOf(b));
    for (const auto& [known, apply] : kArithmetic)
        if (sign == known)
            return ofNumber(apply(numberOf(a), numberOf(b)));
    return compare(sign, a, b);
}

} // namespace

const ExpressionValue& ExpressionValue::operator[](std::string_view name) const {
    static const Value kUndefined;
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? kUndefined : items[found - names.begin()];
}

ExpressionValue evaluate(const Expression& expression, const Entity& keys) {
    using Kind = Expression::Kind;
    const std::vector<Expression>& operands = expression.operands;
    switch (expression.kind) {
    case Kind::Literal:
        return expression.value;
    case Kind::Key:
        return ofText(keys.text({expression.value.text}));
    case Kind::Operation:
        return operate(expression.value.text, evaluate(operands[0], keys), evaluate(operands[1], keys));
    case Kind::Switch:
        for (const Expression& operand : operands)
            if (Value value = evaluate(operand, keys); value.type != Type::Undefined)
                return value;
        return {};
    default:
        Value whole{.type = expression.kind == Kind::List ? Type::List : Type::Table, .names = expression.value.names};
        for (const Expression& operand : operands)
            whole.items.push_back(evaluate(operand, keys));
        return whole;
    }
}

} // namespace q3kiln
