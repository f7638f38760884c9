#pragma once

#include "bsp/fgd/expression.h"

#include <map>

namespace q3kiln {

struct FgdChoice {
    std::string value; ///< of a flag: its bit's
    std::string label;
};

struct FgdKey {
    std::string name;
    std::string type;      ///< in lower case
    std::string byDefault; ///< of flags: the sum of those that start on; empty if there is none
    std::vector<FgdChoice> choices;
};

struct FgdClass {
    enum class Kind { Base, Point, Solid };
    Kind kind = Kind::Point;
    std::string name;
    std::vector<std::string> bases;
    std::vector<FgdKey> keys; ///< its own
    std::optional<Expression> model;
};

/// The classes that a game offers its editor.
struct Fgd {
    std::map<std::string, FgdClass> classes; ///< by their names in lower case; the later of two wins

    /// The class, and then those that it inherits from, each before its own bases. Empty if there is no such class.
    std::vector<const FgdClass*> lineageOf(std::string_view classname) const;
};

struct FgdSource {
    std::string file; ///< as messages should name it
    std::string text;
};

/// Gives the file that `from` includes as `name`, if there is one. May throw Error.
using FgdIncluder = std::function<std::optional<FgdSource>(const std::string& name, const std::string& from)>;

/// Throws Error, with the line, if the text is damaged, cut short or past a limit. A missing @include or a model() that
/// cannot be read costs a warning. What only other editors read is passed over.
Fgd parseFgd(const FgdSource& source, const FgdIncluder& include, Diagnostics& diagnostics);

} // namespace q3kiln
