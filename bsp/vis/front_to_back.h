#pragma once

#include "bsp/compile/tree.h"

namespace q3kiln {

/// Numbers the leaves of a tree so that none hides one with a lower number from an eye. Asking for one leaf costs its
/// depth, so a cluster that sees little of a large level pays for little.
class FrontToBack {
public:
    /// `leaves` has the leaf of each cluster.
    FrontToBack(const Tree& tree, std::span<const int> leaves);

    int rankOf(int cluster, const Vec3& eye) const;

private:
    /// A node or a leaf, as one side of its parent.
    struct Branch {
        Plane plane; ///< the parent's
        int parent = -1;
        int othersClusters = 0;
        bool isFront = false;
    };
    std::vector<Branch> branches_; ///< the nodes, then the clusters
    int firstCluster_;
};

} // namespace q3kiln
