#include "bsp/compile/tree.h"

#include "bsp/compile/tables.h"
#include "core/parallel.h"

#include <algorithm>
#include <memory>
#include <optional>

namespace q3kiln {
namespace {

/// Only this many planes are tried at a node, which keeps the whole build near n log n.
constexpr std::size_t kMostCandidates = 32;
/// Above this many faces, a node is halved as a block would be, so that the tree's depth stays logarithmic.
constexpr std::size_t kCrowdedNode = 2048;
constexpr std::size_t kFacesWorthAThread = 128;

struct Face {
    Splitter splitter;
    int planeNumber = 0;
    double area = 0;
    DVec3 centre{0};
    DVec3 halfSize{0};

    void setWinding(Winding winding) {
        const DBounds bounds = windingBounds(winding);
        area = windingArea(winding);
        centre = bounds.centre();
        halfSize = bounds.size() / 2.0;
        splitter.winding = std::move(winding);
    }
};

/// In order of plane number, so that the faces of one plane are neighbours.
using Faces = std::vector<Face>;

enum class Place { Front, Back, On, Across };

Place placeOf(const Face& face, const DPlane& plane) {
    const double distance = plane.distanceTo(face.centre);
    if (glm::abs(distance) > glm::dot(face.halfSize, glm::abs(plane.normal)) + kOnPlane)
        return distance > 0 ? Place::Front : Place::Back;
    const auto [low, high] = distanceRange(face.splitter.winding, plane);
    if (high > kOnPlane)
        return low < -kOnPlane ? Place::Across : Place::Front;
    return low < -kOnPlane ? Place::Back : Place::On;
}

struct Candidate {
    DPlane plane;
    double area = 0;
    int rank = 0;
};

/// Hints cut first, since that is what they are for. Area portals and antiportals wait until the walls have confined
/// them to their openings.
int rankOf(SplitterKind kind) {
    if (kind == SplitterKind::Hint)
        return 2;
    return kind == SplitterKind::Wall ? 1 : 0;
}

/// The largest planes of the highest rank.
std::vector<Candidate> candidatesAmong(const Faces& faces) {
    std::vector<Candidate> candidates;
    int bestRank = 0;
    for (std::size_t i = 0; i < faces.size(); ++i) {
        if (i == 0 || faces[i].planeNumber != faces[i - 1].planeNumber)
            candidates.push_back({faces[i].splitter.plane});
        Candidate& candidate = candidates.back();
        candidate.area += faces[i].area;
        candidate.rank = std::max(candidate.rank, rankOf(faces[i].splitter.kind));
        bestRank = std::max(bestRank, candidate.rank);
    }
    std::erase_if(candidates, [&](const Candidate& candidate) { return candidate.rank < bestRank; });
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const Candidate& a, const Candidate& b) { return a.area > b.area; });
    candidates.resize(std::min(candidates.size(), kMostCandidates));
    return candidates;
}

/// A good plane uses up many faces and cuts few, which makes few portals. Area and balance mostly break ties.
double merit(const Candidate& candidate, const Faces& faces, double largestArea) {
    std::array<int, 4> counts{};
    for (const Face& face : faces)
        ++counts[static_cast<int>(placeOf(face, candidate.plane))];
    const auto [front, back, on, across] = counts;
    const bool axial = largest(glm::abs(candidate.plane.normal)) == 1;
    return on - 3 * across + (axial ? 1 : 0) + 0.5 * candidate.area / largestArea + 0.03 * std::min(front, back);
}

DPlane bestPlane(const Faces& faces) {
    const std::vector<Candidate> candidates = candidatesAmong(faces);
    const Candidate* best = candidates.data();
    double bestMerit = std::numeric_limits<double>::lowest();
    for (const Candidate& candidate : candidates) {
        const double value = merit(candidate, faces, candidates[0].area + 1e-9);
        if (value > bestMerit) {
            best = &candidate;
            bestMerit = value;
        }
    }
    return positivePlane(best->plane);
}

DPlane axialPlane(int axis, double dist) {
    DPlane plane{DVec3{0}, dist};
    plane.normal[axis] = 1;
    return plane;
}

/// The block boundary nearest the middle of the longest side that has one.
std::optional<DPlane> blockPlane(const DBounds& bounds, const DVec3& blockSize) {
    std::optional<DPlane> plane;
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (blockSize[axis] <= 0 || bounds.size()[axis] <= longest)
            continue;
        const double dist = glm::round(bounds.centre()[axis] / blockSize[axis]) * blockSize[axis];
        if (dist > bounds.min[axis] + 1 && dist < bounds.max[axis] - 1) {
            plane = axialPlane(axis, dist);
            longest = bounds.size()[axis];
        }
    }
    return plane;
}

/// An axial plane that leaves at most three quarters of the faces on either side.
std::optional<DPlane> halvingPlane(const Faces& faces) {
    DBounds centres;
    for (const Face& face : faces)
        centres.add(face.centre);
    const int axis = dominantAxis(centres.size());
    std::vector<double> positions;
    positions.reserve(faces.size());
    for (const Face& face : faces)
        positions.push_back(face.centre[axis] + face.halfSize[axis]);
    const auto median = positions.begin() + std::ssize(positions) / 2;
    std::nth_element(positions.begin(), median, positions.end());
    const DPlane plane = axialPlane(axis, *median);
    std::array<std::size_t, 4> counts{};
    for (const Face& face : faces)
        ++counts[static_cast<int>(placeOf(face, plane))];
    const auto [front, back, on, across] = counts;
    return 4 * (std::max(front, back) + across) <= 3 * faces.size() ? std::optional(plane) : std::nullopt;
}

/// A node while the tree grows on several threads. A null child is a leaf.
struct Branch {
    DPlane plane;
    std::vector<Splitter> markers;
    std::array<std::unique_ptr<Branch>, 2> children;
};

std::array<Faces, 2> partition(Faces faces, Branch& branch) {
    std::array<Faces, 2> sides;
    for (Face& face : faces) {
        const Place place = placeOf(face, branch.plane);
        if (place == Place::Across) {
            SplitWinding parts = splitWinding(std::exchange(face.splitter.winding, {}), branch.plane, kOnPlane);
            sides[0].emplace_back(face).setWinding(std::move(parts.front));
            sides[1].emplace_back(face).setWinding(std::move(parts.back));
        } else if (place != Place::On) {
            sides[place == Place::Back ? 1 : 0].push_back(std::move(face));
        } else if (face.splitter.kind != SplitterKind::Wall) {
            branch.markers.push_back(std::move(face.splitter));
        }
    }
    return sides;
}

std::unique_ptr<Branch> grow(Faces faces, const DBounds& bounds, const DVec3& blockSize) {
    if (faces.empty())
        return nullptr;
    auto branch = std::make_unique<Branch>();
    std::array<DBounds, 2> boxes{bounds, bounds};
    std::optional<DPlane> plane = blockPlane(bounds, blockSize);
    if (plane) {
        const int axis = dominantAxis(plane->normal);
        boxes[0].min[axis] = boxes[1].max[axis] = plane->dist;
    } else if (faces.size() > kCrowdedNode) {
        plane = halvingPlane(faces);
    }
    branch->plane = plane ? *plane : bestPlane(faces);

    std::array<Faces, 2> sides = partition(std::move(faces), *branch);
    const auto growSide = [&](int side) {
        branch->children[side] = grow(std::move(sides[side]), boxes[side], blockSize);
    };
    if (std::min(sides[0].size(), sides[1].size()) >= kFacesWorthAThread) {
        parallelInvoke([&] { growSide(0); }, [&] { growSide(1); });
    } else {
        growSide(0);
        growSide(1);
    }
    return branch;
}

int flatten(std::unique_ptr<Branch> branch, int parent, Tree& tree) {
    if (!branch)
        return ~tree.leafCount++;
    const int index = static_cast<int>(tree.nodes.size());
    tree.nodes.push_back({.plane = branch->plane, .parent = parent, .markers = std::move(branch->markers)});
    for (int side = 0; side < 2; ++side) {
        const int child = flatten(std::move(branch->children[side]), index, tree);
        tree.nodes[index].children[side] = child;
    }
    return index;
}

} // namespace

int Tree::leafAt(const DVec3& point) const {
    int child = 0;
    while (child >= 0)
        child = nodes[child].children[nodes[child].plane.distanceTo(point) < 0 ? 1 : 0];
    return ~child;
}

Tree buildTree(std::vector<Splitter> splitters, const DBounds& bounds, const DVec3& blockSize) {
    PlaneTable planes;
    std::vector<std::pair<int, std::size_t>> order;
    order.reserve(splitters.size());
    for (const Splitter& splitter : splitters)
        order.emplace_back(planes.indexOf(splitter.plane) / 2, order.size());
    std::sort(order.begin(), order.end());
    Faces faces;
    faces.reserve(splitters.size());
    for (const auto& [planeNumber, index] : order) {
        Splitter& splitter = splitters[index];
        faces.push_back({{{}, splitter.plane, splitter.kind}, planeNumber});
        faces.back().setWinding(std::move(splitter.winding));
    }

    std::unique_ptr<Branch> root = grow(std::move(faces), bounds, blockSize);
    if (!root) { // The engine needs a node, even in a world with no walls.
        root = std::make_unique<Branch>();
        root->plane = axialPlane(0, bounds.centre().x);
    }
    Tree tree{.bounds = bounds};
    flatten(std::move(root), -1, tree);
    return tree;
}

} // namespace q3kiln
