#include "light/baker/work/distribution.h"

#include "core/hashing.h"
#include "light/baker/work/meter.h"

namespace q3kiln {
namespace {

std::uint64_t hashOf(const Penumbra& penumbra, const IndirectLight& indirect) {
    return mixHash(mixHash(0, Vec3(penumbra.radius, penumbra.exponent, 0), kColourSteps),
                   Vec3(indirect.scale, indirect.saturation, 0), kColourSteps);
}

} // namespace

void runPass(const TilePass& pass, const Tiling& tiling, const BakeJob& job) {
    job.team.agree("the tiles of " + pass.task, [&](Checksum& sum) {
        for (std::size_t batch = 0; batch < tiling.batchCount(); ++batch)
            sum.addEach(tiling.itemsOf(batch));
    });
    const auto work = [&](std::size_t batch) {
        Laps laps(job.meter);
        const std::vector<Tile> tiles = tiling.batch(batch);
        const TileWork workOn = pass.begin(tiles);
        std::size_t number = tiling.firstTileOf(batch);
        for (const Tile& tile : tiles) {
            workOn(tile, number++);
            laps.charge(tile);
        }
    };
    const auto result = [&](std::size_t batch, Archive& archive) {
        for (const int item : tiling.itemsOf(batch))
            pass.result(item, archive);
    };
    Progress progress(job.diagnostics, pass.task, tiling.batchCount());
    job.team.share({pass.task, tiling.batchCount(), work, result, &progress});
}

void agreeOnScene(const Layout& layout, const BakeJob& job) {
    job.team.agree("the luxels", [&](Checksum& sum) {
        for (const Receiver& receiver : layout.receivers)
            sum.add(mixHash(receiver.mesh, receiver.position, 1));
        for (const LuxelCell& cell : layout.cells)
            sum.addEach(cell);
    });
    job.team.agree("the lights", [&](Checksum& sum) {
        for (const Lamp& light : job.sources.lamps) {
            sum.add(mixHash(light.channel.style, light.position, 1));
            sum.add(mixHash(0, light.colour, kColourSteps));
            sum.add(mixHash(0, Vec3{std::log2(1 + std::abs(light.strength))}, kColourSteps));
            sum.add(mixHash(hashOf(light.penumbra, light.channel.indirect),
                            Vec3(light.falloff.range.width, light.falloff.range.exponent, 0), kColourSteps));
        }
        for (const Sun& sun : job.sources.suns) {
            sum.add(mixHash(mixHash(sun.channel.style, sun.direction, kColourSteps), sun.colour, 1));
            sum.add(hashOf(sun.penumbra, sun.channel.indirect));
        }
        for (const Dome& sky : job.sources.domes)
            sum.add(mixHash(hashOf({}, sky.channel.indirect) + sky.channel.style, sky.towards({0, 0, 1}), 1));
    });
}

void collectCosts(const BakeJob& job) {
    if (job.meter != nullptr)
        job.meter->collect(job.team);
    std::size_t rays = job.rays;
    job.team.collect([] {}, [&](Archive& archive) { archive.add(rays); });
    job.rays = rays;
}

} // namespace q3kiln
