#include "light/baker/charts/chart_index.h"

#include "core/index_groups.h"
#include "light/baker/charts/layout.h"

#include <algorithm>

namespace q3kiln {

ChartIndex::ChartIndex(const Layout& layout, const std::vector<BakeMesh>& meshes) {
    int count = 0;
    for (const BakeMesh& mesh : meshes) {
        firstTriangle_.push_back(count);
        count += mesh.triangleCount();
    }
    flat_.resize(count);
    std::vector<std::pair<int, Part>> found;
    for (std::size_t chart = 0; chart < layout.charts.size(); ++chart) {
        for (const ChartTriangle& part : layout.charts[chart].triangles) {
            const SheetTriangle& whole = layout.sheets[layout.charts[chart].sheet].triangles[part.source];
            found.emplace_back(firstTriangle_[whole.mesh] + whole.triangle, Part{static_cast<int>(chart), part.uv});
            flat_[found.back().first] = &whole;
        }
    }
    for (const auto& [whole, chart, part] : layout.borrowed) {
        found.emplace_back(firstTriangle_[whole.mesh] + whole.triangle, Part{chart, whole.uv, &part});
        flat_[found.back().first] = &whole;
    }
    const IndexGroups byTriangle(count, [&](const auto& add) {
        for (std::size_t index = 0; index < found.size(); ++index)
            add(found[index].first, static_cast<int>(index));
    });
    for (int triangle = 0; triangle < count; ++triangle) {
        firstPart_.push_back(parts_.size());
        for (const int index : byTriangle[triangle])
            parts_.push_back(found[index].second);
    }
    firstPart_.push_back(parts_.size());
}

std::span<const ChartIndex::Part> ChartIndex::parts(int mesh, int triangle) const {
    const int index = firstTriangle_[mesh] + triangle;
    return std::span(parts_).subspan(firstPart_[index], firstPart_[index + 1] - firstPart_[index]);
}

int ChartIndex::chartAt(std::span<const Part> parts, const Vec2& uv) {
    int chart = parts[0].chart;
    float leastOutside = std::numeric_limits<float>::max();
    for (std::size_t index = 0; parts.size() > 1 && index < parts.size() && leastOutside > 0; ++index) {
        if (!hasArea(parts[index].uv))
            continue;
        if (const float outside = largest(-barycentric(parts[index].uv, uv)); outside < leastOutside) {
            leastOutside = outside;
            chart = parts[index].chart;
        }
    }
    return chart;
}

Bilinear bilinearAt(const LatticeBox& box, const Vec2& uv) {
    const Vec2 inside = glm::clamp(uv - Vec2(box.min), Vec2{0}, Vec2(box.size - 1));
    const IVec2 cell = glm::min(IVec2(inside), box.size - 2);
    const Vec2 t = inside - Vec2(cell);
    const std::size_t first = box.index(box.min + cell);
    return {{first, first + 1, first + box.size.x, first + box.size.x + 1},
            {(1 - t.x) * (1 - t.y), t.x * (1 - t.y), (1 - t.x) * t.y, t.x * t.y}};
}

} // namespace q3kiln
