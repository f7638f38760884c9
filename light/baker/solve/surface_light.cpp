#include "light/baker/solve/surface_light.h"

#include "core/parallel.h"
#include "light/baker/indirect/bounce.h"
#include "light/baker/indirect/indirect_controls.h"
#include "light/baker/solve/mixing.h"
#include "light/baker/work/distribution.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr int kMaxFilterPasses = 16;

/// An empty field counts as dark.
void add(LightField& sum, LightField more) {
    if (sum.colour.empty())
        std::swap(sum, more);
    parallelForRanges(more.colour.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index) {
            sum.colour[index] += more.colour[index];
            if (!more.direction.empty())
                sum.direction[index] += more.direction[index];
        }
    });
}

void multiply(LightField& field, const std::vector<float>& factors) {
    parallelForRanges(field.colour.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index)
            field.colour[index] *= factors[index];
    });
}

const MeshSettings& settingsOf(const Receiver& receiver, const BakeJob& job) {
    return job.scene.meshes()[receiver.mesh].settings;
}

std::set<int> stylesOf(const Sources& sources) {
    std::set<int> styles;
    for (const Channel& channel : channelsOf(sources))
        styles.insert(channel.style);
    return styles;
}

void keepDarkerSide(std::vector<Vec3>& colours, const Layout& layout) {
    for (const auto& [read, side] : layout.readAcrossWalls)
        colours[read] = glm::min(colours[read], colours[side]);
}

void addAmbient(LightField& field, const Layout& layout, const BakeJob& job) {
    parallelForRanges(layout.receivers.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t receiver = first; receiver < end; ++receiver) {
            const Vec3 ambient = job.sources.ambientOn(settingsOf(layout.receivers[receiver], job));
            field.colour[receiver] += ambient;
            if (job.directed)
                field.direction[receiver] += layout.receivers[receiver].normal * luminance(ambient);
        }
    });
}

/// For each receiver, the blur that the options, the light or the surface ask for; empty if none does. A radius of r
/// luxels takes about r^2 passes.
Passes blurPasses(float lightRadius, const Layout& layout, const BakeJob& job) {
    const auto blurs = [](const BakeMesh& mesh) { return mesh.settings.filterRadius > 0; };
    if (lightRadius <= 0 && !job.options.filter && std::ranges::none_of(job.scene.meshes(), blurs))
        return {};
    return tabulate(layout.receivers.size(), [&](std::size_t index) {
        const Receiver& receiver = layout.receivers[index];
        const float radius = std::max(lightRadius, settingsOf(receiver, job).filterRadius);
        const float luxels = receiver.size > 0 ? radius / receiver.size : 0;
        return static_cast<std::uint8_t>(
            std::clamp(luxels * luxels, oneIf(luxels > 0 || job.options.filter), float{kMaxFilterPasses}));
    });
}

struct DirectLight {
    LightField seen;
    std::vector<Vec3> bounceChange; ///< how much more of it bounces than is seen; empty if that is nothing
    ChannelFields unusual;
};

/// With floodlight.
DirectLight directLight(int style, const Layout& layout, const SurfaceTiles& tiles, const Gathered& gathered,
                        const ChannelTracer& trace, const BakeJob& job) {
    const LuxelCells& cells = *tiles.cells;
    DirectLight direct;
    LightField sampled = style == 0 ? gathered.flood : LightField{};
    for (const Channel& channel : channelsOf(job.sources)) {
        if (channel.style != style)
            continue;
        LightField exact = trace(channel, Share::Exact);
        const Passes passes = blurPasses(channel.filterRadius, layout, job);
        exact.colour = cells.smoothed(std::move(exact.colour), passes);
        exact.direction = cells.smoothed(std::move(exact.direction), passes);
        LightField faint = tiles.bySlot ? trace(channel, Share::Sampled) : LightField{};
        if (isUnusual(channel))
            add(direct.unusual[channel] = exact, cells.combine(faint));
        if (channel.mixing != Mixing::Add)
            continue;
        addBounceChange(exact.colour, channel.indirect, direct.bounceChange);
        add(direct.seen, std::move(exact));
        if (!tiles.bySlot)
            continue;
        if (channel.indirect != IndirectLight{})
            addBounceChange(cells.combine(faint.colour), channel.indirect, direct.bounceChange);
        add(sampled, std::move(faint));
    }
    add(direct.seen, cells.combine(std::move(sampled)));
    // A style may have nothing but light that is mixed in later.
    if (direct.seen.colour.empty())
        direct.seen = LightField(layout.receivers.size(), job.directed);
    return direct;
}

/// To direct light that has ambient light and floodlight in it, which take dirt as indirect light does.
void applyDirt(LightField& field, int style, const Layout& layout, const LuxelCells& cells, const Surroundings& around,
               const BakeJob& job) {
    multiply(field, around.directDirt);
    if (style != 0 || !job.options.dirt || job.options.dirt->onDirect == job.options.dirt->onIndirect)
        return;
    LightField fill(layout.receivers.size(), job.directed);
    add(fill, cells.combine(around.gathered.flood));
    addAmbient(fill, layout, job);
    for (std::size_t receiver = 0; receiver < fill.colour.size(); ++receiver)
        field.colour[receiver] += fill.colour[receiver] * (around.indirectDirt[receiver] - around.directDirt[receiver]);
}

/// Empty if `change` is.
std::vector<Vec3> lightThatBounces(const std::vector<Vec3>& seen, std::vector<Vec3> change, const Layout& layout,
                                   const Surroundings& around) {
    for (std::size_t receiver = 0; receiver < change.size(); ++receiver)
        change[receiver] = seen[receiver] + change[receiver] * around.directDirt[receiver];
    if (!change.empty())
        keepDarkerSide(change, layout);
    return change;
}

/// `bounced` is before dirt, and may be empty.
std::vector<Vec3> indirectLight(int style, const LightField& bounced, const Layout& layout, const LuxelCells& cells,
                                const Surroundings& around, const BakeJob& job) {
    LightField light(layout.receivers.size(), job.directed);
    add(light, bounced);
    if (style == 0 && !job.options.bounceOnly) {
        addAmbient(light, layout, job);
        add(light, cells.combine(around.gathered.flood));
    }
    multiply(light, around.indirectDirt);
    keepDarkerSide(light.colour, layout);
    return std::move(light.colour);
}

StyleLight sumStyle(int style, DirectLight direct, const Layout& layout, const LuxelCells& cells,
                    const Surroundings& around, const BakeJob& job) {
    StyleLight light{style, std::move(direct.seen)};
    if (style == 0)
        addAmbient(light.received, layout, job);
    applyDirt(light.received, style, layout, cells, around, job);
    const std::vector<Vec3> sent =
        lightThatBounces(light.received.colour, std::move(direct.bounceChange), layout, around);
    keepDarkerSide(light.received.colour, layout);

    LightField bounced;
    if (around.reflectors) {
        light.reflected = reflectedLight(sent.empty() ? light.received.colour : sent, around.indirectDirt,
                                         *around.reflectors, around.gathered.hits, cells, job);
        bounced =
            receiveBounce(light.reflected, *around.reflectors, around.gathered.hits, cells, layout.receivers, job);
    }
    if (job.options.bounceOnly)
        light.received = LightField(layout.receivers.size(), job.directed);
    if (job.splits)
        light.indirect = indirectLight(style, bounced, layout, cells, around, job);
    if (around.reflectors) {
        multiply(bounced, around.indirectDirt);
        add(light.received, std::move(bounced));
        keepDarkerSide(light.received.colour, layout);
    }
    if (mixIn(light.received, style, direct.unusual, around.closedIn, layout.receivers, job))
        keepDarkerSide(light.received.colour, layout);
    return light;
}

ChannelFields traceUnusual(int style, const Layout& layout, const BakeJob& job) {
    ChannelFields fields;
    for (const Channel& channel : channelsOf(job.sources)) {
        if (channel.style != style || !isUnusual(channel))
            continue;
        const auto wanted = [&](const Channel& other) { return other == channel; };
        addDirect(Tiling(layout.receivers, job.scene),
                  directPass(job, {}, sampleLamps(job.sources.lamps), Share::Whole, false, wanted), job, "direct light",
                  fields[channel] = LightField(layout.receivers.size(), job.directed));
    }
    return fields;
}

Solution tracePaths(const Layout& layout, const BakeJob& job) {
    Solution solution;
    for (const int style : stylesOf(job.sources)) {
        StyleLight& light =
            solution.styles.emplace_back(StyleLight{.style = style, .paths = std::make_unique<PathTracer>(job, style)});
        std::vector<float> closedIn;
        light.received = light.paths->lightAt(layout.receivers, light.indirect, closedIn);
        mixIn(light.received, style, traceUnusual(style, layout, job), closedIn, layout.receivers, job);
    }
    return solution;
}

} // namespace

Solution lightSurfaces(const Layout& layout, const BakeJob& job) {
    agreeOnScene(layout, job);
    if (job.options.quality == Quality::Reference)
        return tracePaths(layout, job);

    SurfaceTiles tiles = tileSurfaces(layout, job);
    const LightSampling sampling = sampleLights(*tiles.byReceiver, job);
    if (needsGather(job) || sampling.plan.exactAbove > 0 || !job.sources.domes.empty())
        tiles.bySlot.emplace(tileSlots(layout, *tiles.cells, job.scene));
    const auto trace = [&](const Channel& channel, Share share) {
        return traceChannel(channel, share, tiles, sampling, job);
    };
    return sumLight(layout, tiles, gatherSurroundings(layout, tiles, job), trace, job);
}

SurfaceTiles tileSurfaces(const Layout& layout, const BakeJob& job) {
    SurfaceTiles tiles;
    parallelInvoke([&] { tiles.cells.emplace(layout, coarsen(layout, job.scene, job.options)); },
                   [&] { tiles.byReceiver.emplace(layout.receivers, job.scene); });
    return tiles;
}

Tiling tileSlots(const Layout& layout, const LuxelCells& cells, const TracedScene& scene) {
    return {layout.receivers, cells.slots(), scene, cells.standIns()};
}

Surroundings gatherSurroundings(const Layout& layout, const SurfaceTiles& tiles, const BakeJob& job) {
    Surroundings around;
    if (job.options.bounces > 0) {
        around.reflectors = std::make_shared<Reflectors>(layout, job);
        agreeOnReflectors(*around.reflectors, job);
    }
    if (needsGather(job))
        around.gathered =
            gather(*tiles.bySlot, layout.receivers, tiles.cells->slots().size(), around.reflectors.get(), job);

    around.closedIn = tiles.cells->combine(std::move(around.gathered.dirt));
    const std::vector<float> dirt = tabulate(layout.receivers.size(), [&](std::size_t receiver) {
        if (!job.options.dirt)
            return 1.0F;
        around.closedIn[receiver] *= oneIf(settingsOf(layout.receivers[receiver], job).dirty);
        return dirtFactor(around.closedIn[receiver], *job.options.dirt);
    });
    around.directDirt = atStrength(dirt, job.options.dirt.value_or(DirtOptions{}).onDirect);
    around.indirectDirt = atStrength(dirt, job.options.dirt.value_or(DirtOptions{}).onIndirect);
    return around;
}

LightField traceChannel(const Channel& channel, Share share, const SurfaceTiles& tiles, const LightSampling& sampling,
                        const BakeJob& job) {
    const bool exact = share == Share::Exact;
    const auto wanted = [&](const Channel& other) { return other == channel; };
    LightField field(exact ? tiles.byReceiver->receivers().size() : tiles.cells->slots().size(), job.directed);
    // A floor is the brightest of its lights, which sampling them would not give.
    const LightPlan plan = channel.mixing == Mixing::Floor ? LightPlan{} : sampling.plan;
    addDirect(exact ? *tiles.byReceiver : *tiles.bySlot, directPass(job, plan, sampling.lamps, share, false, wanted),
              job, exact ? "direct light" : "sky and faint light", field);
    return field;
}

std::set<Channel> channelsOf(const Sources& sources) {
    std::set<Channel> channels{Channel{}};
    for (const Lamp& lamp : sources.lamps)
        channels.insert(lamp.channel);
    for (const Dome& dome : sources.domes)
        channels.insert(dome.channel);
    for (const Sun& sun : sources.suns)
        channels.insert(sun.channel);
    return channels;
}

Solution sumLight(const Layout& layout, const SurfaceTiles& tiles, const Surroundings& surroundings,
                  const ChannelTracer& trace, const BakeJob& job) {
    Solution solution{.reflectors = surroundings.reflectors};
    for (const int style : stylesOf(job.sources))
        solution.styles.push_back(sumStyle(style, directLight(style, layout, tiles, surroundings.gathered, trace, job),
                                           layout, *tiles.cells, surroundings, job));
    return solution;
}

} // namespace q3kiln
