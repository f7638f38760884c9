#include "bsp/level/scenery.h"

namespace q3kiln {
namespace {

/// The node above a node or a leaf, and which of its children that is.
struct Parent {
    int node = -1;
    int side = 0;
};

class Parents {
public:
    explicit Parents(const Level& level) : level_(level), ofNodes_(level.nodes.size()), ofLeaves_(level.leaves.size()) {
        for (int node = 0; node < std::ssize(level.nodes); ++node)
            for (int side = 0; side < 2; ++side)
                if (const int child = level.nodes[node].children[side]; child < 0)
                    ofLeaves_[-child - 1] = {node, side};
                else
                    ofNodes_[child] = {node, side};
    }

    /// By the planes above the leaf. Its stored box is of no use, since compilers stretch that around the scenery.
    bool keepOut(std::size_t leaf, const Bounds& box) const {
        // A real tree is never this deep, and a made-up one must not take for ever.
        constexpr int kMostPlanes = 128;
        Parent above = ofLeaves_[leaf];
        for (int planes = 0; above.node >= 0 && planes < kMostPlanes; ++planes, above = ofNodes_[above.node]) {
            const Plane& cut = level_.planes[level_.nodes[above.node].plane];
            const Plane inward = above.side == 0 ? cut : cut.flipped();
            if (inward.distanceTo(box.centre()) + glm::dot(glm::abs(inward.normal), box.size() / 2.F) < 0)
                return true;
        }
        return false;
    }

private:
    const Level& level_;
    std::vector<Parent> ofNodes_;
    std::vector<Parent> ofLeaves_;
};

} // namespace

std::vector<bool> scenerySurfaces(const Level& level, const Assets& assets) {
    constexpr float kMargin = 256;
    // A surface that its shader moves is listed wherever it may go.
    std::vector<bool> moves;
    moves.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        moves.push_back(assets.shader(shader.name).geometry.movement != ShaderGeometry{}.movement);
    std::vector<Bounds> bounds(level.surfaces.size());
    for (std::size_t i = 0; i < bounds.size(); ++i)
        for (const Vertex& vertex : level.surfaces[i].vertices)
            if (!moves[level.surfaces[i].shader])
                bounds[i].add(vertex.position);
    const Parents parents(level);
    std::vector<bool> scenery(bounds.size());
    for (std::size_t leaf = 0; leaf < level.leaves.size(); ++leaf)
        for (const int surface : level.leaves[leaf].surfaces)
            if (!scenery[surface] && level.leaves[leaf].cluster >= 0 && !bounds[surface].empty())
                scenery[surface] = parents.keepOut(leaf, bounds[surface].grown(kMargin));
    return scenery;
}

} // namespace q3kiln
