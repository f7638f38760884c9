#include "bsp/games/family.h"

#include "bsp/games/jedi_flags.h"

namespace q3kiln {
namespace {

using namespace contents;
using namespace surface_flags;

constexpr unsigned kClearsSolid = SurfaceParm::kClearsSolid;
constexpr unsigned kSeeThrough = SurfaceParm::kSeeThrough;
constexpr unsigned kVolume = SurfaceParm::kVolume;

constexpr SurfaceParm kCommon[] = {
    {"water", kWater, 0, kVolume},
    {"slime", kSlime, 0, kVolume},
    {"lava", kLava, 0, kVolume},
    {"fog", kFog, 0, kClearsSolid},
    {"playerclip", kPlayerClip, 0, kVolume},
    {"monsterclip", kMonsterClip, 0, kVolume},
    {"botclip", kBotClip, 0, kVolume},
    {"donotenter", kDoNotEnter, 0, kVolume},
    {"clusterportal", kClusterPortal, 0, kVolume},
    {"nodrop", kNoDrop, 0, kVolume},
    {"trigger", kTrigger, 0, kVolume},
    {"areaportal", kAreaPortal, 0, kVolume},
    {"origin", kOrigin, 0, kVolume},
    {"detail", kDetail},
    {"structural", kStructural},
    {"trans", kTranslucent, 0, kSeeThrough},
    {"nonsolid", 0, kNonSolid, kClearsSolid},
    {"nodraw", 0, kNoDraw},
    {"sky", 0, kSky},
    {"hint", 0, kHint},
    {"skip", 0, 0, 0, &Shader::skip},
    {"antiportal", 0, 0, 0, &Shader::antiportal},
    {"lightgrid", 0, 0, 0, &Shader::lightGrid},
    {"nolightmap", 0, kNoLightmap | kPointLight},
    {"pointlight", 0, kNoLightmap | kPointLight},
    {"alphashadow", 0, kAlphaShadow, kSeeThrough},
    {"lightfilter", 0, kLightFilter, kSeeThrough},
    {"nomarks", 0, kNoMarks},
    {"nodamage", 0, kNoDamage},
    {"slick", 0, kSlick},
    {"ladder", 0, kLadder},
    {"noimpact", 0, kNoImpact},
    {"flesh", 0, kFlesh},
    {"metalsteps", 0, kMetalSteps},
    {"nosteps", 0, kNoSteps},
    {"nodlight", 0, kNoDynamicLight},
    {"dust", 0, kDust},
};

constexpr SurfaceParm kOverbounce[] = {{"noob", 0, kNoOverbounce}, {"ob", 0, 0, 0, &Shader::keepsOverbounce}};

constexpr SurfaceParm kOfQuakeLive[] = {
    {"snowsteps", 0, 0x80000}, {"woodsteps", 0, 0x100000}, {"dmgthrough", 0, 0x200000}};

constexpr SurfaceParm kOfTremulous[] = {
    {"noalienbuild", 0x1000},
    {"nohumanbuild", 0x2000},
    {"nobuild", 0x4000},
    {"noalienbuildsurface", 0, 0x80000},
    {"nohumanbuildsurface", 0, 0x100000},
    {"nobuildsurface", 0, 0x200000},
};

constexpr SurfaceParm kOfWolfenstein[] = {
    {"clipmissile", 0x80, 0, kVolume},
    {"clipshot", 0x2000, 0, kVolume},
    {"ai_nosight", 0x1000, 0, kVolume},
    {"ai_nopass", kDoNotEnter, 0, kVolume},
    {"ai_nopasslarge", 0x400000, 0, kVolume},
    {"donotenterlarge", 0x400000, 0, kVolume},
    {"slag", kSlime, 0, kVolume},
    {"ceramic", 0, 0x40},
    {"metal", 0, kMetalSteps},
    {"woodsteps", 0, 0x40000},
    {"grasssteps", 0, 0x80000},
    {"gravelsteps", 0, 0x100000},
    {"glass", 0, 0x200000},
    {"snowsteps", 0, 0x400000},
    {"roofsteps", 0, 0x800000},
    {"rubble", 0, 0x1000000},
    {"carpetsteps", 0, 0x2000000},
    {"monsterslick", 0, 0x4000000, kSeeThrough},
    {"monsterslickwest", 0, 0x8000000, kSeeThrough},
    {"monsterslicknorth", 0, 0x10000000, kSeeThrough},
    {"monsterslickeast", 0, 0x20000000, kSeeThrough},
    {"monsterslicksouth", 0, 0x40000000, kSeeThrough},
};

constexpr SurfaceParm kOfEnemyTerritory[] = {{"splash", 0, 0x40}, {"landmine", 0, 0x80000000}};

constexpr SurfaceParm kOfEliteForce[] = {
    {"ladder", 0x80, kLadder, kVolume}, {"shotclip", 0x40000, 0, kVolume}, {"forcefield", 0, 0x40000}};

constexpr SurfaceParm kOfReaction[] = {
    {"rq3_gravel", 0, 0x80000},     {"rq3_wood", 0, 0x81000},    {"rq3_carpet", 0, 0x100000},
    {"rq3_metal2", 0, 0x101000},    {"rq3_glass", 0, 0x180000},  {"rq3_grass", 0, 0x181000},
    {"rq3_snow", 0, 0x200000},      {"rq3_mud", 0, 0x201000},    {"rq3_wood2", 0, 0x280000},
    {"rq3_hardmetal", 0, 0x281000}, {"rq3_leaves", 0, 0x300000}, {"rq3_cement", 0, 0x301000},
    {"rq3_marble", 0, 0x380000},    {"rq3_snow2", 0, 0x381000},  {"rq3_hardsteps", 0, 0x400000},
    {"rq3_sand", 0, 0x401000},
};

constexpr SurfaceParm kOfJedi[] = {
    {"trigger", kTrigger | jedi::kNotOpaque, 0, kVolume},
    {"areaportal", kAreaPortal | kTranslucent | jedi::kNotOpaque, 0, kVolume},
    {"fog", kFog | jedi::kNotOpaque, 0, kVolume},
    {"playerclip", kPlayerClip | jedi::kNotOpaque, 0, kVolume},
    {"monsterclip", kMonsterClip | jedi::kNotOpaque, 0, kVolume},
    {"botclip", kBotClip | jedi::kNotOpaque, 0, kVolume},
    {"nodrop", kNoDrop | jedi::kNotOpaque, 0, kVolume},
    {"shotclip", jedi::kShotClip | jedi::kNotOpaque, 0, kVolume},
    {"terrain", jedi::kTerrain | jedi::kNotOpaque, 0, kVolume},
    {"ladder", jedi::kLadder | jedi::kNotOpaque, 0, kVolume},
    {"abseil", jedi::kAbseil | jedi::kNotOpaque, 0, kVolume},
    {"outside", jedi::kOutside | jedi::kNotOpaque, 0, kVolume},
    {"nonopaque", jedi::kNotOpaque, 0, kSeeThrough},
    {"clusterportal"}, // these games have neither
    {"donotenter"},
    {"forcefield", 0, jedi::kForceField},
    {"nomiscents", 0, jedi::kNoMiscEntities},
};

constexpr SurfaceParm kOfJediAcademy[] = {{"inside", jedi::kInside}, {"forcesight", 0, jedi::kForceSight}};

constexpr std::string_view kJediMaterials =
    "none solidwood hollowwood solidmetal hollowmetal shortgrass longgrass dirt sand gravel glass concrete marble "
    "water snow ice flesh mud bpglass dryleaves greenleaves fabric canvas rock rubber plastic tiles carpet plaster "
    "shatterglass armor computer";

constexpr std::uint32_t kFelt = kSlick | kNoDamage | kMetalSteps | kNoSteps;
constexpr std::uint32_t kUnderfoot = kFelt | kFlesh | kDust;
/// From woodsteps to monsterslicksouth.
constexpr std::uint32_t kUnderfootInWolfenstein = kUnderfoot | 0x7ffc0000;

} // namespace

namespace families {

constexpr FlagFamily kPlain{{}, kUnderfoot};
constexpr FlagFamily kQuake3{{kOverbounce}, kUnderfoot | kNoOverbounce};
constexpr FlagFamily kQuakeLive{{kOfQuakeLive}, kUnderfoot | 0x180000};
constexpr FlagFamily kTremulous{{kOfTremulous}, kUnderfoot};
constexpr FlagFamily kWolfenstein{{kOfWolfenstein}, kUnderfootInWolfenstein};
constexpr FlagFamily kEnemyTerritory{{kOfEnemyTerritory, kOfWolfenstein}, kUnderfootInWolfenstein};
constexpr FlagFamily kEliteForce{{kOfEliteForce}, kUnderfoot};
constexpr FlagFamily kReaction{{kOfReaction}, kUnderfoot};
constexpr FlagFamily kJedi{{kOfJedi}, kFelt | jedi::kNoMiscEntities, kJediMaterials, true};
constexpr FlagFamily kJediAcademy{{kOfJediAcademy, kOfJedi}, kJedi.bevelFlags, kJediMaterials, true};
constexpr FlagFamily kAny{{kOverbounce, kOfQuakeLive, kOfTremulous}, kQuake3.bevelFlags};

} // namespace families

std::span<const SurfaceParm> commonSurfaceParms() {
    return kCommon;
}

} // namespace q3kiln
