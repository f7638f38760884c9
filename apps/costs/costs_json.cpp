#include "apps/costs/costs.h"
#include "apps/job/level_summary.h"
#include "bsp/level/level_queries.h"
#include "core/embedded_file.h"
#include "core/encodings.h"
#include "core/parallel.h"
#include "q3kiln/bsp/flags.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace q3kiln {

/// From page/.
std::span<const EmbeddedFile> costsPageFiles();

namespace {

using Json = nlohmann::ordered_json;

/// The engine multiplies stored light by two to this power.
constexpr int kLightShift = 2;

double rounded(double value, double steps) {
    return std::round(value * steps) / steps + 0.0;
}

Json orNull(bool known, Json value) {
    return known ? std::move(value) : Json(nullptr);
}

Json pointJson(const Vec3& point) {
    return {rounded(point.x, 8), rounded(point.y, 8), rounded(point.z, 8)};
}

Json surfaceJson(const Costs& costs, std::size_t number) {
    const SurfaceCost& cost = costs.surfaces[number];
    Json errors = Json::array();
    for (const auto& [found, name] : {std::pair{cost.texels.overlapping, "overlapping"},
                                      {cost.texels.outOfRange, "outOfRange"},
                                      {cost.texels.unmapped, "unmapped"}})
        if (found)
            errors.push_back(name);
    return {{"surface", number},
            {"shader", cost.shader},
            {"model", cost.model},
            {"entity", orNull(cost.place.entity >= 0, cost.place.entity)},
            {"brush", orNull(cost.place.brush >= 0, cost.place.brush)},
            {"line", orNull(cost.place.line > 0, cost.place.line)},
            {"layer", orNull(!cost.layer.empty(), cost.layer)},
            {"group", orNull(!cost.group.empty(), cost.group)},
            {"min", pointJson(cost.bounds.min)},
            {"max", pointJson(cost.bounds.max)},
            {"lightmapped", cost.lightmapped},
            {"luxelSize", orNull(cost.texels.luxelSize > 0, rounded(cost.texels.luxelSize, 100))},
            {"luxels", std::llround(cost.texels.luxels)},
            {"unusedTexels", std::llround(cost.texels.unused)},
            {"lightmappedBytes",
             orNull(cost.lightmappedBytes.has_value(), std::llround(cost.lightmappedBytes.value_or(0)))},
            {"vertexLitBytes", cost.vertexLitBytes},
            {"timeShare", costs.time ? Json(rounded(costs.time->shareOf(cost.seconds), 1e8)) : Json(nullptr)},
            {"errors", std::move(errors)}};
}

Json secondsJson(const TimeTotals& time) {
    return {{"total", rounded(time.total, 1e6)},
            {"surfaces", rounded(time.surfaces, 1e6)},
            {"grid", rounded(time.grid, 1e6)},
            {"other", rounded(time.other(), 1e6)}};
}

Json asJson(const Costs& costs) {
    Json json{{"pageBytes", costs.pageBytes},
              {"luxels", costs.luxels},
              {"unusedTexels", costs.unusedTexels},
              {"freeTexels", costs.freeTexels()},
              {"cpuSeconds", costs.time ? secondsJson(*costs.time) : Json(nullptr)}};
    Json& surfaces = json["surfaces"] = Json::array();
    for (std::size_t number = 0; number < costs.surfaces.size(); ++number)
        surfaces.push_back(surfaceJson(costs, number));
    return json;
}

std::string textOf(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// The first texel and the length of each run of texels along a row.
std::vector<int> runsOf(const std::vector<int>& texels, int width) {
    std::vector<int> runs;
    for (std::size_t index = 0; index < texels.size(); ++index) {
        if (index > 0 && texels[index] == texels[index - 1] + 1 && texels[index] % width != 0)
            ++runs.back();
        else
            runs.insert(runs.end(), {texels[index], 1});
    }
    return runs;
}

Json pageJson(const PageSurvey& survey, Image page) {
    for (Rgba8& texel : page.pixels)
        texel = Rgba8(shiftLight(texel, kLightShift), 255);
    Json charts = Json::array();
    for (const ChartBox& box : survey.charts)
        charts.push_back({box.min.x, box.min.y, box.max.x - box.min.x + 1, box.max.y - box.min.y + 1});
    Json footprints = Json::array();
    for (const ReadTexels& footprint : survey.footprints)
        footprints.push_back({{"surface", footprint.surface}, {"runs", runsOf(footprint.texels, page.width)}});
    return {{"width", page.width},
            {"height", page.height},
            {"picture", "data:image/png;base64," + base64(encodePng(page))},
            {"charts", std::move(charts)},
            {"footprints", std::move(footprints)},
            {"overlapping", runsOf(survey.overlapping, page.width)},
            {"unmapped", runsOf(survey.unmapped, page.width)}};
}

/// With no "<" in it, no name can end the script element that holds it.
std::string inertInPage(std::string_view json) {
    std::string text;
    for (const char c : json)
        text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
    return text;
}

std::string pageFile(std::string_view name) {
    return std::string(std::ranges::find(costsPageFiles(), name, &EmbeddedFile::path)->bytes);
}

} // namespace

std::string costsJson(const Costs& costs) {
    return textOf(asJson(costs));
}

std::string costsPage(const Costs& costs, const Level& level, const std::string& name) {
    std::vector<Json> pages(costs.pages.size());
    parallelFor(pages.size(),
                [&](std::size_t page) { pages[page] = pageJson(costs.pages[page], level.lightmaps[page]); });
    Json data = asJson(costs);
    for (std::size_t number = 0; number < costs.surfaces.size(); ++number) {
        // The page adds luxels up, so it rounds them last.
        data["surfaces"][number]["luxels"] = rounded(costs.surfaces[number].texels.luxels, 1e4);
        data["surfaces"][number]["sky"] =
            (level.shaders[level.surfaces[number].shader].surfaceFlags & surface_flags::kSky) != 0;
    }
    data["name"] = name;
    data["lit"] = isLit(level);
    data["pages"] = std::move(pages);
    return pageFile("costs.html") + "<style>\n" + pageFile("costs.css") +
           "</style>\n<script id=\"data\" type=\"application/json\">" + inertInPage(textOf(data)) +
           "</script>\n<script type=\"module\">\n" + pageFile("costs.js") + "</script>\n";
}

} // namespace q3kiln
