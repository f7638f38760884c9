#include "bsp/fgd/expression.h"
#include "bsp/fgd/fgd_limits.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Kind = Expression::Kind;
using Type = ExpressionValue::Type;

struct Operator {
    std::string_view sign;
    int precedence;
};

/// A sign comes before those that it starts with.
constexpr Operator kOperators[] = {
    {"->", 1}, {"||", 2}, {"&&", 3}, {"|", 4}, {"^", 5},  {"&", 6},  {"==", 7}, {"!=", 7}, {"<<", 9}, {">>", 9},
    {"<=", 8}, {">=", 8}, {"<", 8},  {">", 8}, {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11},
};

Expression literal(double number) {
    return {.value = {.type = Type::Number, .number = number}};
}

Expression literal(std::string text) {
    return {.value = {.type = Type::Text, .text = std::move(text)}};
}

Expression key(std::string_view name) {
    return {.kind = Kind::Key, .value = {.text = std::string(name)}};
}

Expression operation(std::string_view sign, Expression left, Expression right) {
    Expression result{.kind = Kind::Operation, .value = {.text = std::string(sign)}};
    result.operands.push_back(std::move(left));
    result.operands.push_back(std::move(right));
    return result;
}

void addItem(Expression& table, std::string name, Expression item) {
    table.value.names.push_back(std::move(name));
    table.operands.push_back(std::move(item));
}

class Parser {
public:
    explicit Parser(FgdScanner& in) : in_(in) {}

    Expression expression(int weakest = 1) {
        Expression left = term();
        for (;;) {
            const Operator* next = std::ranges::find_if(
                kOperators, [&](const Operator& known) { return FgdScanner(in_).take(known.sign); });
            if (next == std::end(kOperators) || next->precedence < weakest)
                return left;
            in_.take(next->sign);
            left = operation(next->sign, std::move(left), expression(next->precedence + 1));
        }
    }

    /// Of those that apply, the last wins.
    Expression olderModels() {
        Expression models{.kind = Kind::Switch};
        do {
            count();
            models.operands.push_back(in_.peek() == '"' ? olderModel() : olderModelFromKeys());
        } while (in_.peek() != ')' && in_.take(","));
        std::ranges::reverse(models.operands);
        std::ranges::stable_partition(models.operands, [](const Expression& e) { return e.kind == Kind::Operation; });
        return models;
    }

private:
    void count() {
        if (++terms_ > kMaxExpressionTerms || depth_ > kMaxExpressionDepth)
            throw Error(fmt::format("an expression may have {} terms, nested {} deep", kMaxExpressionTerms,
                                    kMaxExpressionDepth),
                        in_.where());
    }

    Expression term() {
        ++depth_;
        count();
        Expression result = simpleTerm();
        while (in_.take("[")) {
            result = operation("[", std::move(result), expression());
            in_.expect("]");
        }
        --depth_;
        return result;
    }

    Expression simpleTerm() {
        if (in_.take("{{"))
            return series(Kind::Switch, "}}");
        if (in_.take("{"))
            return series(Kind::Table, "}");
        if (in_.take("["))
            return series(Kind::List, "]");
        if (in_.take("(")) {
            Expression inner = expression();
            in_.expect(")");
            return inner;
        }
        for (const auto& [sign, left] : {std::pair{"!", 0.0}, {"-", 0.0}, {"+", 0.0}, {"~", -1.0}})
            if (in_.take(sign))
                return operation(*sign == '~' ? "^" : sign, literal(left), term());
        if (std::optional<std::string> text = in_.quoted())
            return literal(std::move(*text));
        if (const std::optional<double> number = in_.number())
            return literal(*number);
        const std::string_view name = in_.identifier();
        if (name.empty())
            in_.unexpected("a value");
        if (name == "true" || name == "false")
            return literal(name == "true" ? 1.0 : 0.0);
        return name == "null" ? Expression{} : key(name);
    }

    Expression series(Kind kind, std::string_view end) {
        Expression result{.kind = kind};
        while (!in_.take(end)) {
            if (kind == Kind::Table) {
                std::optional<std::string> name = in_.quoted();
                result.value.names.push_back(name ? std::move(*name) : std::string(in_.identifier()));
                in_.expect(":");
            }
            result.operands.push_back(expression());
            if (!in_.take(",")) {
                in_.expect(end);
                break;
            }
        }
        return result;
    }

    Expression olderModel() {
        Expression model{.kind = Kind::Table};
        addItem(model, "path", literal(in_.quoted().value_or("")));
        for (const char* name : {"skin", "frame"})
            if (const std::optional<double> number = in_.number())
                addItem(model, name, literal(*number));
        const std::string_view name = in_.identifier();
        if (name.empty())
            return model;
        in_.expect("=");
        std::optional<std::string> text = in_.quoted();
        Expression test = text ? operation("==", key(name), literal(std::move(*text)))
                               : operation("&", key(name), literal(in_.number().value_or(0)));
        return operation("->", std::move(test), std::move(model));
    }

    Expression olderModelFromKeys() {
        Expression model{.kind = Kind::Table};
        for (std::string name = lowerCase(in_.identifier()); name.ends_with("key");
             name = lowerCase(in_.identifier())) {
            count();
            in_.expect("=");
            addItem(model, name.substr(0, name.size() - 3), key(in_.quoted().value_or("")));
        }
        return model;
    }

    FgdScanner& in_;
    std::size_t terms_ = 0;
    std::size_t depth_ = 0;
};

bool isOlderForm(FgdScanner in) {
    if (in.quoted())
        return in.peek() == ',' || !in.identifier().empty();
    return !in.identifier().empty() && !in.take("==") && in.take("=");
}

} // namespace

Expression parseExpression(FgdScanner& in) {
    return Parser(in).expression();
}

Expression parseModelExpression(FgdScanner& in) {
    // Hammer's studio() shows the file that the entity names.
    if (in.peek() == ')')
        return key("model");
    return isOlderForm(in) ? Parser(in).olderModels() : parseExpression(in);
}

} // namespace q3kiln
