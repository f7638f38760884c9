#include "light/baker/solve/mixing.h"

#include "core/parallel.h"
#include "light/baker/indirect/gather.h"
#include "light/baker/indirect/indirect_controls.h"

#include <algorithm>

namespace q3kiln {
namespace {

float dirtOn(const SourceDirt& own, float closedIn, const std::optional<DirtOptions>& bakes) {
    if (!bakes)
        return 1;
    DirtOptions options = *bakes;
    options.scale = own.scale.value_or(options.scale);
    options.gain = own.gain.value_or(options.gain);
    return atStrength(dirtFactor(closedIn, options), own.strength.value_or(options.onDirect));
}

} // namespace

bool mixIn(LightField& light, int style, const ChannelFields& unusual, std::span<const float> closedIn,
           std::span<const Receiver> receivers, const BakeJob& job) {
    const auto hasFloor = [](const BakeMesh& mesh) { return mesh.settings.floor.has_value(); };
    const bool floored =
        style == 0 && (job.sources.floor != Vec3{0} || std::ranges::any_of(job.scene.meshes(), hasFloor));
    if ((unusual.empty() && !floored) || job.options.bounceOnly)
        return false;
    const auto mixAt = [&](std::size_t index) {
        const auto dirt = [&](const SourceDirt& own) {
            return dirtOn(own, closedIn.empty() ? 0 : closedIn[index], job.options.dirt);
        };
        const std::optional<Vec3>& own = job.scene.meshes()[receivers[index].mesh].settings.floor;
        Vec3 floor = floored ? own.value_or(job.sources.floor) * dirt(job.sources.floorDirt) : Vec3{0};
        Vec3 last{0};
        Vec3& sum = light.colour[index];
        for (const auto& [channel, field] : unusual) {
            const Vec3 given = field.colour[index] * dirt(channel.dirt);
            if (channel.mixing == Mixing::Add)
                sum += given - field.colour[index] * dirt({});
            else if (channel.mixing == Mixing::Floor)
                floor = glm::max(floor, given);
            else
                last += given;
        }
        sum = glm::max(sum, floor) + last;
    };
    parallelForRanges(receivers.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index)
            mixAt(index);
    });
    return true;
}

} // namespace q3kiln
