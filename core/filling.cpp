#include "core/filling.h"

#include <algorithm>

namespace q3kiln {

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
