#include "core/conjugate_gradients.h"
#include "core/disjoint_sets.h"
#include "core/index_groups.h"
#include "core/parallel.h"
#include "light/baker/atlas/seams.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// What it costs to change a luxel by one level, when a step of one level at one sample costs 1. A luxel is then moved
/// by at most 1 / (2 sqrt(this)) times the step that it mends.
constexpr float kChangeCost = 0.02F;
constexpr int kMaxIterations = 40;
/// The solve ends when the root mean square of the gradient is below this.
constexpr float kSettled = 0.004F;

/// (A^T A + cost I) x
void multiply(const SeamSystem& system, std::span<const Vec4> x, float cost, std::span<Vec4> result) {
    for (std::size_t unknown = 0; unknown < x.size(); ++unknown)
        result[unknown] = x[unknown] * cost;
    const SeamSystem::Term* first = system.terms.data();
    for (const std::size_t end : system.rowEnds) {
        const std::span row(first, system.terms.data() + end);
        // A seam along both lattices reads two luxels on each side. That is common, and quicker without loops.
        if (row.size() == 4) {
            const auto add = [&](const auto&... terms) {
                const Vec4 step = (... + (x[terms.unknown] * terms.weight));
                ((result[terms.unknown] += step * terms.weight), ...);
            };
            add(row[0], row[1], row[2], row[3]);
        } else {
            Vec4 step{0};
            for (const auto& [unknown, weight] : row)
                step += x[unknown] * weight;
            for (const auto& [unknown, weight] : row)
                result[unknown] += step * weight;
        }
        first += row.size();
    }
}

/// With A the samples' weights, |A (levels - cut)|^2 + cost |cut|^2 is least where (A^T A + cost I) cut = A^T A levels.
void solve(const SeamSystem& system, float highest, std::vector<Vec3>& levels) {
    const std::size_t count = system.receivers.size();
    std::vector<Vec4> values;
    values.reserve(count);
    for (const int receiver : system.receivers)
        values.emplace_back(levels[receiver], 0);
    std::vector<Vec4> gradient(count);
    multiply(system, values, 0, gradient);
    const std::vector<Vec4> cut = solveByConjugateGradients<Vec4>(
        [&](std::span<const Vec4> x, std::span<Vec4> product) { multiply(system, x, kChangeCost, product); }, gradient,
        kSettled * kSettled * static_cast<float>(3 * count), kMaxIterations);
    for (std::size_t unknown = 0; unknown < count; ++unknown)
        levels[system.receivers[unknown]] = glm::clamp(Vec3(values[unknown] - cut[unknown]), 0.0F, highest);
}

} // namespace

std::vector<SeamSystem> seamSystems(const std::vector<SeamSample>& seams, std::size_t receiverCount) {
    const auto anyOf = [](const SeamSample& seam) {
        return *std::max_element(seam.receivers.begin(), seam.receivers.end());
    };
    DisjointSets sets(receiverCount);
    for (const SeamSample& seam : seams)
        for (const int receiver : seam.receivers)
            if (receiver >= 0)
                sets.join(receiver, anyOf(seam));
    std::vector<int> numbers(receiverCount, -1);
    std::vector<int> systemOfSeam;
    int systems = 0;
    for (const SeamSample& seam : seams) {
        int& number = numbers[sets.find(anyOf(seam))];
        number = number < 0 ? systems++ : number;
        systemOfSeam.push_back(number);
    }
    const IndexGroups bySystem(systems, [&](const auto& add) {
        for (std::size_t seam = 0; seam < seams.size(); ++seam)
            add(systemOfSeam[seam], static_cast<int>(seam));
    });

    std::vector<int> unknowns(receiverCount, -1);
    std::vector<SeamSystem> result(systems);
    parallelFor(bySystem.size(), [&](std::size_t number) {
        SeamSystem& system = result[number];
        for (const int index : bySystem[number]) {
            for (int term = 0; term < 8; ++term) {
                const int receiver = seams[index].receivers[term];
                if (receiver < 0)
                    continue;
                if (unknowns[receiver] < 0) {
                    unknowns[receiver] = static_cast<int>(system.receivers.size());
                    system.receivers.push_back(receiver);
                }
                system.terms.push_back({unknowns[receiver], seams[index].weights[term]});
            }
            system.rowEnds.push_back(system.terms.size());
        }
    });
    return result;
}

void stitchSeams(const std::vector<SeamSystem>& systems, std::vector<Vec3>& levels, float highest) {
    parallelFor(systems.size(), [&](std::size_t number) { solve(systems[number], highest, levels); });
}

} // namespace q3kiln
