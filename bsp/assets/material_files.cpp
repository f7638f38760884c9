#include "bsp/assets/material_files.h"

#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

using Blend = Appearance::Blend;

// docs/formats.md lists these limits.
constexpr std::size_t kMaxMaterialBytes = 4 << 20;
constexpr int kMaxAncestors = 8;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r";
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// The string in quotes that `text` starts with, or else its first word.
std::string firstValue(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('"') || text.starts_with('\''))
        return std::string(text.substr(1, text.find(text.front(), 1) - 1));
    return std::string(text.substr(0, text.find_first_of(" \t,)]}#")));
}

/// What follows `name` and an equals sign in a list such as [a="x" b=2] or { a = 1, b = 2 }.
std::string fieldOf(std::string_view list, std::string_view name) {
    for (std::size_t at = list.find(name, 1); at != list.npos; at = list.find(name, at + 1)) {
        const std::string_view rest = trimmed(list.substr(at + name.size()));
        if (std::string_view(" \t{,").find(list[at - 1]) != list.npos && rest.starts_with('='))
            return firstValue(rest.substr(1));
    }
    return {};
}

float moderate(double number) {
    return static_cast<float>(std::clamp(number, -1e4, 1e4));
}

/// Both formats are lines of key = value under headings in square brackets.
class Properties {
public:
    /// The keys under `section`, and those before any heading. One that is known already keeps its value.
    void add(const FoundFile& file, const FileSystem& files, std::string_view section) {
        const std::string text = files.read(file, kMaxMaterialBytes).value_or("");
        bool wanted = true;
        for (std::size_t start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0, end = 0; start < text.size();
             start = end + 1) {
            end = std::min(text.find('\n', start), text.size());
            const std::string_view line = trimmed(std::string_view(text).substr(start, end - start));
            if (line.starts_with('[')) {
                headings.emplace_back(line);
                wanted = line.starts_with(section);
            } else if (const std::size_t equals = line.find('='); wanted && equals != line.npos) {
                values.emplace(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
            }
        }
    }

    std::string text(const std::string& key) const { return values.contains(key) ? values.at(key) : ""; }
    bool flag(const std::string& key) const { return text(key).starts_with("true"); }
    float number(const std::string& key, float otherwise) const {
        return moderate(parseNumber(firstValue(text(key))).value_or(otherwise));
    }

    std::vector<std::string> headings;
    std::map<std::string, std::string> values;
};

/// `path` as it is if it starts with `rootMark`, and otherwise from the folder of `file`.
std::string resolved(const std::string& path, std::string_view rootMark, const FoundFile& file) {
    if (path.empty() || path.starts_with(rootMark))
        return path.substr(std::min(rootMark.size(), path.size()));
    return cleanAssetName(file.name + "/../" + path);
}

/// White is exactly 1, so that it counts as no tint.
Vec3 encoded(const Vec3& linear) {
    const auto part = [](float value) { return value >= 1 ? 1 : linearToSrgb(std::max(value, 0.F)); };
    return {part(linear.r), part(linear.g), part(linear.b)};
}

class GodotResource : public Properties {
public:
    GodotResource(const FoundFile& file, const FileSystem& files) {
        add(file, files, "[resource]");
        for (const std::string& heading : headings)
            if (heading.starts_with("[ext_resource") && fieldOf(heading, "type").find("Texture") != std::string::npos)
                images_.emplace(fieldOf(heading, "id"), resolved(fieldOf(heading, "path"), "res://", file));
    }

    std::string type() const { return headings.empty() ? "" : fieldOf(headings.front(), "type"); }

    std::string image(const std::string& key) const {
        constexpr std::string_view kCall = "ExtResource(";
        const std::string value = text(key);
        const auto found =
            value.starts_with(kCall) ? images_.find(firstValue(value.substr(kCall.size()))) : images_.end();
        return found == images_.end() ? "" : found->second;
    }

    /// A shader names its parameters as it likes.
    std::string imageLike(std::string_view pattern) const {
        for (const auto& entry : values)
            if (matchesPattern(entry.first, pattern) && !image(entry.first).empty())
                return image(entry.first);
        return {};
    }

    /// A Color() or a Vector3().
    Vec4 vector(const std::string& key, Vec4 otherwise) const {
        std::string value = text(key);
        std::ranges::replace_if(value, [](char c) { return c == ',' || c == ')'; }, ' ');
        const std::vector<double> numbers = leadingNumbers(value.substr(value.find('(') + 1));
        for (int i = 0; i < std::min<int>(4, static_cast<int>(numbers.size())); ++i)
            otherwise[i] = moderate(numbers[i]);
        return otherwise;
    }

    MaterialChannel channel(const std::string& name, float factor) const {
        const int chosen = static_cast<int>(number(name + "_texture_channel", 0));
        return {image(name + "_texture"), std::clamp(chosen, 0, MaterialChannel::kGrey), number(name, factor)};
    }

private:
    std::map<std::string, std::string> images_; ///< by their ids
};

SurfaceFinish godotFinish(const GodotResource& resource) {
    SurfaceFinish finish{.roughness = resource.channel("roughness", 1), .metallic = resource.channel("metallic", 0)};
    if (resource.flag("normal_enabled")) {
        finish.normal = resource.image("normal_texture");
        finish.normalScale = resource.number("normal_scale", 1);
    }
    if (resource.flag("ao_enabled"))
        finish.occlusion = resource.channel("ao", 1);
    if (const std::string orm = resource.image("orm_texture"); !orm.empty())
        finish = {finish.normal, finish.normalScale, {orm, 0}, {orm, 1}, {orm, 2}};
    return finish;
}

Blend godotBlend(const GodotResource& resource) {
    const float transparency = resource.number("transparency", resource.flag("flags_transparent") ? 1 : 0);
    if (resource.number("blend_mode", 0) == 1)
        return Blend::Add;
    // 2 is the alpha scissor, and 3 the alpha hash.
    return transparency == 0 ? Blend::Opaque : transparency == 2 || transparency == 3 ? Blend::Mask : Blend::Alpha;
}

/// { Srgba = { red = 1, ... } }, { LinearRgba = { ... } }, or the fields alone, which are linear.
Vec4 bevyColour(const std::string& value, float otherwise) {
    const auto part = [&](std::string_view name, float fallback) {
        return moderate(parseNumber(fieldOf(value, name)).value_or(fallback));
    };
    const Vec3 colour{part("red", otherwise), part("green", otherwise), part("blue", otherwise)};
    const bool isLinear = !value.empty() && value.find("Srgba") == std::string::npos;
    return glm::clamp(Vec4(isLinear ? encoded(colour) : colour, part("alpha", 1)), 0.F, 1.F);
}

Blend bevyBlend(const std::string& mode) {
    constexpr std::pair<std::string_view, Blend> kModes[] = {
        {"*Mask*", Blend::Mask},   {"*AlphaToCoverage*", Blend::Mask},
        {"*Blend*", Blend::Alpha}, {"*Premultiplied*", Blend::Alpha},
        {"*Add*", Blend::Add},     {"*Multiply*", Blend::Multiply}};
    for (const auto& [pattern, blend] : kModes)
        if (matchesPattern(mode.substr(0, mode.find('#')), pattern))
            return blend;
    return Blend::Opaque;
}

} // namespace

std::optional<TextureMaterial> readGodotMaterial(const FoundFile& file, const FileSystem& files) {
    const GodotResource resource(file, files);
    if (resource.type() == "ShaderMaterial")
        return TextureMaterial{.albedo = resource.imageLike("shader_param*albedo*"),
                               .finish = {.normal = resource.imageLike("shader_param*normal*")}};
    if (resource.type().find("Material") == std::string::npos)
        return std::nullopt;
    const Vec2 stScale = resource.vector("uv1_scale", Vec4(1));
    TextureMaterial material{.albedo = resource.image("albedo_texture"),
                             .colour = glm::clamp(resource.vector("albedo_color", Vec4(1)), 0.F, 1.F),
                             .blend = godotBlend(resource),
                             .stScale = stScale.x * stScale.y == 0 ? Vec2(1) : stScale,
                             .twoSided = resource.number("cull_mode", 0) == 2,
                             .lit = resource.number("shading_mode", 1) != 0 && !resource.flag("flags_unshaded"),
                             .finish = godotFinish(resource)};
    // The even filters are the nearest ones. Godot 3 keeps the filter with the image instead.
    if (resource.type() != "SpatialMaterial")
        material.nearest = static_cast<int>(resource.number("texture_filter", 3)) % 2 == 0;
    if (resource.flag("emission_enabled")) {
        material.emission = resource.image("emission_texture");
        const bool tints = material.emission.empty() || resource.number("emission_operator", 0) == 1;
        const Vec3 colour = tints ? resource.vector("emission", Vec4(0)) : Vec4(1);
        const Vec3 linear{srgbToLinear(colour.r), srgbToLinear(colour.g), srgbToLinear(colour.b)};
        material.emissionColour =
            encoded(linear * resource.number("emission_energy_multiplier", resource.number("emission_energy", 1)));
    }
    return material;
}

TextureMaterial readBevyMaterial(const FoundFile& file, const FileSystem& files) {
    Properties properties;
    std::optional<FoundFile> next = file;
    for (int count = 0; next && count <= kMaxAncestors; ++count) {
        properties.add(*next, files, "[material]");
        next = files.find(resolved(firstValue(properties.text("inherits")), "/", *next));
        properties.values.erase("inherits");
    }
    if (next)
        files.diagnostics().warn(
            fmt::format("the material inherits from over {} others, or from itself; the rest are ignored",
                        kMaxAncestors),
            {file.where()});
    const auto image = [&](const std::string& key) {
        constexpr std::string_view kName = "${name}";
        const std::string leaf = file.name.substr(file.name.rfind('/') + 1);
        const std::string written = firstValue(properties.text(key));
        std::string path;
        std::size_t start = 0;
        for (std::size_t at = 0; (at = written.find(kName, start)) != std::string::npos; start = at + kName.size())
            path += written.substr(start, at - start) + leaf.substr(0, leaf.rfind('.'));
        return resolved(path + written.substr(start), "/", file);
    };
    const std::string packed = image("metallic_roughness_texture");
    return {.albedo = image("base_color_texture"),
            .colour = bevyColour(properties.text("base_color"), 1),
            .emission = image("emissive_texture"),
            .emissionColour = bevyColour(properties.text("emissive"), 0),
            .blend = bevyBlend(properties.text("alpha_mode")),
            .twoSided = properties.flag("double_sided"),
            .lit = !properties.flag("unlit"),
            .finish = {.normal = image("normal_map_texture"),
                       .occlusion = {image("occlusion_texture")},
                       .roughness = {packed, 1, properties.number("perceptual_roughness", 0.5F)},
                       .metallic = {packed, 2, properties.number("metallic", 0)}}};
}

} // namespace q3kiln
