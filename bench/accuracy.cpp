// Measures each quality against the reference path tracer, at an even sample of a level's luxels and in patches of
// them, and the steps across its seams.

#include "core/platform/process.h"
#include "light/level/level_options.h"
#include "light/level/steps.h"
#include "light/level/store/tone.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

using namespace q3kiln;

namespace {

constexpr std::size_t kSampledLuxels = 1500;
constexpr int kPaths = 4096;
constexpr std::size_t kPatches = 1000;
constexpr int kPatchSide = 4;
constexpr int kPathsInPatchLuxel = 512;

/// Spreads samples evenly over `count` things.
std::size_t pick(std::size_t sample, std::size_t count) {
    return static_cast<std::size_t>(glm::fract(static_cast<double>(sample) * std::numbers::phi) *
                                    static_cast<double>(count));
}

/// The luxels of whole squares of the lattice, one square after another.
std::vector<std::size_t> patchesOf(const Layout& layout) {
    std::vector<std::pair<const Chart*, IVec2>> corners;
    const auto luxelOf = [](const Chart& chart, const IVec2& corner, int index) {
        return chart.receivers[chart.box.index(corner + IVec2(index % kPatchSide, index / kPatchSide))];
    };
    const auto square = std::views::iota(0, kPatchSide * kPatchSide);
    for (const Chart& chart : layout.charts) {
        for (std::size_t texel = 0; texel < chart.receivers.size(); ++texel) {
            const IVec2 corner = chart.box.point(texel);
            if (chart.box.contains(corner + kPatchSide - 1) &&
                std::all_of(square.begin(), square.end(),
                            [&](int index) { return luxelOf(chart, corner, index) >= 0; }))
                corners.emplace_back(&chart, corner);
        }
    }
    std::vector<std::size_t> luxels;
    for (std::size_t patch = 0; patch < kPatches && !corners.empty(); ++patch) {
        const auto& [chart, corner] = corners[pick(patch, corners.size())];
        for (const int index : square)
            luxels.push_back(luxelOf(*chart, corner, index));
    }
    return luxels;
}

template <class Value>
std::vector<Value> valuesAt(const std::vector<std::size_t>& indices, const std::vector<Value>& values) {
    std::vector<Value> chosen(indices.size());
    std::ranges::transform(indices, chosen.begin(), [&](std::size_t index) { return values[index]; });
    return chosen;
}

/// The error of a patch's mean that one patch in a hundred exceeds, over the mean level of all.
double blotchiness(const std::vector<Vec3>& ours, const std::vector<Vec3>& reference) {
    std::vector<float> errors;
    double level = 0;
    for (std::size_t luxel = 0; luxel < ours.size();) {
        Vec3 error{0};
        for (int index = 0; index < kPatchSide * kPatchSide; ++index, ++luxel) {
            const Vec3 right = storedLevels(glm::max(reference[luxel], 0.0F), 255, {});
            error += storedLevels(glm::max(ours[luxel], 0.0F), 255, {}) - right;
            level += glm::dot(right, Vec3{1});
        }
        errors.push_back(glm::dot(glm::abs(error), Vec3{1}));
    }
    std::ranges::sort(errors);
    return errors.empty() ? 0 : errors[errors.size() * 99 / 100] * static_cast<double>(errors.size()) / level;
}

/// Mean error over mean level, and the ratio of the means.
std::pair<double, double> compare(const std::vector<Vec3>& ours, const std::vector<Vec3>& reference) {
    DVec3 sums{0};
    for (std::size_t index = 0; index < ours.size(); ++index) {
        const Vec3 a = storedLevels(glm::max(ours[index], 0.0F), 255, {});
        const Vec3 b = storedLevels(glm::max(reference[index], 0.0F), 255, {});
        sums += DVec3(glm::dot(glm::abs(a - b), Vec3{1}), glm::dot(a, Vec3{1}), glm::dot(b, Vec3{1}));
    }
    return {sums.x / sums.z, sums.y / sums.z};
}

/// The share of seam samples at which the stored bytes differ by at most two levels.
double seamShare(const std::vector<SeamSample>& seams, const Encoded& encoded) {
    const auto agrees = [&](const SeamSample& seam) {
        Vec3 step{0};
        for (int term = 0; term < 8; ++term)
            if (seam.receivers[term] >= 0)
                step += Vec3(toBytes(encoded.level(0, seam.receivers[term]), {})) * seam.weights[term];
        return largest(glm::abs(step)) <= 2;
    };
    return seams.empty() ? 1
                         : static_cast<double>(std::count_if(seams.begin(), seams.end(), agrees)) /
                               static_cast<double>(seams.size());
}

void measure(const std::filesystem::path& file, const std::vector<std::filesystem::path>& folders) {
    Diagnostics diagnostics;
    const Level level = decodeBsp(readFile(file), pathText(file), diagnostics);
    const Assets assets({.folders = folders}, diagnostics);
    const LightOptions options;
    const LevelLights lights = readLights(level, assets, readOptionsOf(options), diagnostics);
    const LevelScene described = describeLevel(level, assets, lights, options);
    const TracedScene& scene = described.scene;
    const Sources sources = placeSources(lights, placeGlows(lights, scene), scene, diagnostics);
    const Layout layout = layOutLevel(described, options, diagnostics);
    const std::vector<SeamSample> seams = findSeams(layout, scene);
    const ChartLookups lookups = chartLookups(layout, scene, true);
    std::atomic<std::size_t> rays = 0;

    std::vector<std::size_t> chosen;
    for (std::size_t sample = 0; sample < kSampledLuxels && layout.luxelCount > 0; ++sample)
        chosen.push_back(pick(sample, layout.luxelCount));
    const std::vector<std::size_t> patches = patchesOf(layout);
    BakeOptions baking = bakeOptionsOf(options);
    baking.quality = Quality::Reference;
    const auto tracePaths = [&](const std::vector<std::size_t>& luxels, int paths) {
        BakeJob job{scene, sources, baking, effortFor(baking), diagnostics, rays};
        job.effort.gatherRays = paths;
        std::vector<Vec3> indirect;
        std::vector<float> closedIn;
        return PathTracer(job, 0).lightAt(valuesAt(luxels, layout.receivers), indirect, closedIn).colour;
    };
    const std::vector<Vec3> coarse = tracePaths(chosen, kPaths / 4);
    const std::vector<Vec3> reference = tracePaths(chosen, kPaths);
    const std::vector<Vec3> inPatches = tracePaths(patches, kPathsInPatchLuxel);
    fmt::print("{}: {} luxels, {} seam samples\n", pathText(file.stem()), layout.luxelCount, seams.size());
    fmt::print("  reference  error {:5.2f}% against four times its paths\n", 100 * compare(coarse, reference).first);

    // The paths' own noise hides most blotches, so they are also measured against a bake that has none to speak of.
    baking.quality = Quality::Final;
    BakeJob lavish{scene, sources, baking, effortFor(baking), diagnostics, rays};
    lavish.effort.gatherRays = 256;
    lavish.effort.bounceSmoothing = 0;
    const std::vector<Vec3> converged = valuesAt(patches, lightSurfaces(layout, lavish).styles[0].received.colour);
    fmt::print("  converged  blotches {:5.2f}%\n", 100 * blotchiness(converged, inPatches));

    for (const auto& [quality, name] :
         {std::pair{Quality::Draft, "draft"}, {Quality::Normal, "normal"}, {Quality::Final, "final"}}) {
        baking.quality = quality;
        const BakeJob job{scene, sources, baking, effortFor(baking), diagnostics, rays};
        const double start = processSeconds();
        const Solution solution = lightSurfaces(layout, job);
        const double seconds = processSeconds() - start;
        const std::vector<Vec3>& ours = solution.styles[0].received.colour;
        const auto [error, ratio] = compare(valuesAt(chosen, ours), reference);
        const StoreJob store{level, described, layout, lookups, solution, lights, options};
        fmt::print("  {:9}  error {:5.2f}%  mean {:.3f}  blotches {:5.2f}%, {:5.2f}% against converged  "
                   "seams within 2 levels {:.2f}%  "
                   "{:.2f} processor seconds\n",
                   name, 100 * error, ratio, 100 * blotchiness(valuesAt(patches, ours), inPatches),
                   100 * blotchiness(valuesAt(patches, ours), converged), 100 * seamShare(seams, Encoded(store)),
                   seconds);
    }
}

} // namespace

int main(int count, char** arguments) try {
    if (count < 3) {
        fmt::print(stderr, "usage: q3kiln-accuracy BSP ASSET_FOLDER...\n");
        return 2;
    }
    measure(arguments[1], {arguments + 2, arguments + count});
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
