#include "bsp/assets/shader_scripts.h"

#include "bsp/assets/daemon_maps.h"
#include "bsp/assets/drawn_shader.h"
#include "bsp/assets/image_names.h"
#include "bsp/assets/stage_directives.h"
#include "core/parallel.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace q3kiln {
namespace {

// docs/formats.md lists these limits.
constexpr std::size_t kMaxScriptBytes = 16 << 20;
constexpr std::size_t kMaxListBytes = 1 << 20;
constexpr std::size_t kMaxBytesOfAllScripts = 128 << 20;
constexpr std::size_t kMaxShadersInScript = 1 << 16;
constexpr std::size_t kMaxShaders = 1 << 19;
constexpr int kMaxShaderWords = 4096;
/// The totals are checked after each batch, so at most this many scripts are read in vain.
constexpr std::size_t kScriptsInBatch = 8;
/// How many other shaders one may draw on through q3map_baseShader and q3map_deprecateShader.
constexpr int kMaxReferences = 16;
constexpr std::string_view kCompilerPrefix = "q3map_";

/// Moves past the brace that closes a shader, and counts its words. Nothing if there is no such brace, or a stage has
/// a block inside it.
std::optional<int> skipBody(ScriptTokens& tokens) {
    int depth = 1;
    int words = 0;
    while (const auto token = tokens.next()) {
        ++words;
        depth += token->is('{') ? 1 : token->is('}') ? -1 : 0;
        if (depth == 0 || depth > 2)
            break;
    }
    return depth == 0 ? std::optional(words) : std::nullopt;
}

bool startsShaderDirective(const std::string& word) {
    // "twosided" is also a word of cull.
    return word.starts_with(kCompilerPrefix) || word == "surfaceparm" ||
           (word != "twosided" && findShaderDirective(word) != nullptr);
}

bool startsStageDirective(const std::string& word) {
    // "blend" is also a word of blendFunc.
    return word != "blend" && findStageDirective(word) != nullptr;
}

/// The words up to the end of the line, a brace or, as the engine allows, the next directive on the same line.
DirectiveArguments readArguments(ScriptTokens& tokens, int line, bool (*startsDirective)(const std::string&)) {
    DirectiveArguments arguments;
    for (auto token = tokens.peek(); token && token->line == line && !token->isBrace(); token = tokens.peek()) {
        if (!token->quoted && startsDirective(lowerCase(token->text)))
            break;
        arguments.words.emplace_back(tokens.next()->text);
    }
    return arguments;
}

} // namespace

class ShaderScripts::Parser {
public:
    explicit Parser(const ShaderScripts& scripts) : scripts_(scripts) {}

    Shader parse(const Definition& definition) {
        Shader shader{.name = definition.name, .scripted = true};
        if (definition.script != nullptr)
            shader.where = {definition.script->file.where(), definition.line};
        std::optional<Shader> replacement;
        ScriptTokens tokens = definition.body;
        for (auto token = tokens.next(); token && !token->is('}'); token = tokens.next()) {
            if (token->is('{')) {
                parseStage(tokens, shader);
                continue;
            }
            const DirectiveArguments arguments = readArguments(tokens, token->line, startsShaderDirective);
            try {
                if (equalsIgnoringCase(token->text, "q3map_deprecateShader"))
                    replacement = referTo(arguments.name());
                else
                    apply(lowerCase(token->text), arguments, shader);
            } catch (const Error& error) {
                scripts_.diagnostics_.warn(
                    fmt::format("in {}, {} {}; it is ignored", shader.name, token->text, error.what()),
                    {shader.where.file, token->line});
            }
        }
        return replacement ? *replacement : shader;
    }

private:
    void apply(const std::string& keyword, const DirectiveArguments& arguments, Shader& shader) {
        if (const auto directive = findShaderDirective(keyword)) {
            directive(shader, arguments);
        } else if (DaemonMaps maps; DaemonMaps::isImage(keyword) && maps.read(keyword, arguments)) {
            maps.addStages({}, shader);
        } else if (keyword == "q3map_baseshader") {
            inherit(shader, referTo(arguments.name()));
        } else if (keyword == "q3map_material") {
            scripts_.surfaceParms_.setMaterial(arguments.keyword(0), shader);
        } else if (keyword == "surfaceparm") {
            if (!scripts_.surfaceParms_.apply(arguments.keyword(0), shader))
                throw Error(fmt::format("\"{}\" is not known", arguments.keyword(0)));
        } else if (keyword.starts_with(kCompilerPrefix)) {
            if (!scripts_.surfaceParms_.apply(keyword.substr(kCompilerPrefix.size()), shader))
                throw Error("is not known");
        }
    }

    Shader referTo(const std::string& name) {
        if (++references_ > kMaxReferences)
            throw Error("leads round in a circle, or through too many shaders");
        const Definition* definition = scripts_.find(name);
        return definition != nullptr ? parse(*definition) : Shader{.name = shaderStem(name)};
    }

    /// The base's settings replace all that came before. Stages are the engine's business, and it inherits none.
    static void inherit(Shader& shader, Shader base) {
        base.name = shader.name;
        base.where = shader.where;
        base.scripted = true;
        base.stages = shader.stages;
        base.normalImage = shader.normalImage;
        base.physicalImage = shader.physicalImage;
        shader = std::move(base);
    }

    static void parseStage(ScriptTokens& tokens, Shader& shader) {
        ShaderStage stage;
        DaemonMaps maps;
        for (auto token = tokens.next(); token && !token->is('}'); token = tokens.next()) {
            const DirectiveArguments arguments = readArguments(tokens, token->line, startsStageDirective);
            try {
                const std::string keyword = lowerCase(token->text);
                if (maps.read(keyword, arguments))
                    continue;
                if (const auto directive = findStageDirective(keyword))
                    directive(stage, arguments);
            } catch (const Error&) {
                continue; // Faults in stages are the engine's to report.
            }
        }
        maps.addStages(std::move(stage), shader);
    }

    const ShaderScripts& scripts_;
    int references_ = 0;
};

std::string shaderStem(std::string_view name) {
    return std::string(withoutImageExtension(cleanAssetName(name)));
}

/// The scripts in order of precedence, without the copies that others hide.
std::vector<ShaderScripts::Script> ShaderScripts::listScripts(const FileSystem& files, const std::string& folder) {
    std::map<std::string, std::size_t> ranks;
    for (const FoundFile& list : files.list(folder, "shaderlist.txt")) {
        const std::string text = files.read(list, kMaxListBytes).value_or("");
        ScriptTokens tokens(text);
        while (const auto token = tokens.next()) {
            const std::string name = lowerCase(token->text);
            ranks.emplace(name.ends_with(".shader") ? name : name + ".shader", ranks.size());
        }
    }
    std::set<std::string> seen;
    std::multimap<std::pair<std::size_t, std::size_t>, Script> ordered;
    for (const FoundFile& file : files.list(folder, "*.shader")) {
        const std::string leaf = lowerCase(file.name.substr(file.name.rfind('/') + 1));
        if (seen.insert(leaf).second)
            ordered.emplace(std::pair(file.root, ranks.contains(leaf) ? ranks[leaf] : ranks.size()),
                            Script{file, seen.size()});
    }
    std::vector<Script> result;
    result.reserve(ordered.size());
    for (const auto& entry : ordered)
        result.push_back(entry.second);
    return result;
}

ShaderScripts::ShaderScripts(const FileSystem& files, const AssetOptions& options, Diagnostics& diagnostics)
    : diagnostics_(diagnostics), surfaceParms_(options) {
    if (options.customInfoParms) {
        const std::string name = options.scriptFolder + "/custinfoparms.txt";
        if (const auto file = files.find(name))
            surfaceParms_.addCustom(files.read(*file, kMaxListBytes).value_or(""), file->where(), diagnostics);
        else
            diagnostics.warn(name + " is in none of the asset folders, so there are no custom surfaceparms");
    }
    scripts_ = listScripts(files, options.scriptFolder);
    std::vector<std::vector<Definition>> found(scripts_.size());
    std::vector<std::optional<Message>> faults(scripts_.size());
    std::size_t bytes = 0;
    std::size_t shaders = 0;
    for (std::size_t i = 0; i < scripts_.size(); ++i) {
        if (i % kScriptsInBatch == 0) {
            parallelFor(std::min(kScriptsInBatch, scripts_.size() - i), [&](std::size_t ahead) {
                Script& script = scripts_[i + ahead];
                script.text = files.read(script.file, kMaxScriptBytes).value_or("");
                found[i + ahead] = index(script, faults[i + ahead]);
            });
        }
        bytes += scripts_[i].text.size();
        shaders += found[i].size();
        if (bytes > kMaxBytesOfAllScripts || shaders > kMaxShaders) {
            diagnostics.warn(fmt::format("with this script, the game has over {} shaders or {} bytes of them, which is "
                                         "the limit; it and the scripts after it are ignored",
                                         kMaxShaders, kMaxBytesOfAllScripts),
                             {scripts_[i].file.where()});
            scripts_.resize(i);
            break;
        }
        if (faults[i])
            diagnostics.warn(faults[i]->text, faults[i]->where);
        for (const Definition& definition : found[i]) {
            // "name:q3map" is the compiler's own version of "name".
            constexpr std::string_view kForCompiler = ":q3map";
            const std::string key = lowerCase(definition.name);
            Definition& kept = definitions_.emplace(key, definition).first->second;
            if (key.ends_with(kForCompiler))
                kept.name = definition.name.substr(0, key.size() - kForCompiler.size());
            Definition& drawn = forEngine_.emplace(key, definition).first->second;
            if (drawn.script->file.root == scripts_[i].file.root && drawn.script->found < scripts_[i].found)
                drawn = definition;
        }
    }
}

std::vector<ShaderScripts::Definition> ShaderScripts::index(const Script& script, std::optional<Message>& fault) {
    const auto report = [&](const std::string& text, int line) {
        if (!fault)
            fault = Message{Severity::Warning, text, {script.file.where(), line}};
    };
    std::vector<Definition> definitions;
    if (script.text.starts_with("\xFF\xFE") || script.text.starts_with("\xFE\xFF")) {
        report("the script is saved as UTF-16, which no engine reads, and is ignored; save it as UTF-8", 0);
        return definitions;
    }
    ScriptTokens tokens(script.text);
    ScriptToken name;
    while (const auto token = tokens.next()) {
        if (token->is('}')) {
            report("this } closes nothing; remove it, or the engine will skip the whole script", token->line);
        } else if (token->is('{')) {
            const ScriptTokens body = tokens;
            const std::optional<int> words = skipBody(tokens);
            if (!words) {
                report(fmt::format("a }} is missing in \"{}\", so it and the shaders after it are ignored", name.text),
                       token->line);
                break;
            }
            if (definitions.size() == kMaxShadersInScript) {
                report(fmt::format("a script may have {} shaders, so the rest are ignored", kMaxShadersInScript),
                       name.line);
                break;
            }
            if (*words > kMaxShaderWords)
                report(
                    fmt::format("this shader has over {} words, which is the limit, and is ignored", kMaxShaderWords),
                    name.line);
            else if (!name.text.empty())
                definitions.push_back({shaderStem(name.text), &script, name.line, body});
        }
        name = token->isBrace() ? ScriptToken{} : *token;
    }
    return definitions;
}

const ShaderScripts::Definition* ShaderScripts::find(std::string_view name) const {
    if (name.ends_with(kForEngine)) {
        const auto found = forEngine_.find(lowerCase(shaderStem(name.substr(0, name.size() - kForEngine.size()))));
        return found == forEngine_.end() ? nullptr : &found->second;
    }
    const std::string key = lowerCase(shaderStem(name));
    auto found = definitions_.find(key + ":q3map");
    if (found == definitions_.end())
        found = definitions_.find(key);
    return found == definitions_.end() ? nullptr : &found->second;
}

std::optional<Shader> ShaderScripts::parse(std::string_view name) const {
    const Definition* definition = find(name);
    return definition != nullptr ? std::optional(Parser(*this).parse(*definition)) : std::nullopt;
}

std::optional<ScriptTokens> ShaderScripts::engineBody(std::string_view name) const {
    const Definition* definition = find(std::string(name).append(kForEngine));
    return definition != nullptr ? std::optional(definition->body) : std::nullopt;
}

std::optional<FoundFile> ShaderScripts::engineScript(std::string_view name) const {
    const Definition* definition = find(std::string(name).append(kForEngine));
    return definition != nullptr ? std::optional(definition->script->file) : std::nullopt;
}

Shader ShaderScripts::parseText(const std::string& name, std::string_view body) const {
    return Parser(*this).parse({name, nullptr, 0, ScriptTokens(body)});
}

} // namespace q3kiln
