#include "bsp/tools/map_text.h"

#include "bsp/file/entity_lump.h"
#include "bsp/map/projections.h"
#include "core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr double kUsualScale = 0.5;

/// Without an exponent, which some editors cannot read.
std::string numbers(std::initializer_list<double> values, int decimals = 6) {
    std::string text;
    for (const double value : values) {
        std::string digits = fmt::format("{:.{}f}", value, decimals);
        digits.erase(digits.find_last_not_of('0') + 1);
        digits.erase(digits.find_last_not_of('.') + 1);
        text += (text.empty() ? "" : " ") + (digits == "-0" ? "0" : digits);
    }
    return text;
}

std::string textureName(std::string name) {
    constexpr std::string_view kFolder = "textures/";
    name = startsWithIgnoringCase(name, kFolder) ? name.substr(kFolder.size()) : "../" + name;
    std::ranges::replace_if(name, [](char c) { return c == '"' || static_cast<unsigned char>(c) < ' '; }, '_');
    return name.empty() || name.find_first_of(" (){}") != std::string::npos ? '"' + name + '"' : name;
}

/// The same texels on `plane`, by axes that have nothing along `direction`.
TextureProjection castAlong(const DVec3& direction, TextureProjection projection, const DPlane& plane) {
    const DVec2 excess =
        DVec2(glm::dot(projection.u, direction), glm::dot(projection.v, direction)) / glm::dot(plane.normal, direction);
    projection.u -= plane.normal * excess.x;
    projection.v -= plane.normal * excess.y;
    projection.offset += excess * plane.dist;
    return projection;
}

std::string valveAlignment(const TextureProjection& texels) {
    const auto scaleOf = [](const DVec3& axis) { return glm::length(axis) > 1e-7 ? 1 / glm::length(axis) : 1e7; };
    const DVec2 scale{scaleOf(texels.u), scaleOf(texels.v)};
    const DVec3 u = texels.u * scale.x;
    const DVec3 v = texels.v * scale.y;
    return fmt::format("[ {} {} ] [ {} {} ] 0 {}", numbers({u.x, u.y, u.z}, 9), numbers({texels.offset.x}, 3),
                       numbers({v.x, v.y, v.z}, 9), numbers({texels.offset.y}, 3), numbers({scale.x, scale.y}, 9));
}

std::string classicAlignment(const TextureProjection& texels, const DPlane& plane) {
    const TextureProjection base = classicProjection(plane.normal, DVec2{0}, 0, DVec2{1});
    const TextureProjection cast = castAlong(glm::cross(base.u, base.v), texels, plane);
    const double degrees = std::atan2(-glm::dot(cast.u, base.v), glm::dot(cast.u, base.u)) / kRadiansPerDegree;
    const TextureProjection turned = classicProjection(plane.normal, DVec2{0}, degrees, DVec2{1});
    const auto scaleOf = [](double rate) { return std::abs(rate) > 1e-7 ? 1 / rate : 1e7; };
    return numbers({cast.offset.x, cast.offset.y, degrees, scaleOf(glm::dot(cast.u, turned.u)),
                    scaleOf(glm::dot(cast.v, turned.v))},
                   7);
}

std::string primitiveMatrix(const TextureProjection& repeats, const DPlane& plane) {
    const TextureProjection base = primitiveProjection(plane.normal, {1, 0, 0}, {0, 1, 0});
    const TextureProjection cast = castAlong(plane.normal, repeats, plane);
    return fmt::format("( ( {} ) ( {} ) )",
                       numbers({glm::dot(cast.u, base.u), glm::dot(cast.u, base.v), cast.offset.x}, 12),
                       numbers({glm::dot(cast.v, base.u), glm::dot(cast.v, base.v), cast.offset.y}, 12));
}

std::string faceText(const WrittenFace& face, bool detail, MapForm form, const Assets& assets) {
    const auto& [a, b, c] = face.points;
    const DVec3 normal = glm::normalize(glm::cross(c - a, b - a));
    const DPlane plane{normal, glm::dot(normal, a)};
    const DVec2 size = assets.textureSize(assets.shader(face.shader));
    TextureProjection texels = classicProjection(normal, DVec2{0}, 0, DVec2{kUsualScale});
    if (const std::optional<TextureProjection>& own = face.projection)
        texels = {own->u * size.x, own->v * size.y, own->offset * size};
    std::string text;
    for (const DVec3& point : face.points)
        text += fmt::format("( {} ) ", numbers({point.x, point.y, point.z}));
    if (form == MapForm::BrushPrimitives)
        text += primitiveMatrix({texels.u / size.x, texels.v / size.y, texels.offset / size}, plane) + ' ' +
                textureName(face.shader);
    else
        text += textureName(face.shader) + ' ' +
                (form == MapForm::Valve ? valveAlignment(texels) : classicAlignment(texels, plane));
    return text + fmt::format(" {} 0 0\n", detail ? contents::kDetail : 0);
}

std::string brushText(const WrittenBrush& brush, MapForm form, const Assets& assets) {
    std::string faces;
    for (const WrittenFace& face : brush.faces)
        faces += faceText(face, brush.detail, form, assets);
    return form == MapForm::BrushPrimitives ? "brushDef\n{\n" + faces + "}\n" : faces;
}

std::string patchText(const MapPatch& patch) {
    std::string text =
        fmt::format("patchDef2\n{{\n{}\n( {} {} 0 0 0 )\n(\n", textureName(patch.shader), patch.size.x, patch.size.y);
    for (int column = 0; column < patch.size.x; ++column) {
        text += '(';
        for (int row = 0; row < patch.size.y; ++row) {
            const auto& [at, st] = patch.points[row * patch.size.x + column];
            text += fmt::format(" ( {} )", numbers({at.x, at.y, at.z, st.x, st.y}));
        }
        text += " )\n";
    }
    return text + ")\n}\n";
}

} // namespace

std::string mapText(const std::vector<WrittenEntity>& entities, MapForm form, const Assets& assets) {
    constexpr const char* kTrenchBroomFormats[] = {"Quake3 (Valve)", "Quake3", "Quake3 (legacy)"};
    std::string text = fmt::format("// Game: q3kiln\n// Format: {}\n", kTrenchBroomFormats[static_cast<int>(form)]);
    for (const WrittenEntity& entity : entities) {
        text += fmt::format("// entity {}\n{{\n", &entity - entities.data());
        // An editor takes a backslash before the closing quote for an escape.
        for (const auto& [key, value] : engineSafe(entity.keys).pairs)
            text += fmt::format("\"{}{}\" \"{}{}\"\n", key, key.ends_with('\\') ? " " : "", value,
                                value.ends_with('\\') ? " " : "");
        int number = 0;
        for (const WrittenBrush& brush : entity.brushes)
            text += fmt::format("// brush {}\n{{\n{}}}\n", number++, brushText(brush, form, assets));
        for (const MapPatch& patch : entity.patches)
            text += fmt::format("// brush {}\n{{\n{}}}\n", number++, patchText(patch));
        text += "}\n";
    }
    return text;
}

} // namespace q3kiln
