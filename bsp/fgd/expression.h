#pragma once

#include "bsp/fgd/fgd_scanner.h"
#include "q3kiln/bsp/entity.h"

namespace q3kiln {

/// A value of TrenchBroom's expression language, in which model() and game configurations are written.
struct ExpressionValue {
    enum class Type { Undefined, Number, Text, List, Table }; ///< true and false are the numbers 1 and 0
    Type type = Type::Undefined;
    double number = 0;
    std::string text;
    std::vector<ExpressionValue> items;
    std::vector<std::string> names; ///< of a table's items

    /// A table's item. Undefined if there is none.
    const ExpressionValue& operator[](std::string_view name) const;
};

struct Expression {
    enum class Kind {
        Literal,
        Key, ///< the entity's key `value.text`
        List,
        Table,     ///< with `value.names`
        Switch,    ///< the first operand that is defined
        Operation, ///< `value.text` is the operator: -> for a case, and [ for a subscript
    };
    Kind kind = Kind::Literal;
    ExpressionValue value;
    std::vector<Expression> operands;
};

/// Throws Error.
Expression parseExpression(FgdScanner& in);

/// What stands between the brackets of model(): an expression, or the older "path" skin frame key = value, or
/// pathKey = "key". Throws Error.
Expression parseModelExpression(FgdScanner& in);

/// Never fails: what makes no sense is undefined. An absent key is empty text.
ExpressionValue evaluate(const Expression& expression, const Entity& keys);

} // namespace q3kiln
