#include "light/solve/sharing.h"

#include "light/scene/hashing.h"

namespace q3kiln {
namespace {

constexpr float kColourSteps = 256;

std::uint64_t hashOf(const Penumbra& penumbra, const IndirectLight& indirect) {
    return mixHash(mixHash(0, Vec3(penumbra.radius, penumbra.exponent, 0), kColourSteps),
                   Vec3(indirect.scale, indirect.saturation, 0), kColourSteps);
}

} // namespace

void shareBatches(const Tiling& tiling, const BakeJob& job, const std::string& task,
                  const std::function<void(int item, Archive&)>& result,
                  const std::function<void(std::size_t batch)>& work) {
    job.team.agree("the tiles of " + task, [&](Checksum& sum) {
        for (std::size_t batch = 0; batch < tiling.batchCount(); ++batch)
            sum.addEach(tiling.itemsOf(batch));
    });
    const auto batchResult = [&](std::size_t batch, Archive& archive) {
        for (const int item : tiling.itemsOf(batch))
            result(item, archive);
    };
    Progress progress(job.diagnostics, task, tiling.batchCount());
    job.team.share({task, tiling.batchCount(), work, batchResult, &progress});
}

void agreeOnScene(const Layout& layout, const BakeJob& job) {
    job.team.agree("the luxels", [&](Checksum& sum) {
        for (const Receiver& receiver : layout.receivers)
            sum.add(mixHash(receiver.surface, receiver.position, 1));
        for (const LuxelCell& cell : layout.cells)
            sum.addEach(cell);
    });
    job.team.agree("the lights", [&](Checksum& sum) {
        for (const Light& light : job.sources.lights) {
            sum.add(mixHash(light.channel.style, light.position, 1));
            sum.add(mixHash(0, light.colour, kColourSteps));
            sum.add(mixHash(0, Vec3{std::log2(1 + std::abs(light.strength))}, kColourSteps));
            sum.add(mixHash(hashOf(light.penumbra, light.channel.indirect),
                            Vec3(light.reach.distance, light.reach.exponent, 0), kColourSteps));
        }
        for (const Sun& sun : job.sources.suns) {
            sum.add(mixHash(mixHash(sun.channel.style, sun.direction, kColourSteps), sun.colour, 1));
            sum.add(hashOf(sun.penumbra, sun.channel.indirect));
        }
        for (const SkyLight& sky : job.sources.skies)
            sum.add(mixHash(hashOf({}, sky.indirect) + sky.style, sky.towards({0, 0, 1}), 1));
    });
}

void agreeOnReflectors(const Reflectors& reflectors, const BakeJob& job) {
    job.team.agree("the colours of the surfaces", [&](Checksum& sum) {
        for (std::size_t reflector = 0; reflector < reflectors.count(); ++reflector)
            sum.add(
                mixHash(reflectors.receiversOf(reflector).size(), reflectors.reflectanceOf(reflector), kColourSteps));
    });
}

std::size_t collectRays(const BakeJob& job) {
    std::size_t rays = job.rays;
    job.team.collect([] {}, [&](Archive& archive) { archive.add(rays); });
    return rays;
}

} // namespace q3kiln
