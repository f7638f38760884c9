#include "apps/ranks/stage_request.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {

// Each of these binds every field, so that it stops compiling when its type gains one. Archive finds them by their
// arguments' namespace, so they cannot be in an unnamed one.

static void serialize(Archive& archive, Entity& entity) {
    auto& [pairs] = entity;
    archive(pairs);
}

static void serialize(Archive& archive, LevelShader& shader) {
    auto& [name, surfaceFlags, contents] = shader;
    archive(name, surfaceFlags, contents);
}

static void serialize(Archive& archive, Leaf& leaf) {
    auto& [cluster, area, bounds, surfaces, brushes] = leaf;
    archive(cluster, area, bounds, surfaces, brushes);
}

static void serialize(Archive& archive, Brush& brush) {
    auto& [sides, shader, place] = brush;
    archive(sides, shader, place);
}

static void serialize(Archive& archive, Fog& fog) {
    auto& [shader, brush, visibleSide] = fog;
    archive(shader, brush, visibleSide);
}

static void serialize(Archive& archive, Surface& surface) {
    auto& [type, shader, fog, vertices, indices, patchSize, patchGroupBounds, normal, flareOrigin, flareColour,
           lightmap, styles, bake, place, foliageOrigins] = surface;
    archive(type, shader, fog, vertices, indices, patchSize, patchGroupBounds, normal, flareOrigin, flareColour,
            lightmap, styles, bake, place, foliageOrigins);
}

static void serialize(Archive& archive, Visibility& visibility) {
    auto& [clusters, rowBytes, bits] = visibility;
    archive(clusters, rowBytes, bits);
}

static void serialize(Archive& archive, Group& group) {
    auto& [name, isLayer, parent] = group;
    archive(name, isLayer, parent);
}

static void serialize(Archive& archive, SourceEntity& entity) {
    auto& [keys, place] = entity;
    archive(keys, place);
}

static void serialize(Archive& archive, LevelSource& source) {
    auto& [mapName, lights, groups, entityPlaces, sampleSize, minSampleSize, sealed, importance] = source;
    archive(mapName, lights, groups, entityPlaces, sampleSize, minSampleSize, sealed, importance);
}

static void serialize(Archive& archive, Level& level) {
    auto& [format, entities, shaders, planes, nodes, leaves, models, brushes, fogs, surfaces, oldLightmaps,
           oldDeluxemaps, oldGrid, visibility, source, extraLumps] = level;
    archive(format, entities, shaders, planes, nodes, leaves, models, brushes, fogs, surfaces, visibility, source);
}

static void serialize(Archive& archive, StageRequest& request) {
    auto& [vis, light, threads, customInfoParms, scriptFolder, game, dialect, sourcesInFolder] = request;
    archive(vis, light, threads, customInfoParms, scriptFolder, game, dialect, sourcesInFolder);
}

void serialize(Archive& archive, RankWork& work) {
    auto& [host, threads, items, cpuSeconds, sharedCpuSeconds, bytesSent, bytesReceived] = work;
    archive(host, threads, items, cpuSeconds, sharedCpuSeconds, bytesSent, bytesReceived);
}

namespace {

/// Plain structs travel as their bytes, so their sizes must agree as well.
std::string buildName() {
    return fmt::format("{} ({}.{}.{})", Q3KILN_VERSION, sizeof(LightOptions), sizeof(VisOptions), sizeof(Surface));
}

} // namespace

std::string packStage(const StageRequest& request, const Level& level) {
    return std::move(Archive().put(buildName(), request, level).bytes());
}

std::pair<StageRequest, Level> unpackStage(std::string bytes) {
    Archive archive(std::move(bytes));
    if (const auto leaders = archive.take<std::string>(); leaders != buildName())
        throw Error(fmt::format("it runs q3kiln {}, but rank 0 runs {}; use the same build on every machine",
                                buildName(), leaders));
    return archive.take<std::pair<StageRequest, Level>>();
}

void WorkAccount::timeShared(const std::function<void()>& work) {
    const double start = processSeconds();
    work();
    work_.sharedCpuSeconds += processSeconds() - start;
}

void WorkAccount::addItems(const std::string& task, std::size_t items) {
    const auto known = std::ranges::find(work_.items, task, &std::pair<std::string, std::size_t>::first);
    if (known == work_.items.end())
        work_.items.emplace_back(task, items);
    else
        known->second += items;
}

RankWork WorkAccount::soFar(const Communicator& communicator) const {
    RankWork work = work_;
    work.host = communicator.host;
    work.threads = threadCount();
    work.cpuSeconds = processSeconds() - start_;
    work.bytesSent = communicator.bytesSent;
    work.bytesReceived = communicator.bytesReceived;
    return work;
}

} // namespace q3kiln
