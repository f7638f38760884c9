// Written against release 0.1: it includes each header that was public there, and uses the names that have changed.

#include <q3kiln/bsp/assets/assets.h>
#include <q3kiln/bsp/assets/shader.h>
#include <q3kiln/bsp/compile/compile.h>
#include <q3kiln/bsp/entity.h>
#include <q3kiln/bsp/file/bsp_file.h>
#include <q3kiln/bsp/flags.h>
#include <q3kiln/bsp/level.h>
#include <q3kiln/bsp/lighting.h>
#include <q3kiln/bsp/map/map.h>
#include <q3kiln/bsp/portal_graph.h>
#include <q3kiln/bsp/vis/vis.h>
#include <q3kiln/core/diagnostics.h>
#include <q3kiln/core/files.h>
#include <q3kiln/core/image.h>
#include <q3kiln/core/math.h>
#include <q3kiln/core/parcel.h>
#include <q3kiln/core/team.h>
#include <q3kiln/core/winding.h>
#include <q3kiln/export/export.h>
#include <q3kiln/export/options.h>
#include <q3kiln/light/bake_times.h>
#include <q3kiln/light/light.h>
#include <q3kiln/light/light_options.h>

#include <iostream>

namespace host {

struct Lamp {
    std::string name;
    std::vector<int> styles;
};

void carryFields(q3kiln::Parcel& parcel, Lamp& lamp) {
    parcel(lamp.name, lamp.styles);
}

/// Keeps what a leader would send.
struct Recorder : q3kiln::Team {
    void broadcast(const std::function<void(q3kiln::Parcel&)>& values) override { values(sent); }
    q3kiln::Parcel sent;
};

} // namespace host

int main() {
    host::Recorder team;
    std::vector<host::Lamp> lamps{{"torch", {1, 7}}};
    team.broadcast([&](q3kiln::Parcel& parcel) { parcel(lamps); });
    const host::Lamp lamp = q3kiln::Parcel(team.sent.bytes()).take<std::vector<host::Lamp>>().at(0);
    std::cout << lamp.name << ' ' << lamp.styles.at(1) << '\n';

    const std::array<int, q3kiln::kLightLayers> pages = q3kiln::Surface().lightmap;
    std::cout << pages.size() << '\n';

    // Fields keep their order, and new ones go last.
    const q3kiln::FloodLight flood{q3kiln::Vec3{1}, 512, 64, 2};
    const q3kiln::IndirectLight indirect{3, 0.5F};
    const q3kiln::AssetOptions assets{{}, true, "shaders"};
    std::cout << flood.distance << ' ' << flood.intensity << ' ' << indirect.saturation << ' ' << assets.scriptFolder
              << '\n';
}
