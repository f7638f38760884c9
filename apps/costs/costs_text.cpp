#include "apps/costs/costs.h"
#include "apps/job/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace q3kiln {
namespace {

std::string totalsText(const Costs& costs) {
    const auto share = [&](std::size_t part) {
        return 100 * static_cast<double>(part) / static_cast<double>(costs.texels);
    };
    std::string text = "Pages: none; lightmapped sizes are estimates\n";
    if (costs.texels > 0)
        text = fmt::format("Pages: {} bytes; {} luxels ({:.0f}%), {} unused texels in charts ({:.0f}%), {} free "
                           "({:.0f}%)\n",
                           costs.pageBytes, costs.luxels, share(costs.luxels), costs.unusedTexels,
                           share(costs.unusedTexels), costs.freeTexels(), share(costs.freeTexels()));
    const auto count = [&](bool SurfaceTexels::* fault) {
        return std::ranges::count_if(costs.surfaces, [&](const SurfaceCost& cost) { return cost.texels.*fault; });
    };
    if (costs.texels > 0)
        text += fmt::format("Surfaces with errors: {} overlapping, {} out of range, {} unmapped\n",
                            count(&SurfaceTexels::overlapping), count(&SurfaceTexels::outOfRange),
                            count(&SurfaceTexels::unmapped));
    if (!costs.time)
        return text + "Bake: not timed; add --time\n";
    const TimeTotals& time = *costs.time;
    return text + fmt::format("Bake: {:.2f} s of CPU; surfaces {:.0f}%, lightgrid {:.0f}%, other {:.0f}%\n", time.total,
                              100 * time.shareOf(time.surfaces), 100 * time.shareOf(time.grid),
                              100 * time.shareOf(time.other()));
}

std::string placeText(const SurfaceCost& cost) {
    const Vec3 centre = glm::round(cost.bounds.centre()) + 0.0F;
    std::string text = fmt::format("{} at ({:.0f} {:.0f} {:.0f})", cost.shader, centre.x, centre.y, centre.z);
    if (cost.place.entity >= 0)
        text += fmt::format(", entity {}", cost.place.entity);
    if (cost.place.brush >= 0)
        text += fmt::format(", brush {}", cost.place.brush);
    if (cost.place.line > 0)
        text += fmt::format(", line {}", cost.place.line);
    if (!cost.layer.empty())
        text += fmt::format(", layer \"{}\"", cost.layer);
    if (!cost.group.empty())
        text += fmt::format(", group \"{}\"", cost.group);
    return printable(std::move(text));
}

std::string rowText(const Costs& costs, std::size_t number) {
    const SurfaceCost& cost = costs.surfaces[number];
    const std::string time = costs.time ? fmt::format("{:.2f}%", 100 * costs.time->shareOf(cost.seconds)) : "-";
    const std::string bytes =
        cost.lightmappedBytes ? fmt::format("{}{:.0f}", cost.lightmapped ? "" : "~", *cost.lightmappedBytes) : "-";
    return fmt::format("{:>7} {:>7} {:>7} {:>7} {:>13} {:>12}  {}\n", number, time, std::llround(cost.texels.luxels),
                       std::llround(cost.texels.unused), bytes, cost.vertexLitBytes, placeText(cost));
}

} // namespace

std::string costsText(const Costs& costs, std::size_t top) {
    std::vector<std::size_t> order(costs.surfaces.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t number) {
        const SurfaceCost& cost = costs.surfaces[number];
        return std::array{cost.seconds, cost.texels.luxels + cost.texels.unused, cost.lightmappedBytes.value_or(0)};
    });
    order.resize(std::min(order.size(), top));

    std::string text = totalsText(costs);
    if (!order.empty())
        text += "surface    time  luxels  unused lightmapped B vertex-lit B  shader and place\n";
    for (const std::size_t number : order)
        text += rowText(costs, number);
    return text;
}

} // namespace q3kiln
