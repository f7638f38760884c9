#include "q3kiln/apps/ranks/orders.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {

// Each of these binds every field, so that it stops compiling when its type gains one. Parcel finds them by their
// arguments' namespace, so they cannot be in an unnamed one.

static void carryFields(Parcel& parcel, Entity& entity) {
    auto& [pairs] = entity;
    parcel(pairs);
}

static void carryFields(Parcel& parcel, LevelShader& shader) {
    auto& [name, surfaceFlags, contents] = shader;
    parcel(name, surfaceFlags, contents);
}

static void carryFields(Parcel& parcel, Leaf& leaf) {
    auto& [cluster, area, bounds, surfaces, brushes] = leaf;
    parcel(cluster, area, bounds, surfaces, brushes);
}

static void carryFields(Parcel& parcel, Brush& brush) {
    auto& [sides, shader] = brush;
    parcel(sides, shader);
}

static void carryFields(Parcel& parcel, Fog& fog) {
    auto& [shader, brush, visibleSide] = fog;
    parcel(shader, brush, visibleSide);
}

static void carryFields(Parcel& parcel, Surface& surface) {
    auto& [type, shader, fog, vertices, indices, patchSize, patchGroupBounds, normal, flareOrigin, flareColour,
           lightmap, styles, bake, place] = surface;
    parcel(type, shader, fog, vertices, indices, patchSize, patchGroupBounds, normal, flareOrigin, flareColour,
           lightmap, styles, bake, place);
}

static void carryFields(Parcel& parcel, Visibility& visibility) {
    auto& [clusters, rowBytes, bits] = visibility;
    parcel(clusters, rowBytes, bits);
}

static void carryFields(Parcel& parcel, Group& group) {
    auto& [name, isLayer, parent] = group;
    parcel(name, isLayer, parent);
}

static void carryFields(Parcel& parcel, SourceEntity& entity) {
    auto& [keys, place] = entity;
    parcel(keys, place);
}

static void carryFields(Parcel& parcel, LevelSource& source) {
    auto& [mapName, lights, groups, entityPlaces, sampleSize, minSampleSize, sealed, importance] = source;
    parcel(mapName, lights, groups, entityPlaces, sampleSize, minSampleSize, sealed, importance);
}

static void carryFields(Parcel& parcel, Level& level) {
    auto& [format, entities, shaders, planes, nodes, leaves, models, brushes, fogs, surfaces, oldLightmaps,
           oldDeluxemaps, oldGrid, visibility, source, extraLumps] = level;
    parcel(format, entities, shaders, planes, nodes, leaves, models, brushes, fogs, surfaces, visibility, source);
}

static void carryFields(Parcel& parcel, Orders& orders) {
    auto& [vis, light, threads, customInfoParms, scriptFolder, sourcesInFolder] = orders;
    parcel(vis, light, threads, customInfoParms, scriptFolder, sourcesInFolder);
}

void carryFields(Parcel& parcel, RankWork& work) {
    auto& [host, threads, items, cpuSeconds, sharedCpuSeconds, bytesSent, bytesReceived] = work;
    parcel(host, threads, items, cpuSeconds, sharedCpuSeconds, bytesSent, bytesReceived);
}

namespace {

/// Plain structs travel as their bytes, so their sizes must agree as well.
std::string buildName() {
    return fmt::format("{} ({}.{}.{})", Q3KILN_VERSION, sizeof(LightOptions), sizeof(VisOptions), sizeof(Surface));
}

double cpuSecondsSince(std::clock_t start) {
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

} // namespace

std::string packStage(const Orders& orders, const Level& level) {
    return std::move(Parcel().put(buildName(), orders, level).bytes());
}

std::pair<Orders, Level> unpackStage(std::string bytes) {
    Parcel parcel(std::move(bytes));
    if (const auto leaders = parcel.take<std::string>(); leaders != buildName())
        throw Error(fmt::format("it runs q3kiln {}, but rank 0 runs {}; use the same build on every machine",
                                buildName(), leaders));
    return parcel.take<std::pair<Orders, Level>>();
}

void Tally::timeShared(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    work_.sharedCpuSeconds += cpuSecondsSince(start);
}

void Tally::addItems(const std::string& task, std::size_t items) {
    const auto known = std::ranges::find(work_.items, task, &std::pair<std::string, std::size_t>::first);
    if (known == work_.items.end())
        work_.items.emplace_back(task, items);
    else
        known->second += items;
}

RankWork Tally::soFar(const Post& post) const {
    RankWork work = work_;
    work.host = post.host;
    work.threads = threadCount();
    work.cpuSeconds = cpuSecondsSince(start_);
    work.bytesSent = post.bytesSent;
    work.bytesReceived = post.bytesReceived;
    return work;
}

} // namespace q3kiln
