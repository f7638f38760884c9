#include "q3kiln/light/solve/solve.h"

#include "q3kiln/core/parallel.h"
#include "q3kiln/light/solve/bounce.h"
#include "q3kiln/light/solve/sharing.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace q3kiln {
namespace {

constexpr int kMaxFilterPasses = 16;

std::set<Channel> channelsOf(const Sources& sources) {
    std::set<Channel> channels{Channel{}};
    for (const Light& light : sources.lights)
        channels.insert(light.channel);
    for (const SkyLight& sky : sources.skies)
        channels.insert({sky.style});
    for (const Sun& sun : sources.suns)
        channels.insert(sun.channel);
    return channels;
}

void add(LightField& sum, const LightField& more) {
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

/// The parts of a bake that all its styles share.
class Solver {
public:
    Solver(const Layout& layout, const Reflectors* reflectors, const BakeJob& job)
        : layout_(layout), reflectors_(reflectors), job_(job), receiverSlots_(oneSlotEach(layout.receivers.size())),
          dirt_(layout.receivers.size(), 1) {
        parallelInvoke([&] { cells_.emplace(layout); },
                       [&] { byReceiver_.emplace(layout.receivers, receiverSlots_, job.scene); });
        plan_ = planLights(*byReceiver_, job.sources, job.scene, job.effort);
        if (plan_.exactAbove > 0 || !job.sources.skies.empty() || needsGather(job))
            bySlot_.emplace(layout.receivers, cells_->slots(), job.scene);
        if (needsGather(job))
            gathered_ = gather(*bySlot_, layout.receivers, cells_->slots().size(), reflectors, job);
        const std::vector<Vec3> closedIn = cells_->combine(gathered_.dirt);
        for (std::size_t receiver = 0; receiver < closedIn.size(); ++receiver)
            if (receptionOf(receiver).dirty)
                dirt_[receiver] = dirtFactor(closedIn[receiver].x, *job.options.dirt);
    }

    LightLayer solve(int style, const std::set<Channel>& channels) const {
        LightLayer layer{style, LightField(layout_.receivers.size(), job_.directed())};
        LightField sampled = style == 0 && !gathered_.flood.colour.empty()
                                 ? gathered_.flood
                                 : LightField(bySlot_ ? cells_->slots().size() : 0, job_.directed());
        for (const Channel& channel : channels) {
            if (channel.style != style)
                continue;
            const auto wanted = [&](const Channel& other) { return other == channel; };
            LightField exact(layout_.receivers.size(), job_.directed());
            addDirect(*byReceiver_, directPass(job_, plan_, Share::Exact, false, wanted), job_, "direct light", exact);
            blur(exact, channel.filterRadius);
            add(layer.received, exact);
            if (bySlot_)
                addDirect(*bySlot_, directPass(job_, plan_, Share::Sampled, false, wanted), job_, "sky and faint light",
                          sampled);
        }
        add(layer.received, cells_->combine(sampled));
        if (style == 0)
            addAmbient(layer.received);
        multiply(layer.received, dirt_);
        keepDarkerSide(layer.received);

        if (reflectors_ != nullptr)
            layer.reflected = reflectedLight(layer.received.colour, dirt_, *reflectors_, gathered_.hits, *cells_, job_);
        if (job_.options.bounceOnly)
            layer.received = LightField(layout_.receivers.size(), job_.directed());
        if (reflectors_ != nullptr) {
            LightField bounced = receiveBounce(layer.reflected, gathered_.hits, *cells_, layout_.receivers, job_);
            multiply(bounced, dirt_);
            add(layer.received, bounced);
            keepDarkerSide(layer.received);
        }
        return layer;
    }

private:
    const Reception& receptionOf(std::size_t receiver) const {
        return job_.scene.surfaces()[layout_.receivers[receiver].surface].reception;
    }

    void keepDarkerSide(LightField& field) const {
        for (const auto& [read, side] : layout_.readAcrossWalls)
            field.colour[read] = glm::min(field.colour[read], field.colour[side]);
    }

    void addAmbient(LightField& field) const {
        for (std::size_t receiver = 0; receiver < layout_.receivers.size(); ++receiver) {
            const Vec3& ambient = receptionOf(receiver).ambient;
            field.colour[receiver] += ambient;
            if (job_.directed())
                field.direction[receiver] += layout_.receivers[receiver].normal * luminance(ambient);
        }
    }

    /// The blur that the options, the light or the surface ask for. A radius of r luxels takes about r^2 passes.
    void blur(LightField& field, float lightRadius) const {
        std::vector<int> passes(layout_.receivers.size());
        int most = 0;
        for (std::size_t receiver = 0; receiver < layout_.luxelCount; ++receiver) {
            const float luxels =
                std::max(lightRadius, receptionOf(receiver).filterRadius) / layout_.receivers[receiver].size;
            const int asked =
                luxels > 0 ? static_cast<int>(std::clamp(luxels * luxels, 1.0F, float{kMaxFilterPasses})) : 0;
            passes[receiver] = std::max(asked, job_.options.filter ? 1 : 0);
            most = std::max(most, passes[receiver]);
        }
        for (int pass = 0; pass < most; ++pass)
            cells_->smooth(field, &passes, pass);
    }

    const Layout& layout_;
    const Reflectors* reflectors_;
    const BakeJob& job_;
    std::vector<Slot> receiverSlots_;
    std::optional<Cells> cells_;
    std::optional<Tiling> byReceiver_;
    std::optional<Tiling> bySlot_;
    LightPlan plan_;
    Gathered gathered_;
    std::vector<float> dirt_;
};

} // namespace

Solution solveSurfaces(const Layout& layout, const ChartIndex& index, const BakeJob& job) {
    agreeOnScene(layout, job);
    const std::set<Channel> channels = channelsOf(job.sources);
    std::set<int> styles;
    for (const Channel& channel : channels)
        styles.insert(channel.style);
    Solution solution;
    if (job.options.quality == Quality::Reference) {
        for (const int style : styles) {
            auto paths = std::make_unique<PathTracer>(job, style);
            solution.layers.push_back(
                {.style = style, .received = paths->lightAt(layout.receivers), .paths = std::move(paths)});
        }
        return solution;
    }
    if (job.options.bounces > 0)
        agreeOnReflectors(solution.reflectors.emplace(layout, index, job), job);
    const Solver solver(layout, solution.reflectors ? &*solution.reflectors : nullptr, job);
    for (const int style : styles)
        solution.layers.push_back(solver.solve(style, channels));
    return solution;
}

} // namespace q3kiln
