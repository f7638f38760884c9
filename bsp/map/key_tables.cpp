#include "bsp/map/key_tables.h"

#include "bsp/lights/light_keys.h"
#include "bsp/lights/quake_lights.h"
#include "bsp/settings/entity_keys.h"
#include "bsp/settings/solid_keys.h"

namespace q3kiln {

std::span<const KeyTable> keyTables() {
    static const KeyTable kTables[] = {
        {"world-light", "Worldspawn", worldLightKeys()},
        {"world", "Worldspawn", kWorldKeys},
        {"light", "Lights", lightKeys()},
        {"engine-light", "Lights of Godot and Bevy projects", engineLightKeys(), false},
        {"flare", "Lights", kFlareKeys},
        {"soft-shadow", "Lights and worldspawn", softShadowKeys()},
        {"surface", "Worldspawn, brush entities and models", kSurfaceKeys},
        {"patch", "Worldspawn and brush entities", kPatchKeys},
        {"terrain", "Worldspawn and brush entities", kTerrainKeys, false},
        {"own-light", "Brush entities and models", kOwnLightKeys},
        {"solid", "Brush entities and models", kSolidKeys},
        {"model", "misc_model", kModelKeys},
        {"sky-box", "_skybox", kSkyBoxKeys},
        {"placement", "Any entity", kPlacementKeys},
        {"clone", "Any entity", kCloneKeys},
        {"quake-world", "Worldspawn of Quake and Quake 2", quakeWorldKeys(), false},
        {"quake-light", "Lights of Quake and Quake 2", quakeLightKeys(), false},
        {"half-life-light", "Lights of Half-Life", halfLifeLightKeys(), false},
    };
    return kTables;
}

} // namespace q3kiln
