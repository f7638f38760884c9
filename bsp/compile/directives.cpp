#include "bsp/compile/directives.h"

#include "bsp/file/bsp_limits.h"
#include "bsp/level/placement.h"
#include "bsp/settings/entity_keys.h"
#include "core/box_index.h"

#include <algorithm>

namespace q3kiln {
namespace {

Vec3 modified(const Vec3& colour, const ColourMod& mod, const Vec3& normal) {
    using enum ColourMod::Kind;
    if (mod.kind == Set)
        return mod.value * 255.0F;
    if (mod.kind == Scale)
        return colour * mod.value;
    const float cosine = glm::dot(normal, mod.value);
    const float facing = mod.kind == DotProductSquared ? cosine * cosine : cosine;
    return colour * (mod.high == mod.low ? facing : (facing - mod.low) / (mod.high - mod.low));
}

void applyMods(std::span<const ColourMod> mods, Vertex& vertex) {
    Rgba8& colour = vertex.colour[0];
    for (const ColourMod& mod : mods) {
        const Vec3 before = mod.alpha ? Vec3(colour.a) : Vec3(colour);
        const Rgb8 after(glm::clamp(modified(before, mod, vertex.normal), 0.0F, 255.0F));
        colour = mod.alpha ? Rgba8(Rgb8(colour), after.x) : Rgba8(after, colour.a);
    }
}

bool isVolume(const Shader& shader) {
    return !shader.geometry.colourMods.empty() && shader.geometry.colourMods[0].kind == ColourMod::Kind::Volume;
}

/// A copy is lit apart from its original, so it cannot lie in the same chart.
DraftSurface copyOf(Surface surface, const Shader& shader) {
    if (surface.bake.charting.unwraps())
        surface.bake.charting = {};
    return {std::move(surface), &shader};
}

/// A copy with another shader, turned round if that says so or it is for the `back`, and then lifted.
DraftSurface copyWearing(Surface surface, const Shader& shader, bool back = false) {
    if (back || shader.geometry.invert)
        surface = reversed(std::move(surface));
    for (Vertex& vertex : surface.vertices)
        vertex.position += vertex.normal * shader.geometry.offset;
    return copyOf(std::move(surface), shader);
}

} // namespace

Surface reversed(Surface surface) {
    surface.normal = 0.0F - surface.normal;
    for (Vertex& vertex : surface.vertices)
        vertex.normal = 0.0F - vertex.normal;
    reverseWinding(surface);
    return surface;
}

DVec2 directedSt(const Shader& shader, const DVec3& position, DVec2 st) {
    const auto times = [](const std::array<Vec3, 2>& rows, const DVec3& v) {
        return DVec2(glm::dot(DVec3(rows[0]), v), glm::dot(DVec3(rows[1]), v));
    };
    if (shader.geometry.stVectors)
        st = times(*shader.geometry.stVectors, position);
    if (shader.geometry.stTransform)
        st = times(*shader.geometry.stTransform, DVec3(st, 1));
    // Each factor is bounded, but their product may be too large for a float. NaN fails the test too.
    return glm::all(glm::lessThanEqual(glm::abs(st), DVec2(kMaxBspCoordinate))) ? st : DVec2{0};
}

void applyColourMods(std::vector<DraftSurface>& surfaces, const std::vector<Solid>& solids) {
    std::vector<const Solid*> volumes;
    std::vector<DBounds> boxes;
    for (const Solid& solid : solids) {
        if (isVolume(*solid.content)) {
            volumes.push_back(&solid);
            boxes.push_back(solid.bounds.grown(1));
        }
    }
    const BoxIndex index(boxes);
    for (DraftSurface& draft : surfaces) {
        Surface& surface = draft.surface;
        const Shader* shader = draft.shader;
        std::vector<int> near;
        index.overlapping(boundsOf(surface), [&](int volume) { near.push_back(volume); });
        std::sort(near.begin(), near.end());
        for (Vertex& vertex : surface.vertices) {
            if (!isVolume(*shader))
                applyMods(shader->geometry.colourMods, vertex);
            for (const int volume : near)
                if (volumes[volume]->contains(vertex.position, 0.01))
                    applyMods(std::span(volumes[volume]->content->geometry.colourMods).subspan(1), vertex);
        }
    }
}

void addCopies(std::vector<DraftSurface>& surfaces, const Assets& assets) {
    std::vector<DraftSurface> copies;
    for (const DraftSurface& draft : surfaces) {
        const Surface& surface = draft.surface;
        const Shader* shader = draft.shader;
        if (!draft.drawn)
            continue;
        if (!shader->geometry.cloneShader.empty())
            copies.push_back(copyWearing(surface, assets.shader(shader->geometry.cloneShader)));
        if (!shader->geometry.backShader.empty())
            copies.push_back(copyWearing(surface, assets.shader(shader->geometry.backShader), true));
        else if ((shader->contents & contents::kFog) != 0)
            copies.push_back(copyOf(reversed(surface), *shader));
    }
    std::move(copies.begin(), copies.end(), std::back_inserter(surfaces));
}

void addCelOutlines(std::vector<DraftSurface>& surfaces, const Map& map, const Assets& assets,
                    const CompileOptions& options) {
    const Key& key = surfaceKey("_celshader");
    std::unordered_map<int, std::string_view> ownNames;
    for (const MapEntity& entity : map.entities)
        if (const std::string_view name = key.text(entity.keys); !name.empty())
            ownNames[entity.place.entity] = name;
    const std::string_view worlds = key.text(map.entities[0].keys);
    const std::string_view usual = worlds.empty() ? options.celShader : worlds;
    for (std::size_t i = 0, count = surfaces.size(); i < count; ++i) {
        const DraftSurface& draft = surfaces[i];
        const auto own = ownNames.find(draft.surface.place.entity);
        const std::string_view name = own == ownNames.end() ? usual : own->second;
        if (name.empty() || !draft.drawn || !draft.shader->isDrawn() || draft.shader->translucent ||
            draft.shader->isSky() || draft.surface.type == SurfaceType::Flare)
            continue;
        DraftSurface outline = copyWearing(draft.surface, assets.shader("textures/" + std::string(name)));
        // The engine would cull it by that plane.
        outline.surface.normal = Vec3{0};
        outline.collides = false;
        surfaces.push_back(std::move(outline));
    }
}

void addFur(std::vector<DraftSurface>& surfaces) {
    for (std::size_t i = 0, count = surfaces.size(); i < count; ++i) {
        const ShaderFur fur = surfaces[i].shader->geometry.fur;
        // The surface itself becomes the lowest layer, so it goes last.
        for (int layer = surfaces[i].drawn ? fur.layers - 1 : -1; layer >= 0; --layer) {
            DraftSurface lifted = layer > 0 ? copyOf(surfaces[i].surface, *surfaces[i].shader) : surfaces[i];
            for (Vertex& vertex : lifted.surface.vertices) {
                const float alpha = vertex.colour[0].a;
                vertex.position += vertex.normal * (static_cast<float>(layer + 1) * fur.spacing * alpha / 255);
                vertex.colour[0].a =
                    static_cast<std::uint8_t>(std::clamp(alpha - (layer > 0 ? 255 * fur.fade : 0), 0.0F, 255.0F));
            }
            lifted.surface.normal = Vec3{0};
            lifted.collides &= layer == 0;
            (layer > 0 ? surfaces.emplace_back() : surfaces[i]) = std::move(lifted);
        }
    }
}

} // namespace q3kiln
