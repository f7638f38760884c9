// Measures each quality against the reference path tracer, at an even sample of a level's luxels, and the steps
// across its seams.

#include "core/platform/process.h"
#include "light/level/level_options.h"
#include "light/level/steps.h"
#include "light/level/store/tone.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

using namespace q3kiln;

namespace {

constexpr std::size_t kSampledLuxels = 1500;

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
    std::vector<Receiver> receivers;
    for (std::size_t sample = 0; sample < kSampledLuxels && layout.luxelCount > 0; ++sample) {
        chosen.push_back(static_cast<std::size_t>(glm::fract(static_cast<double>(sample) * std::numbers::phi) *
                                                  static_cast<double>(layout.luxelCount)));
        receivers.push_back(layout.receivers[chosen.back()]);
    }
    BakeOptions baking = bakeOptionsOf(options);
    baking.quality = Quality::Reference;
    BakeJob referenceJob{scene, sources, baking, effortFor(baking), diagnostics, rays};
    std::vector<Vec3> indirect;
    std::vector<float> closedIn;
    const std::vector<Vec3> coarse = PathTracer(referenceJob, 0).lightAt(receivers, indirect, closedIn).colour;
    referenceJob.effort.gatherRays *= 4;
    const std::vector<Vec3> reference = PathTracer(referenceJob, 0).lightAt(receivers, indirect, closedIn).colour;
    fmt::print("{}: {} luxels, {} seam samples\n", pathText(file.stem()), layout.luxelCount, seams.size());
    fmt::print("  reference  error {:5.2f}% against four times its paths\n", 100 * compare(coarse, reference).first);

    for (const auto& [quality, name] :
         {std::pair{Quality::Draft, "draft"}, {Quality::Normal, "normal"}, {Quality::Final, "final"}}) {
        baking.quality = quality;
        const BakeJob job{scene, sources, baking, effortFor(baking), diagnostics, rays};
        const double start = processSeconds();
        const Solution solution = lightSurfaces(layout, job);
        const double seconds = processSeconds() - start;
        std::vector<Vec3> ours;
        ours.reserve(chosen.size());
        for (const std::size_t receiver : chosen)
            ours.push_back(solution.styles[0].received.colour[receiver]);
        const auto [error, ratio] = compare(ours, reference);
        const StoreJob store{level, described, layout, lookups, solution, lights, options};
        fmt::print("  {:9}  error {:5.2f}%  mean {:.3f}  seams within 2 levels {:.2f}%  {:.2f} processor seconds\n",
                   name, 100 * error, ratio, 100 * seamShare(seams, Encoded(store)), seconds);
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
