#include "apps/viewer/server/site.h"

#include "core/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace q3kiln {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kJsonType = "application/json";

SiteReply reply(int status, std::string type, std::string body) {
    return {status, std::move(type), std::make_shared<const std::string>(std::move(body))};
}

SiteReply refusal(int status, const std::string& reason) {
    return reply(status, "text/plain", reason + '\n');
}

SiteReply jsonReply(const Json& json) {
    return reply(200, kJsonType, json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

/// A site whose name has been pointed at 127.0.0.1 still sends that name. Any port will do, so that tunnels work.
bool isLoopbackHost(std::string_view host) {
    const std::string_view name = host.substr(0, host.find(':'));
    return (name == "127.0.0.1" || equalsIgnoringCase(name, "localhost")) &&
           host.find_first_not_of("0123456789", name.size() + 1) == std::string_view::npos;
}

std::string typeOf(std::string_view file) {
    if (file.ends_with(".html"))
        return "text/html; charset=utf-8";
    return file.ends_with(".css") ? "text/css; charset=utf-8" : "text/javascript; charset=utf-8";
}

template <class Points>
void appendPoints(const Points& points, Json& numbers) {
    for (const auto& point : points)
        numbers.insert(numbers.end(), {point.x, point.y, point.z});
}

Json pickJson(const Pick& pick) {
    Json corners = Json::array();
    for (const Triangle& triangle : pick.triangles)
        appendPoints(triangle, corners);
    Json groups = Json::array();
    for (const Group& group : pick.groups)
        groups.push_back({{"name", group.name}, {"isLayer", group.isLayer}});
    const Json place{{"file", pick.where.file},   {"line", pick.where.line},       {"entity", pick.where.entity},
                     {"brush", pick.where.brush}, {"exactBrush", pick.exactBrush}, {"groups", groups}};
    return {{"shader", pick.shader},
            {"classname", pick.classname},
            {"model", pick.model},
            {"lightmapped", pick.lightmapped},
            {"point", {pick.point.x, pick.point.y, pick.point.z}},
            {"corners", corners},
            {"place", pick.where.entity >= 0 ? place : Json(nullptr)}};
}

SiteReply pickReply(const Picker& picker, const SiteRequest& request) {
    constexpr double kFarthest = 1e9;
    const std::vector<double> n = leadingNumbers(request.ray);
    const bool valid = n.size() == 6 && std::ranges::all_of(n, [](double x) { return std::abs(x) <= kFarthest; });
    const Vec3 direction = valid ? unitOr(Vec3(n[3], n[4], n[5]), Vec3(0)) : Vec3(0);
    if (direction == Vec3(0))
        return refusal(400, "ray needs six numbers: a point and a direction");
    const std::optional<Pick> pick =
        picker.pick(Vec3(n[0], n[1], n[2]), direction, request.opaque ? Picker::Drawn::Opaque : Picker::Drawn::All);
    return jsonReply(pick ? pickJson(*pick) : Json(nullptr));
}

} // namespace

Site::Site(std::span<const EmbeddedFile> page, std::string input) : page_(page), input_(std::move(input)) {}

SiteReply Site::answer(const SiteRequest& request) const {
    if (!isLoopbackHost(request.host))
        return refusal(403, "the viewer answers only as 127.0.0.1 or localhost");
    if (request.method != "GET" && request.method != "HEAD")
        return refusal(405, "the viewer answers only GET and HEAD");
    const std::string path = request.path == "/" ? "/index.html" : request.path;
    for (const EmbeddedFile& file : page_)
        if (path == '/' + std::string(file.path))
            return reply(200, typeOf(file.path), std::string(file.bytes));

    const State state = [&] {
        const std::lock_guard lock(mutex_);
        return state_;
    }();
    if (path == "/status")
        return status(state);
    if (path == "/report" && state.report)
        return {200, kJsonType, state.report};
    if (path == "/level.glb" && state.snapshot)
        return {200, "model/gltf-binary", {state.snapshot, &state.snapshot->glb}};
    if (path == "/pick" && state.snapshot)
        return pickReply(state.snapshot->picker, request);
    if (path == "/leak" && state.snapshot) {
        Json numbers = Json::array();
        appendPoints(state.snapshot->leakPath, numbers);
        return jsonReply(numbers);
    }
    return refusal(404, "there is nothing here");
}

SiteReply Site::status(const State& state) const {
    Json progress = nullptr;
    if (state.progress)
        progress = {{"task", state.progress->task}, {"done", state.progress->done}, {"total", state.progress->total}};
    return jsonReply({{"input", input_}, {"load", state.load}, {"level", state.level}, {"progress", progress}});
}

void Site::showProgress(const ProgressReport& progress) {
    const std::lock_guard lock(mutex_);
    state_.progress = progress;
}

void Site::publish(const Report& report, std::shared_ptr<const Snapshot> snapshot) {
    // Numbered by the clock, so that a page which outlives its server sees that the next one's level is new.
    const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
    const std::lock_guard lock(mutex_);
    state_.load = std::max<std::int64_t>(state_.load + 1, now);
    state_.progress.reset();
    state_.report = std::make_shared<const std::string>(reportJson(report));
    if (snapshot) {
        state_.level = state_.load;
        state_.snapshot = std::move(snapshot);
    }
}

} // namespace q3kiln
