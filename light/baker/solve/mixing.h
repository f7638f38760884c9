#pragma once

#include "light/baker/charts/samples.h"
#include "light/baker/work/field.h"
#include "light/baker/work/job.h"

#include <map>
#include <span>

namespace q3kiln {

/// The direct light of some channels at each receiver, before dirt.
using ChannelFields = std::map<Channel, LightField>;

/// Whether its light takes more than to be added to the rest, and darkened by dirt with it.
inline bool isUnusual(const Channel& channel) {
    return channel.mixing != Mixing::Add || channel.dirt != SourceDirt{};
}

/// Finishes the light of a style, in which all that mixes by Mixing::Add has been given the bake's dirt. Each of the
/// unusual channels gets its own dirt, the floors are raised, and what is added last is added. `closedIn` is empty if
/// there is no dirt. Returns whether there was anything to do.
bool mixIn(LightField& light, int style, const ChannelFields& unusual, std::span<const float> closedIn,
           std::span<const Receiver> receivers, const BakeJob& job);

} // namespace q3kiln
