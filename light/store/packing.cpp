#include "q3kiln/light/store/packing.h"

#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_rect_pack.h>

#include <algorithm>
#include <deque>
#include <numeric>

namespace q3kiln {

std::vector<Placement> packRectangles(const std::vector<IVec2>& sizes, int pageSize) {
    std::deque<int> waiting(sizes.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    std::stable_sort(waiting.begin(), waiting.end(), [&](int a, int b) {
        return std::pair(sizes[a].y, sizes[a].x) > std::pair(sizes[b].y, sizes[b].x);
    });
    std::vector<Placement> placements(sizes.size());
    std::vector<stbrp_node> nodes(pageSize);
    for (int page = 0; !waiting.empty(); ++page) {
        stbrp_context context;
        stbrp_init_target(&context, pageSize, pageSize, nodes.data(), pageSize);
        stbrp_setup_heuristic(&context, STBRP_HEURISTIC_Skyline_BL_sortHeight);
        // Tallest first, one at a time so that the order is ours. Nothing as wide as a rectangle that failed is
        // tried again until a lower one comes up.
        IVec2 failed{pageSize + 1};
        for (auto next = waiting.begin(); next != waiting.end();) {
            const IVec2 size = sizes[*next];
            if (size.y == failed.y && size.x >= failed.x) {
                next = std::partition_point(next, waiting.end(), [&](int other) {
                    return sizes[other].y == failed.y && sizes[other].x >= failed.x;
                });
                continue;
            }
            stbrp_rect rectangle{};
            rectangle.w = static_cast<stbrp_coord>(size.x);
            rectangle.h = static_cast<stbrp_coord>(size.y);
            if (stbrp_pack_rects(&context, &rectangle, 1) == 0) {
                failed = size;
                continue;
            }
            placements[*next] = {page, {rectangle.x, rectangle.y}};
            next = waiting.erase(next);
        }
    }
    return placements;
}

void fillFromNearest(std::vector<int>& grid, int width) {
    const auto size = static_cast<int>(grid.size());
    if (std::none_of(grid.begin(), grid.end(), [](int value) { return value < 0; }))
        return;
    std::vector<int> queue;
    queue.reserve(grid.size());
    for (int index = 0; index < size; ++index)
        if (grid[index] >= 0)
            queue.push_back(index);
    for (std::size_t next = 0; next < queue.size() && queue.size() < grid.size(); ++next) {
        const int from = queue[next];
        const int column = from % width;
        for (const int to :
             {column > 0 ? from - 1 : -1, column + 1 < width ? from + 1 : -1, from - width, from + width}) {
            if (to >= 0 && to < size && grid[to] < 0) {
                grid[to] = grid[from];
                queue.push_back(to);
            }
        }
    }
}

} // namespace q3kiln
