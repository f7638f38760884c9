#include "bsp/vis/front_to_back.h"

namespace q3kiln {

FrontToBack::FrontToBack(const Tree& tree, std::span<const int> leaves)
    : branches_(tree.nodes.size() + leaves.size()), firstCluster_(static_cast<int>(tree.nodes.size())) {
    std::vector<int> branchOfLeaf(tree.leafCount, -1);
    for (int cluster = 0; cluster < std::ssize(leaves); ++cluster)
        branchOfLeaf[leaves[cluster]] = firstCluster_ + cluster;
    std::vector<int> clustersBelow(tree.nodes.size());
    const auto clustersIn = [&](int child) {
        return child >= 0 ? clustersBelow[child] : static_cast<int>(branchOfLeaf[~child] >= 0);
    };
    for (int node = firstCluster_ - 1; node >= 0; --node) {
        const auto& [plane, children, parent, markers] = tree.nodes[node];
        clustersBelow[node] = clustersIn(children[0]) + clustersIn(children[1]);
        for (const int side : {0, 1})
            if (const int branch = children[side] >= 0 ? children[side] : branchOfLeaf[~children[side]]; branch >= 0)
                branches_[branch] = {
                    {plane.normal, static_cast<float>(plane.dist)}, node, clustersIn(children[1 - side]), side == 0};
    }
}

int FrontToBack::rankOf(int cluster, const Vec3& eye) const {
    int rank = 0;
    for (const Branch* at = &branches_[firstCluster_ + cluster]; at->parent >= 0; at = &branches_[at->parent])
        rank += (at->plane.distanceTo(eye) >= 0) == at->isFront ? 0 : at->othersClusters;
    return rank;
}

} // namespace q3kiln
