#include "light/baker/charts/cutting.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// Triangles further than this from a wall's crossings, in luxels, share none with it.
constexpr float kWallReach = 2.5F;
/// A chart of fewer luxels is not worth dividing to save space.
constexpr std::size_t kSmallChart = 100;

struct Span {
    float min = std::numeric_limits<float>::max();
    float max = std::numeric_limits<float>::lowest();

    void add(float value) {
        min = std::min(min, value);
        max = std::max(max, value);
    }
};

Span spanOf(const FlatTriangle& uv, const Line& line) {
    Span span;
    for (const Vec2& corner : uv)
        span.add(line.side(corner));
    return span;
}

bool isMostlyInFront(const Span& span) {
    return span.min + span.max > 0;
}

/// Shares the triangles between the front and the back of the line. Those that `mustCut` picks are cut along it.
template <class MustCut>
std::array<Piece, 2> divide(const Piece& piece, const Line& line, const MustCut& mustCut,
                            bool (*goesInFront)(const Span&) = isMostlyInFront) {
    std::array<Piece, 2> halves;
    for (const ChartTriangle& triangle : piece) {
        const Span span = spanOf(triangle.uv, line);
        if (!hasArea(triangle.uv) || !mustCut(triangle, span)) {
            halves[goesInFront(span) ? 0 : 1].push_back(triangle);
            continue;
        }
        for (int side = 0; side < 2; ++side) {
            const Polygon part =
                frontPart({triangle.uv.begin(), triangle.uv.end()}, side == 0 ? line : line.flipped(), 1e-3F);
            for (std::size_t corner = 2; corner < part.size(); ++corner)
                halves[side].push_back({triangle.source, {part[0], part[corner - 1], part[corner]}});
        }
    }
    return halves;
}

bool covers(const Piece& piece, const Vec2& point) {
    return std::any_of(piece.begin(), piece.end(), [&](const ChartTriangle& triangle) {
        return hasArea(triangle.uv) && largest(-barycentric(triangle.uv, point)) < 1e-3F;
    });
}

/// The walls that still have this piece on both sides.
std::vector<ThinWall> wallsIn(const Piece& piece, std::span<const ThinWall> walls) {
    if (piece.empty())
        return {};
    const LatticeBox box = latticeAround(piece);
    std::vector<ThinWall> inside;
    for (const ThinWall& wall : walls) {
        const auto crosses = [&](const std::array<Vec2, 2>& ends) {
            return box.contains(glm::floor(ends[0])) && covers(piece, ends[0]) && covers(piece, ends[1]);
        };
        if (std::any_of(wall.crossings.begin(), wall.crossings.end(), crosses))
            inside.push_back(wall);
    }
    return inside;
}

std::array<Piece, 2> divideAtWall(const Piece& piece, const ThinWall& wall) {
    const Line along{{-wall.middle.normal.y, wall.middle.normal.x}, 0};
    Span length;
    for (const auto& crossing : wall.crossings)
        length.add(along.side(crossing[0]));
    // A triangle that ends under the wall is seen on one side only, and goes there whole.
    const float face = wall.halfThickness + 1e-3F;
    return divide(piece, wall.middle, [&](const ChartTriangle& triangle, const Span& across) {
        const Span span = spanOf(triangle.uv, along);
        return across.min < -face && across.max > face && span.max > length.min - kWallReach &&
               span.min < length.max + kWallReach;
    });
}

Line halvingLine(const LatticeBox& box) {
    const int axis = box.size.x >= box.size.y ? 0 : 1;
    const int middle = box.min[axis] + box.size[axis] / 2;
    return {axis == 0 ? Vec2{1, 0} : Vec2{0, 1}, static_cast<float>(middle)};
}

/// Divides a piece so that the back is a whole number of pages long, since halves just over half a page pack badly.
std::array<Piece, 2> divideForPages(const Piece& piece, const LatticeBox& box, int maxSide) {
    Line line = halvingLine(box);
    const int axis = line.normal.x > 0 ? 0 : 1;
    const int pages = (box.size[axis] - 2) / (maxSide - 1) + 1;
    const int end = box.min[axis] + pages / 2 * (maxSide - 1);
    line.offset = static_cast<float>(end);
    // A triangle that starts within a quarter page of the line goes to the front whole, which is still smaller.
    const auto overhangs = [&](const ChartTriangle&, const Span& span) {
        return span.max > kLatticeEpsilon && -span.min > static_cast<float>(maxSide) / 4;
    };
    return divide(piece, line, overhangs, [](const Span& span) { return span.max > kLatticeEpsilon; });
}

/// Adds the piece, or its parts if their boxes are much smaller than its own, as those of a frame or an L are.
/// Returns the area that they take.
std::size_t addCompact(Piece piece, std::vector<Piece>& pieces) {
    const LatticeBox box = latticeAround(piece);
    const auto padded = static_cast<std::size_t>(box.size.x + 1) * (box.size.y + 1);
    float covered = static_cast<float>(box.size.x + box.size.y);
    for (const ChartTriangle& triangle : piece)
        covered += std::abs(doubleArea(triangle.uv)) / 2;
    if (box.area() > kSmallChart && covered < 0.7F * static_cast<float>(box.area())) {
        auto halves = divide(piece, halvingLine(box), [](const ChartTriangle&, const Span&) { return false; });
        if (!halves[0].empty() && !halves[1].empty()) {
            const std::size_t before = pieces.size();
            const std::size_t front = addCompact(std::move(halves[0]), pieces);
            const std::size_t both = front + addCompact(std::move(halves[1]), pieces);
            if (both * 10 < padded * 8)
                return both;
            pieces.resize(before);
        }
    }
    pieces.push_back(std::move(piece));
    return padded;
}

} // namespace

Piece wholeSheet(const Sheet& sheet) {
    Piece whole;
    for (const SheetTriangle& flat : sheet.triangles)
        whole.push_back({static_cast<int>(whole.size()), flat.uv});
    return whole;
}

std::vector<Piece> cutPiece(Piece whole, const std::vector<ThinWall>& walls, int maxSide) {

    std::vector<Piece> pieces;
    std::vector<std::pair<Piece, std::vector<ThinWall>>> pending;
    pending.emplace_back(std::move(whole), walls);
    while (!pending.empty()) {
        auto [piece, standing] = std::move(pending.back());
        pending.pop_back();
        if (piece.empty())
            continue;
        if (!standing.empty()) {
            for (Piece& half : divideAtWall(piece, standing[0])) {
                std::vector<ThinWall> rest = wallsIn(half, std::span(standing).subspan(1));
                pending.emplace_back(std::move(half), std::move(rest));
            }
        } else if (const LatticeBox box = latticeAround(piece); std::max(box.size.x, box.size.y) > maxSide) {
            for (Piece& half : divideForPages(piece, box, maxSide)) {
                // A triangle with no area cannot be cut, and shows nothing.
                std::erase_if(half, [](const ChartTriangle& triangle) { return !hasArea(triangle.uv); });
                pending.emplace_back(std::move(half), std::vector<ThinWall>{});
            }
        } else {
            addCompact(std::move(piece), pieces);
        }
    }
    return pieces;
}

} // namespace q3kiln
