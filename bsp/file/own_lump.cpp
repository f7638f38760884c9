#include "bsp/file/own_lump.h"

#include "bsp/file/entity_lump.h"
#include "bsp/file/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace q3kiln::bsp_file {
namespace {

/// The lump's content. A list that is empty has nothing to say.
struct Content {
    int surfaceCount = 0;
    int entityCount = 0;
    int pageCount = 0; ///< deluxemaps included
    bool hasDeluxemaps = false;
    bool hasSource = false;
    LevelSource source;
    std::vector<BakeSettings> bake;
    std::vector<MapPlace> places;
    std::vector<MapPlace> brushPlaces;
    std::vector<std::vector<ChartPoint>> unwrapped; ///< for each surface, of all its vertices or of none
    /// As they were before the standard lumps' limits changed them; empty for each that is unchanged.
    std::vector<Entity> entities;
    std::vector<std::string> shaderNames;
    std::vector<std::string> fogNames;
};

/// Every field of the lump. To keep a new setting, add a line here and a row to docs/formats.md.
void describe(auto& fields, Is<Content> auto& content) {
    fields.value("surfaces", content.surfaceCount);
    fields.value("entities", content.entityCount);
    fields.value("pages", content.pageCount);
    fields.value("deluxemaps", content.hasDeluxemaps);
    fields.value("entity.keys", content.entities);
    fields.value("shader.name", content.shaderNames);
    fields.value("fog.name", content.fogNames);

    fields.value("source", content.hasSource);
    fields.value("mapName", content.source.mapName);
    fields.value("sampleSize", content.source.sampleSize);
    fields.value("minSampleSize", content.source.minSampleSize);
    fields.value("sealed", content.source.sealed);
    fields.value("entity.place", content.source.entityPlaces);
    fields.column("light.keys", content.source.lights, &SourceEntity::keys);
    fields.column("light.place", content.source.lights, &SourceEntity::place);
    fields.column("group.name", content.source.groups, &Group::name);
    fields.column("group.isLayer", content.source.groups, &Group::isLayer);
    fields.column("group.parent", content.source.groups, &Group::parent);

    fields.value("surface.place", content.places);
    fields.column("surface.sampleSize", content.bake, &BakeSettings::sampleSize);
    fields.column("surface.sampleScale", content.bake, &BakeSettings::sampleScale);
    fields.column("surface.castShadows", content.bake, &BakeSettings::castShadows);
    fields.column("surface.receiveShadows", content.bake, &BakeSettings::receiveShadows);
    fields.column("surface.ambient", content.bake, &BakeSettings::ambient);
    fields.column("surface.shadeAngle", content.bake, &BakeSettings::shadeAngle);
    fields.column("surface.lightmapped", content.bake, &BakeSettings::lightmapped);
    fields.rareColumn("surface.diffuseBoost", content.bake, &BakeSettings::diffuseBoost);
    fields.rareColumn("surface.lightBoost", content.bake, &BakeSettings::lightBoost);
    fields.rareColumn("surface.dirty", content.bake, &BakeSettings::dirty);
    fields.rareList("importance", content.source.importance);
    fields.rareColumn("surface.charting", content.bake, &BakeSettings::charting);
    fields.rareList("surface.unwrapped", content.unwrapped);
    fields.rareColumn("surface.minLight", content.bake, &BakeSettings::minLight);
    fields.rareList("brush.place", content.brushPlaces);
}

class FieldWriter {
public:
    FieldWriter() { out_(kOwnLumpVersion); }

    void value(std::string_view name, const auto& field) {
        const std::size_t start = open(name);
        put(field);
        close(start);
    }

    template <class Row, class T>
    void column(std::string_view name, const std::vector<Row>& rows, T Row::* member) {
        const std::size_t start = open(name);
        putCount(rows.size());
        for (const Row& row : rows)
            put(row.*member);
        close(start);
    }

    /// These two write nothing while the field has its default.
    template <class Row, class T>
    void rareColumn(std::string_view name, const std::vector<Row>& rows, T Row::* member) {
        if (std::ranges::any_of(rows, [&](const Row& row) { return row.*member != Row{}.*member; }))
            column(name, rows, member);
    }

    void rareList(std::string_view name, const auto& list) {
        if (!list.empty())
            value(name, list);
    }

    std::string finish() { return std::move(out_.bytes); }

private:
    std::size_t open(std::string_view name) {
        put(std::string(name));
        putCount(0);
        return out_.bytes.size();
    }

    void close(std::size_t start) {
        const auto length = static_cast<std::uint32_t>(out_.bytes.size() - start);
        std::memcpy(&out_.bytes[start - sizeof length], &length, sizeof length);
    }

    void putCount(std::size_t count) { out_(static_cast<std::uint32_t>(count)); }
    void put(int number) { out_(number); }
    void put(float number) { out_(number); }
    void put(bool flag) { out_(static_cast<std::uint8_t>(flag)); }
    void put(const Vec3& vector) { out_(vector); }
    void put(const Plane& plane) { out_(plane.normal, plane.dist); }
    void put(const MapPlace& place) { out_(place.entity, place.brush, place.line, place.group); }
    void put(const Entity& entity) { put(entity.pairs); }

    void put(const ChartPoint& point) { out_(point.chart, point.uv); }

    void put(const Charting& charting) {
        out_(static_cast<int>(charting.method), charting.stretch, charting.layout, charting.instance, charting.scale);
    }

    void put(const std::string& text) {
        putCount(text.size());
        out_.bytes += text;
    }

    void put(const std::pair<std::string, std::string>& pair) {
        put(pair.first);
        put(pair.second);
    }

    template <class T>
    void put(const std::optional<T>& maybe) {
        put(maybe.has_value());
        if (maybe)
            put(*maybe);
    }

    template <class T>
    void put(const std::vector<T>& list) {
        putCount(list.size());
        for (const T& item : list)
            put(item);
    }

    Writer out_;
};

class FieldReader {
public:
    FieldReader(Reader& in, const Error& damaged) : damaged_(damaged) {
        while (!in.atEnd()) {
            const std::string_view name = sized(in);
            fields_.emplace(name, sized(in));
        }
    }

    void value(std::string_view name, auto& field) {
        if (std::optional<Reader> in = find(name))
            get(*in, field);
    }

    template <class Row, class T>
    void column(std::string_view name, std::vector<Row>& rows, T Row::* member) {
        std::optional<Reader> in = find(name);
        if (!in)
            return;
        const auto count = in->next<std::uint32_t>();
        if (!rows.empty() && rows.size() != count)
            throw Error(damaged_);
        for (std::size_t i = 0; i < count; ++i) {
            if (i == rows.size())
                rows.emplace_back();
            get(*in, rows[i].*member);
        }
    }

    void rareColumn(std::string_view name, auto& rows, auto member) { column(name, rows, member); }
    void rareList(std::string_view name, auto& list) { value(name, list); }

private:
    static std::string_view sized(Reader& in) { return in.take(in.next<std::uint32_t>()); }

    std::optional<Reader> find(std::string_view name) const {
        const auto found = fields_.find(name);
        return found != fields_.end() ? std::optional(Reader(found->second, damaged_)) : std::nullopt;
    }

    static void get(Reader& in, int& number) { in(number); }
    static void get(Reader& in, bool& flag) { flag = in.next<std::uint8_t>() != 0; }
    static void get(Reader& in, std::string& text) { text = sized(in); }
    static void get(Reader& in, MapPlace& place) { in(place.entity, place.brush, place.line, place.group); }
    void get(Reader& in, Entity& entity) { get(in, entity.pairs); }

    void get(Reader& in, float& number) {
        in(number);
        if (!std::isfinite(number))
            throw Error(damaged_);
    }

    void get(Reader& in, Vec3& vector) {
        for (int axis = 0; axis < 3; ++axis)
            get(in, vector[axis]);
    }

    void get(Reader& in, Plane& plane) {
        get(in, plane.normal);
        get(in, plane.dist);
    }

    static void get(Reader& in, std::pair<std::string, std::string>& pair) {
        get(in, pair.first);
        get(in, pair.second);
    }

    void get(Reader& in, ChartPoint& point) {
        in(point.chart);
        get(in, point.uv.x);
        get(in, point.uv.y);
    }

    void get(Reader& in, Charting& charting) {
        const auto method = in.next<std::uint32_t>();
        get(in, charting.stretch);
        in(charting.layout, charting.instance);
        get(in, charting.scale);
        if (method > static_cast<std::uint32_t>(Charting::Method::Borrow) || charting.scale <= 0)
            throw Error(damaged_);
        charting.method = static_cast<Charting::Method>(method);
    }

    template <class T>
    void get(Reader& in, std::optional<T>& maybe) {
        if (in.next<std::uint8_t>() != 0)
            get(in, maybe.emplace());
    }

    /// The list grows as it is read, so a false count allocates nothing.
    template <class T>
    void get(Reader& in, std::vector<T>& list) {
        for (auto count = in.next<std::uint32_t>(); count > 0; --count)
            get(in, list.emplace_back());
    }

    const Error& damaged_;
    std::map<std::string_view, std::string_view> fields_;
};

std::string fitted(const std::string& name) {
    return name.substr(0, kNameBytes - 1);
}

/// For each item, its original if `limit` changes it. Empty if it changes none.
template <class Item, class Get, class Limit>
auto changedBy(Limit limit, const std::vector<Item>& items, Get get) {
    std::vector<std::remove_cvref_t<std::invoke_result_t<Get, const Item&>>> originals;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (const auto& original = std::invoke(get, items[i]); limit(original) != original) {
            originals.resize(items.size());
            originals[i] = original;
        }
    }
    return originals;
}

/// Puts back each original, unless another tool has since edited what it was changed to.
template <class Item, class Get, class Limit, class T>
void restore(Limit limit, std::vector<Item>& items, Get get, const std::vector<T>& originals) {
    for (std::size_t i = 0; i < std::min(items.size(), originals.size()); ++i)
        if (T& stored = std::invoke(get, items[i]); originals[i] != T{} && limit(originals[i]) == stored)
            stored = originals[i];
}

bool keepsContract(const Content& content) {
    const LevelSource& source = content.source;
    const auto isPlace = [&](const MapPlace& place) {
        return place.group >= -1 && place.group < static_cast<int>(source.groups.size());
    };
    const auto isBake = [](const BakeSettings& bake) {
        return bake.sampleScale > 0 && bake.sampleSize.value_or(1) > 0 && bake.diffuseBoost >= 0 &&
               bake.lightBoost >= 0;
    };
    for (int i = 0; i < static_cast<int>(source.groups.size()); ++i)
        if (source.groups[i].parent < -1 || source.groups[i].parent >= i)
            return false;
    return source.sampleSize > 0 && source.minSampleSize >= 0 &&
           std::all_of(content.bake.begin(), content.bake.end(), isBake) &&
           std::all_of(content.places.begin(), content.places.end(), isPlace) &&
           std::all_of(content.brushPlaces.begin(), content.brushPlaces.end(), isPlace) &&
           std::all_of(source.entityPlaces.begin(), source.entityPlaces.end(), isPlace) &&
           std::all_of(source.lights.begin(), source.lights.end(), [&](auto& light) { return isPlace(light.place); });
}

void apply(Content content, Level& level) {
    restore(engineSafe, level.entities, std::identity{}, content.entities);
    restore(fitted, level.shaders, &LevelShader::name, content.shaderNames);
    restore(fitted, level.fogs, &Fog::shader, content.fogNames);
    content.bake.resize(level.surfaces.size());
    content.places.resize(level.surfaces.size());
    for (std::size_t i = 0; i < level.surfaces.size(); ++i) {
        level.surfaces[i].bake = content.bake[i];
        level.surfaces[i].place = content.places[i];
        std::vector<Vertex>& vertices = level.surfaces[i].vertices;
        if (i < content.unwrapped.size() && content.unwrapped[i].size() == vertices.size())
            for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex)
                vertices[vertex].unwrapped = content.unwrapped[i][vertex];
    }
    for (std::size_t i = 0; content.brushPlaces.size() == level.brushes.size() && i < level.brushes.size(); ++i)
        level.brushes[i].place = content.brushPlaces[i];
    // After another tool has added or removed entities, their places are unknown.
    if (static_cast<std::size_t>(content.entityCount) != level.entities.size())
        content.source.entityPlaces.clear();
    content.source.entityPlaces.resize(level.entities.size());
    if (content.hasSource)
        level.source = std::move(content.source);
}

} // namespace

std::string encodeOwnLump(const Level& level) {
    Content content{.surfaceCount = static_cast<int>(level.surfaces.size()),
                    .entityCount = static_cast<int>(level.entities.size()),
                    .pageCount = static_cast<int>(level.lightmaps.size() + level.deluxemaps.size()),
                    .hasDeluxemaps = !level.deluxemaps.empty(),
                    .hasSource = level.source.has_value(),
                    .source = level.source.value_or(LevelSource{}),
                    .entities = changedBy(engineSafe, level.entities, std::identity{}),
                    .shaderNames = changedBy(fitted, level.shaders, &LevelShader::name),
                    .fogNames = changedBy(fitted, level.fogs, &Fog::shader)};
    const auto hasSettings = [](const Surface& s) { return s.bake != BakeSettings{} || s.place != MapPlace{}; };
    if (std::any_of(level.surfaces.begin(), level.surfaces.end(), hasSettings)) {
        for (const Surface& surface : level.surfaces) {
            content.bake.push_back(surface.bake);
            content.places.push_back(surface.place);
        }
    }
    for (std::size_t i = 0; i < level.surfaces.size(); ++i) {
        const std::vector<Vertex>& vertices = level.surfaces[i].vertices;
        if (!vertices.empty() && vertices[0].unwrapped.chart >= 0) {
            content.unwrapped.resize(level.surfaces.size());
            std::ranges::transform(vertices, std::back_inserter(content.unwrapped[i]), &Vertex::unwrapped);
        }
    }
    if (level.source &&
        std::ranges::any_of(level.brushes, [](const Brush& brush) { return brush.place != MapPlace{}; }))
        std::ranges::transform(level.brushes, std::back_inserter(content.brushPlaces), &Brush::place);
    FieldWriter fields;
    describe(fields, content);
    return fields.finish();
}

OwnLumpFacts applyOwnLump(std::string_view bytes, Level& level, const std::string& file, Diagnostics& diagnostics) {
    const Error damaged(fmt::format("the BSP's {} lump is damaged; compile its map again", kOwnLumpName), {file});
    Reader in(bytes, damaged);
    if (const auto version = in.next<std::uint32_t>(); version > kOwnLumpVersion) {
        diagnostics.warn(fmt::format("a later q3kiln wrote this BSP (its {} lump is version {}, not {}), so its lights "
                                     "and bake settings are not read; update q3kiln or compile the map again",
                                     kOwnLumpName, version, kOwnLumpVersion),
                         {file});
        return {};
    }
    Content content;
    FieldReader fields(in, damaged);
    describe(fields, content);
    if (!keepsContract(content))
        throw Error(damaged);
    if (static_cast<std::size_t>(content.surfaceCount) != level.surfaces.size()) {
        diagnostics.warn("another tool has changed this BSP's surfaces, so the lights and bake settings that q3kiln "
                         "kept in it are not read; compile the map again to light it",
                         {file});
        return {};
    }
    OwnLumpFacts facts;
    if (static_cast<std::size_t>(content.pageCount) == level.lightmaps.size())
        facts.hasDeluxemaps = content.hasDeluxemaps;
    apply(std::move(content), level);
    return facts;
}

} // namespace q3kiln::bsp_file
