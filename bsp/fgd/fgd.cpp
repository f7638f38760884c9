#include "bsp/fgd/fgd.h"

#include "bsp/fgd/fgd_limits.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// A word, or strings joined by +. Empty if there is neither.
std::string readValue(FgdScanner& in) {
    if (in.peek() != '"') {
        // Where a value is left out, the next word is the next key's name, or the next choice.
        FgdScanner ahead = in;
        const int line = ahead.where().line;
        const std::string_view word = ahead.word();
        if (ahead.peek() == '(' && ahead.where().line == line)
            return {};
        in = ahead;
        return std::string(word);
    }
    std::string text = in.quoted().value_or("");
    while (in.take("+"))
        text += in.quoted().value_or("");
    return text;
}

/// Each follows a colon. Only the first two are kept: a label, and a default.
std::array<std::string, 2> readFields(FgdScanner& in) {
    std::array<std::string, 2> fields;
    for (std::size_t count = 0; in.take(":"); ++count)
        if (std::string value = readValue(in); count < fields.size())
            fields[count] = std::move(value);
    return fields;
}

void readChoices(FgdScanner& in, FgdKey& key) {
    std::uint32_t flagsOn = 0;
    in.expect("[");
    while (!in.take("]")) {
        const bool isText = in.peek() == '"';
        std::string value = readValue(in);
        if (value.empty() && !isText)
            in.unexpected("a choice or ]");
        auto [label, startsOn] = readFields(in);
        if (const double bit = parseNumber(value).value_or(0); startsOn == "1" && bit > 0 && bit < 0x1p32)
            flagsOn |= static_cast<std::uint32_t>(bit);
        key.choices.push_back({std::move(value), std::move(label)});
        in.take(",");
    }
    if (key.type == "flags")
        key.byDefault = flagsOn == 0 ? "" : std::to_string(flagsOn);
}

/// Nothing for the inputs and outputs of Source's entities.
std::optional<FgdKey> readKey(FgdScanner& in) {
    FgdKey key{.name = in.peek() == '"' ? in.quoted().value_or("") : std::string(in.word())};
    if (key.name.empty())
        in.unexpected("a key or ]");
    const bool isSignal =
        (equalsIgnoringCase(key.name, "input") || equalsIgnoringCase(key.name, "output")) && !in.word().empty();
    in.expect("(");
    key.type = lowerCase(in.word());
    while (!in.take(")"))
        in.skip();
    for (const std::string_view mark : {"readonly", "report"})
        if (FgdScanner ahead = in; equalsIgnoringCase(ahead.word(), mark) && ahead.peek() != '(')
            in = ahead;
    key.byDefault = readFields(in)[1];
    if (in.take("="))
        readChoices(in, key);
    return isSignal ? std::nullopt : std::optional(std::move(key));
}

void readBases(FgdScanner& in, FgdClass& result) {
    in.expect("(");
    while (!in.take(")")) {
        if (result.bases.size() == kMaxFgdBases)
            throw Error(fmt::format("a class may have {} bases", kMaxFgdBases), in.where());
        if (result.bases.emplace_back(in.word()).empty())
            in.unexpected("the name of a class");
        in.take(",");
    }
}

class Parser {
public:
    Parser(const FgdIncluder& include, Diagnostics& diagnostics) : include_(include), diagnostics_(diagnostics) {}

    void read(const FgdSource& source) {
        if (!files_.insert(source.file).second)
            return;
        if (bytes_ += source.text.size(); bytes_ > kMaxFgdBytes)
            throw Error(fmt::format("an FGD may have {} bytes, with all that it includes", kMaxFgdBytes),
                        {source.file});
        for (FgdScanner in(source.text, source.file); !in.atEnd();) {
            in.expect("@");
            const std::string directive = lowerCase(in.identifier());
            if (directive == "include")
                readInclude(in);
            else if (directive.ends_with("class"))
                readClass(in, directive);
            else
                skipDirective(in);
        }
    }

    Fgd take() { return std::move(fgd_); }

private:
    static void skipDirective(FgdScanner& in) {
        do
            in.skip();
        while (!in.atEnd() && in.peek() != '@');
    }

    void readInclude(FgdScanner& in) {
        const std::optional<std::string> name = in.quoted();
        if (!name)
            in.unexpected("a file's name in quotes");
        if (++includes_ > kMaxFgdIncludes)
            throw Error(fmt::format("an FGD may have {} includes", kMaxFgdIncludes), in.where());
        if (const std::optional<FgdSource> source = include_(*name, in.where().file))
            read(*source);
        else
            diagnostics_.warn(fmt::format("the included {} is missing, and so are its classes", *name), in.where());
    }

    void readModel(FgdScanner& in, FgdClass& result) {
        FgdScanner inside = in;
        in.skip();
        try {
            inside.expect("(");
            Expression model = parseModelExpression(inside);
            inside.expect(")");
            result.model = std::move(model);
        } catch (const Error& error) {
            if (!std::exchange(warnedOfModel_, true))
                diagnostics_.warn("this model() is ignored, as is any other that cannot be read: " + error.text(),
                                  error.where());
        }
    }

    void readHelpers(FgdScanner& in, FgdClass& result) {
        while (!in.take("=")) {
            const std::string helper = lowerCase(in.word());
            if (helper.empty())
                in.unexpected("= and the name of the class");
            if (in.peek() != '(')
                continue;
            if (helper == "base")
                readBases(in, result);
            else if (helper == "model" || helper == "studio" || helper == "studioprop")
                readModel(in, result);
            else
                in.skip();
        }
    }

    void readClass(FgdScanner& in, std::string_view directive) {
        using Kind = FgdClass::Kind;
        FgdClass result{.kind = directive == "baseclass"    ? Kind::Base
                                : directive == "solidclass" ? Kind::Solid
                                                            : Kind::Point};
        readHelpers(in, result);
        if (result.name = in.word(); result.name.empty())
            in.unexpected("the name of the class");
        readFields(in);
        in.expect("[");
        while (!in.take("]")) {
            if (std::optional<FgdKey> key = readKey(in))
                result.keys.push_back(std::move(*key));
            if (result.keys.size() > kMaxFgdClassKeys)
                throw Error(fmt::format("a class may have {} keys", kMaxFgdClassKeys), in.where());
        }
        if (++classes_ > kMaxFgdClasses)
            throw Error(fmt::format("an FGD may have {} classes", kMaxFgdClasses), in.where());
        const std::string name = lowerCase(result.name);
        // A class may take the name of the base class that it is made from.
        if (const auto earlier = fgd_.classes.find(name);
            earlier != fgd_.classes.end() && earlier->second.kind == Kind::Base && result.kind != Kind::Base) {
            fgd_.classes['@' + name] = std::move(earlier->second);
        }
        fgd_.classes[name] = std::move(result);
    }

    const FgdIncluder& include_;
    Diagnostics& diagnostics_;
    Fgd fgd_;
    std::set<std::string> files_;
    std::size_t bytes_ = 0;
    std::size_t includes_ = 0;
    std::size_t classes_ = 0;
    bool warnedOfModel_ = false;
};

void addLineage(const Fgd& fgd, const std::string& name, std::vector<const FgdClass*>& lineage) {
    const auto found = fgd.classes.find(name);
    if (found == fgd.classes.end() || lineage.size() > kMaxFgdBases ||
        std::ranges::find(lineage, &found->second) != lineage.end())
        return;
    lineage.push_back(&found->second);
    for (const std::string& base : found->second.bases) {
        const std::string lower = lowerCase(base);
        addLineage(fgd, fgd.classes.contains('@' + lower) ? '@' + lower : lower, lineage);
    }
}

} // namespace

std::vector<const FgdClass*> Fgd::lineageOf(std::string_view classname) const {
    std::vector<const FgdClass*> lineage;
    addLineage(*this, lowerCase(classname), lineage);
    return lineage;
}

Fgd parseFgd(const FgdSource& source, const FgdIncluder& include, Diagnostics& diagnostics) {
    Parser parser(include, diagnostics);
    parser.read(source);
    return parser.take();
}

} // namespace q3kiln
