#include "light/solve/solve.h"

#include "core/parallel.h"
#include "light/solve/bounce.h"
#include "light/solve/indirect_controls.h"
#include "light/solve/sharing.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace q3kiln {
namespace {

constexpr int kMaxFilterPasses = 16;

std::set<Channel> channelsOf(const Sources& sources) {
    std::set<Channel> channels{Channel{}};
    for (const Light& light : sources.lights)
        channels.insert(light.channel);
    for (const SkyLight& sky : sources.skies)
        channels.insert(channelOf(sky));
    for (const Sun& sun : sources.suns)
        channels.insert(sun.channel);
    return channels;
}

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
    for (std::size_t index = 0; index < field.colour.size(); ++index)
        field.colour[index] *= factors[index];
}

const Reception& receptionOf(const Receiver& receiver, const BakeJob& job) {
    return job.scene.surfaces()[receiver.surface].reception;
}

} // namespace

SurfaceSolver::SurfaceSolver(const Layout& layout, const ChartIndex& index, Lifetime lifetime)
    : layout_(layout), index_(index), lifetime_(lifetime) {}

Solution SurfaceSolver::solve(const BakeJob& job) {
    agreeOnScene(layout_, job);
    const std::set<Channel> channels = channelsOf(job.sources);
    std::set<int> styles;
    for (const Channel& channel : channels)
        styles.insert(channel.style);
    Solution solution;
    if (job.options.quality == Quality::Reference) {
        for (const int style : styles) {
            LightLayer layer{.style = style, .paths = std::make_unique<PathTracer>(job, style)};
            layer.received = layer.paths->lightAt(layout_.receivers, layer.indirect);
            solution.layers.push_back(std::move(layer));
        }
        return solution;
    }
    if (!cells_)
        prepare(job);
    if (reflectors_)
        reflectors_->tint(job);
    allotment_.renew(*byReceiver_, job);
    std::erase_if(channels_, [&](const auto& kept) { return !channels.contains(kept.first); });
    for (const Channel& channel : channels)
        channels_.try_emplace(channel);
    for (const int style : styles)
        solution.layers.push_back(solveStyle(style, job));
    solution.reflectors = reflectors_;
    return solution;
}

Solution SurfaceSolver::settle(const BakeJob& job) {
    Allotment allotment = std::exchange(allotment_, {});
    std::map<Channel, ChannelLight> channels = std::exchange(channels_, {});
    try {
        return solve(job);
    } catch (...) {
        allotment_ = std::move(allotment);
        channels_ = std::move(channels);
        throw;
    }
}

/// All that does not depend on the lights.
void SurfaceSolver::prepare(const BakeJob& job) {
    if (job.options.bounces > 0) {
        reflectors_ = std::make_shared<Reflectors>(layout_, index_, job);
        agreeOnReflectors(*reflectors_, job);
    }
    receiverSlots_ = oneSlotEach(layout_.receivers.size());
    parallelInvoke([&] { cells_.emplace(layout_, coarsen(layout_, job.scene.level(), job.options)); },
                   [&] { byReceiver_.emplace(layout_.receivers, receiverSlots_, job.scene); });
    if (needsGather(job))
        gathered_ = gather(bySlot(job), layout_.receivers, cells_->slots().size(), reflectors_.get(), job);
    std::vector<float> dirt(layout_.receivers.size(), 1);
    const std::vector<Vec3> closedIn = cells_->combine(gathered_.dirt);
    for (std::size_t receiver = 0; receiver < closedIn.size(); ++receiver)
        if (receptionOf(layout_.receivers[receiver], job).dirty)
            dirt[receiver] = dirtFactor(closedIn[receiver].x, *job.options.dirt);
    directDirt_ = atStrength(dirt, job.options.dirt.value_or(DirtOptions{}).onDirect);
    indirectDirt_ = atStrength(dirt, job.options.dirt.value_or(DirtOptions{}).onIndirect);
}

const Tiling& SurfaceSolver::bySlot(const BakeJob& job) {
    return bySlot_ ? *bySlot_ : bySlot_.emplace(layout_.receivers, cells_->slots(), job.scene, cells_->standIns());
}

/// With floodlight. `bounceChange` gets how much more of it bounces than is seen, or stays empty.
LightField SurfaceSolver::directLight(int style, const BakeJob& job, std::vector<Vec3>& bounceChange) {
    const bool samples = bySlot_ || allotment_.plan().exactAbove > 0 || !job.sources.skies.empty();
    const std::size_t slots = samples ? cells_->slots().size() : 0;
    LightField received;
    LightField sampled = style == 0 ? gathered_.flood : LightField{};
    const auto own = [&](KeptDirect& kept, const LightField& light) {
        return lifetime_ == Lifetime::Resident ? LightField(light) : kept.release();
    };
    for (auto& [channel, kept] : channels_) {
        if (channel.style != style)
            continue;
        LightField exact = own(kept.exact, kept.exact.update(*byReceiver_, layout_.receivers.size(), allotment_,
                                                             Share::Exact, channel, job));
        const std::vector<int> passes = blurPasses(channel.filterRadius, job);
        for (int pass = 0, most = passes.empty() ? 0 : std::ranges::max(passes); pass < most; ++pass)
            cells_->smooth(exact, &passes, pass);
        addBounceChange(exact.colour, channel.indirect, bounceChange);
        add(received, std::move(exact));
        if (!samples)
            continue;
        LightField faint =
            own(kept.sampled, kept.sampled.update(bySlot(job), slots, allotment_, Share::Sampled, channel, job));
        if (channel.indirect != IndirectLight{})
            addBounceChange(cells_->combine(faint.colour), channel.indirect, bounceChange);
        add(sampled, std::move(faint));
    }
    add(received, cells_->combine(sampled));
    return received;
}

LightLayer SurfaceSolver::solveStyle(int style, const BakeJob& job) {
    std::vector<Vec3> change;
    LightLayer layer{style, directLight(style, job, change)};
    if (style == 0)
        addAmbient(layer.received, job);
    applyDirt(layer.received, style, job);
    const std::vector<Vec3> sent = lightThatBounces(layer.received.colour, std::move(change));
    keepDarkerSide(layer.received.colour);

    if (reflectors_)
        layer.reflected = reflectedLight(sent.empty() ? layer.received.colour : sent, indirectDirt_, *reflectors_,
                                         gathered_.hits, *cells_, job);
    if (job.options.bounceOnly)
        layer.received = LightField(layout_.receivers.size(), job.directed());
    LightField bounced;
    if (reflectors_)
        bounced = receiveBounce(layer.reflected, gathered_.hits, *cells_, layout_.receivers, job);
    if (job.splits())
        layer.indirect = indirectLight(style, bounced, job);
    if (reflectors_) {
        multiply(bounced, indirectDirt_);
        add(layer.received, std::move(bounced));
        keepDarkerSide(layer.received.colour);
    }
    return layer;
}

/// To direct light that has ambient light and floodlight in it, which take dirt as indirect light does.
void SurfaceSolver::applyDirt(LightField& field, int style, const BakeJob& job) const {
    multiply(field, directDirt_);
    if (style != 0 || !job.options.dirt || job.options.dirt->onDirect == job.options.dirt->onIndirect)
        return;
    LightField fill = cells_->combine(gathered_.flood);
    addAmbient(fill, job);
    for (std::size_t receiver = 0; receiver < fill.colour.size(); ++receiver)
        field.colour[receiver] += fill.colour[receiver] * (indirectDirt_[receiver] - directDirt_[receiver]);
}

/// Empty if `change` is.
std::vector<Vec3> SurfaceSolver::lightThatBounces(const std::vector<Vec3>& seen, std::vector<Vec3> change) const {
    for (std::size_t receiver = 0; receiver < change.size(); ++receiver)
        change[receiver] = seen[receiver] + change[receiver] * directDirt_[receiver];
    if (!change.empty())
        keepDarkerSide(change);
    return change;
}

/// `bounced` is before dirt, and may be empty.
std::vector<Vec3> SurfaceSolver::indirectLight(int style, const LightField& bounced, const BakeJob& job) const {
    LightField light(layout_.receivers.size(), job.directed());
    add(light, bounced);
    if (style == 0 && !job.options.bounceOnly) {
        addAmbient(light, job);
        add(light, cells_->combine(gathered_.flood));
    }
    multiply(light, indirectDirt_);
    keepDarkerSide(light.colour);
    return std::move(light.colour);
}

void SurfaceSolver::keepDarkerSide(std::vector<Vec3>& colours) const {
    for (const auto& [read, side] : layout_.readAcrossWalls)
        colours[read] = glm::min(colours[read], colours[side]);
}

void SurfaceSolver::addAmbient(LightField& field, const BakeJob& job) const {
    parallelForRanges(layout_.receivers.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t receiver = first; receiver < end; ++receiver) {
            const Vec3& ambient = receptionOf(layout_.receivers[receiver], job).ambient;
            field.colour[receiver] += ambient;
            if (job.directed())
                field.direction[receiver] += layout_.receivers[receiver].normal * luminance(ambient);
        }
    });
}

/// For each receiver, the blur that the options, the light or the surface ask for; empty if none does. A radius of r
/// luxels takes about r^2 passes.
std::vector<int> SurfaceSolver::blurPasses(float lightRadius, const BakeJob& job) const {
    const auto blurs = [](const BakeSurface& surface) { return surface.reception.filterRadius > 0; };
    if (lightRadius <= 0 && !job.options.filter && std::ranges::none_of(job.scene.surfaces(), blurs))
        return {};
    std::vector<int> passes(layout_.receivers.size());
    for (std::size_t index = 0; index < layout_.luxelCount; ++index) {
        const Receiver& receiver = layout_.receivers[index];
        const float luxels = std::max(lightRadius, receptionOf(receiver, job).filterRadius) / receiver.size;
        const int asked = luxels > 0 ? static_cast<int>(std::clamp(luxels * luxels, 1.0F, float{kMaxFilterPasses})) : 0;
        passes[index] = std::max(asked, job.options.filter ? 1 : 0);
    }
    return passes;
}

} // namespace q3kiln
