#pragma once

#include "bsp/settings/key.h"
#include "q3kiln/bsp/level.h"

// The keys that shape the geometry. Read one as `modelKey("_frame").number(entity)`.

namespace q3kiln {

/// A misc_model's spawnflags.
namespace model_flags {
constexpr int kSolid = 2;
constexpr int kLightmapped = 4;
constexpr int kColourToAlpha = 32;
constexpr int kKeepNormals = 64;
constexpr int kFillDownwards = 512;
constexpr int kFillUpwards = 1024;
constexpr int kFillToBounds = 2048;
} // namespace model_flags

// clang-format off

/// Any entity may have these. The FGD words them for each class.
inline constexpr Key kPlacementKeys[] = {
    {.names = "origin", .label = "Position", .type = KeyType::Vector, .help = "X, Y and Z."},
    {.names = "angle", .label = "Yaw", .byDefault = "0", .help = "Degrees anticlockwise, seen from above."},
    {.names = "angles", .label = "Pitch, yaw and roll", .type = KeyType::Vector,
     .help = "Three angles in degrees. Wins over angle."},
};

inline constexpr Key kWorldKeys[] = {
    {.names = "_dialect", .label = "Dialect", .type = KeyType::Text,
     .help = "What the map was made for: quake3, quake, quake2, halflife, godot, qodot, tbloader, bevy or generic. "
             "Without it, q3kiln works that out."},
    {.names = "_unitspermetre", .label = "Units a metre", .range = {0.01, 1e5}, .ignored = Ignored::NotPositive,
     .help = "The scale of an engine project's importer, which its lights' ranges and the export follow."},
    {.names = "_wad wad", .label = "WADs", .type = KeyType::Text, .shownAs = "wad",
     .help = "WAD files, separated by semicolons; a later one wins. One that is not there is looked for by its name."},
    {.names = "_mods", .label = "Mods", .type = KeyType::Text,
     .help = "Game folders, separated by semicolons. Outside Quake 3, TrenchBroom's own list is copied here."},
    {.names = "_texturefolders", .label = "Texture folders", .type = KeyType::Text,
     .help = "Where to look first for missing textures. Outside Quake 3, TrenchBroom's own list is copied here."},
    {.names = "_blocksize blocksize chopsize", .label = "Block size", .type = KeyType::Numbers, .byDefault = "1024",
     .help = "The tree is first cut along a grid of this size. One number, or one each for X, Y and Z; 0 leaves that "
             "axis uncut."},
    {.names = "_farplanedist fogclip distancecull", .label = "View distance", .type = KeyType::Text,
     .help = "Parts of the map farther apart than this are treated as hidden from each other. Cover the edge with "
             "fog. A final o, r or e measures between centres, bounding spheres or nearest edges."},
    {.names = "_foghull", .label = "Fog hull shader", .type = KeyType::Text,
     .help = "A sky shader for a box around the map, seen where the view distance has removed the geometry. Leave out "
             "the leading textures/."},
    {.names = "_fog fog", .label = "Global fog shader", .type = KeyType::Text,
     .help = "A fog shader that fills the whole map without a fog brush."},
    {.names = "_ignoreleaks ignoreleaks", .label = "Ignore leaks", .type = KeyType::Switch,
     .help = "Compiles a map that is open to the void as if it were sealed: there is no warning, and the void is not "
             "sky."},
    {.names = "gridsize", .label = "Light grid spacing", .type = KeyType::Vector, .byDefault = "64 64 128",
     .help = "Units along X, Y and Z between the points that light players and items; at least 8. Closer points "
             "follow shadows better and make a larger file."},
    {.names = "_style1rgbgen", .label = "Style 1 colour animation", .type = KeyType::Text,
     .help = "The rgbGen for lights of style 1, such as wave sin 0.5 0.5 0 1. For another style, change the number in "
             "the key."},
    {.names = "_style1alphagen", .label = "Style 1 alpha animation", .type = KeyType::Text,
     .help = "The alphaGen for lights of style 1. For another style, change the number in the key."},
};

inline constexpr KeyChoice kChartingChoices[] = {
    {.number = static_cast<int>(Charting::Method::Project), .label = "Project along an axis", .word = "project"},
    {.number = static_cast<int>(Charting::Method::Unwrap), .label = "Unwrap", .word = "unwrap"},
    {.number = static_cast<int>(Charting::Method::Keep), .label = "Keep the model's own UVs", .word = "keep"},
    {.number = static_cast<int>(Charting::Method::Borrow), .label = "Borrow the light behind it (misc_model)",
     .word = "borrow"},
};

/// Of worldspawn, brush entities and models.
inline constexpr Key kSurfaceKeys[] = {
    {.names = "_lightmapscale lightmapscale _ls", .label = "Lightmap scale", .byDefault = "1", .range = {0, 65536},
     .ignored = Ignored::NotPositive,
     .help = "Multiplies the size of this entity's lightmap samples: 0.5 is twice as sharp, 2 twice as coarse. Layers "
             "and groups inherit it from worldspawn."},
    {.names = "_lightmapsamplesize _samplesize _ss", .label = "Lightmap sample size", .type = KeyType::Whole,
     .range = {0, 65536}, .ignored = Ignored::NotPositive, .flag = "--samplesize",
     .help = "World units between lightmap samples, before the scale. A shader's q3map_lightmapSampleSize wins."},
    {.names = "_castShadows _cs", .label = "Cast shadows", .type = KeyType::Whole, .range = {-1e9, 1e9},
     .help = "0 casts none. 1 casts ordinary shadows. A higher number also reaches receivers with that number; its "
             "negative reaches only those. The world and groups start at 1, other entities at 0, and a model as its "
             "owner."},
    {.names = "_receiveShadows _rs", .label = "Receive shadows", .type = KeyType::Whole, .byDefault = "1",
     .range = {-1e9, 1e9},
     .help = "0 takes no shadows. 1 takes them from every caster above 0. A higher number takes them from casters set "
             "to 1 or to that number; its negative only from casters with that number."},
    {.names = "_shadeangle _smoothnormals _sn _sa _smooth", .label = "Smoothing angle", .byDefault = "0",
     .range = {0, 65536}, .ignored = Ignored::NotPositive, .flag = "--smooth-angle",
     .help = "Faces that meet at less than this many degrees are lit as one smooth surface."},
    {.names = "_celshader", .label = "Cel shader", .type = KeyType::Text, .flag = "--cel-shader",
     .help = "Each surface that is neither see-through nor sky gets a copy with this shader, whose q3map_invert and "
             "q3map_offset make an outline. Leave out the leading textures/."},
    {.names = "_lightmapUVs", .label = "Lightmap UVs", .type = KeyType::Choice, .byDefault = "project",
     .choices = kChartingChoices,
     .help = "How surfaces are laid out in the lightmap. On a misc_model, any but the first also makes it "
             "lightmapped."},
    {.names = "_lightmapStretch", .label = "Lightmap stretch", .byDefault = "1.25", .range = {1, 4},
     .ignored = Ignored::OutOfRange, .help = "How much unwrapping may change a length. More gives fewer seams."},
};

/// Of brush entities and models. On worldspawn, the same names are for the whole level.
inline constexpr Key kOwnLightKeys[] = {
    {.names = "_diffuseboost _bouncescale", .label = "Diffuse boost", .byDefault = "1", .range = {0, 65536},
     .help = "Multiplies the light that its surfaces reflect, but never past what they get. Those of the map, the "
             "entity and the shader multiply."},
    {.names = "_bounce", .label = "Bounce", .type = KeyType::Whole, .help = "With -1, its surfaces reflect nothing."},
    {.names = "_lightboost", .label = "Glow boost", .byDefault = "1", .range = {0, 65536},
     .help = "Multiplies the light of its glowing surfaces."},
    {.names = "_dirt", .label = "Ambient occlusion", .type = KeyType::Tristate,
     .help = "With -1, its surfaces take no ambient occlusion."},
    {.names = "_ambient ambient", .label = "Ambient light",
     .help = "Light added evenly to its surfaces, whatever is in the way, in place of worldspawn's."},
    {.names = "_color", .label = "Ambient colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "Red, green and blue from 0 to 1. Multiplies its ambient light, so a darker colour gives less."},
};

inline constexpr KeyChoice kNoOrYes[] = {{0, "No"}, {1, "Yes"}};

/// Of worldspawn and brush entities.
inline constexpr Key kPatchKeys[] = {
    {.names = "_patchMeta patchMeta", .label = "Patches as triangles", .type = KeyType::Choice, .byDefault = "0",
     .ignored = Ignored::Zero, .choices = kNoOrYes, .flag = "--patch-triangles",
     .help = "Turns this entity's patches into fixed triangles when compiling, instead of leaving the engine to "
             "subdivide them."},
    {.names = "_patchQuality patchQuality", .label = "Patch quality", .byDefault = "1", .ignored = Ignored::NotPositive,
     .help = "With _patchMeta, divides the subdivision step. Higher is rounder and costs more triangles."},
    {.names = "_patchSubdivide patchSubdivide", .label = "Patch subdivision step", .type = KeyType::Whole,
     .ignored = Ignored::NotPositive, .flag = "--patch-step",
     .help = "With _patchMeta, sets the subdivision step outright. Triangles stray at most a quarter of it from the "
             "curve."},
};

inline constexpr Key kTerrainKeys[] = {
    {.names = "_indexmap alphamap", .type = KeyType::Text,
     .help = "An image that blends the faces and patches that have q3map_terrain: by the palette index of an 8-bit PCX "
             "or BMP, or else by the red channel. North is at the top, but at the bottom of a BMP."},
    {.names = "_layers layers", .type = KeyType::Whole, .range = {0, 256}, .help = "How many layers it blends."},
    {.names = "_shader shader", .type = KeyType::Text, .help = "What the names of the layers' shaders start with."},
    {.names = "_offsets offsets", .type = KeyType::Numbers, .help = "How far each layer raises the ground."},
    {.names = "min", .type = KeyType::Vector,
     .help = "A corner of the box that the image covers, if not the entity's."},
    {.names = "max", .type = KeyType::Vector, .help = "The opposite corner."},
};

inline constexpr Key kCloneKeys[] = {
    {.names = "_clonename", .type = KeyType::Text, .help = "Names the model of a brush entity."},
    {.names = "_clone _ins _instance", .type = KeyType::Text, .help = "Shows the model of that name."},
};

inline constexpr KeyChoice kModelFlags[] = {
    {model_flags::kSolid, "Solid", "Builds a collision brush behind each triangle. So do 8, 128, 256 and 4096."},
    {model_flags::kLightmapped, "Lightmapped", "Gives the model a lightmap instead of vertex light."},
    {model_flags::kColourToAlpha, "Colour as alpha",
     "Turns the brightness of the model's vertex colours into vertex alpha, for blending textures."},
    {model_flags::kKeepNormals, "Keep normals", "Uses the file's normals in spite of a smoothing angle."},
    {model_flags::kFillDownwards, "Solid, filled downwards",
     "Fills the space below each upward triangle, which suits ground. So does 16."},
    {model_flags::kFillUpwards, "Solid, filled upwards", "Fills the space above each downward triangle."},
    {model_flags::kFillToBounds, "Fill to the model's bounds",
     "Fills as far as the whole model reaches, instead of each triangle."},
};

inline constexpr Key kModelKeys[] = {
    {.names = "model", .label = "Model", .type = KeyType::Text,
     .help = "The file's path from the game folder, such as models/props/jar.md3. One that is missing or damaged is "
             "left out, with a warning."},
    {.names = "modelscale", .label = "Scale", .byDefault = "1", .help = "Scales the model evenly."},
    {.names = "modelscale_vec", .label = "Scale by axis", .type = KeyType::Vector,
     .help = "One factor each for X, Y and Z. Wins over modelscale."},
    {.names = "_frame frame", .label = "Frame", .type = KeyType::Whole, .byDefault = "0", .range = {0, 1e9},
     .help = "Which frame of an MD3 to use."},
    {.names = "_skin skin", .label = "Skin", .type = KeyType::Text,
     .help = "Picks the skin file that assigns the model's shaders."},
    {.names = "_remap", .label = "Replace a shader", .type = KeyType::Text,
     .help = "Written old;new. The longest match with the end of a shader's name wins, and * matches all. For more "
             "replacements, add keys that begin with _remap, such as _remap2."},
    {.names = "_target target", .label = "Attach to", .type = KeyType::Target, .shownAs = "target",
     .help = "The targetname or _targetname of a brush entity. The model joins that entity instead of the world, and "
             "moves with it."},
    {.names = "_clipdepth", .label = "Collision thickness", .range = {.min = 0.125}, .flag = "--clip-depth",
     .help = "How thick the collision brushes behind a solid model's triangles are."},
    {.names = "spawnflags", .type = KeyType::Bits, .choices = kModelFlags},
};

inline constexpr Key kSkyBoxKeys[] = {
    {.names = "_scale", .label = "Scale", .type = KeyType::Numbers, .byDefault = "64",
     .help = "How many times larger the room appears. One number, or one each for X, Y and Z."},
};

/// Of lights.
inline constexpr Key kFlareKeys[] = {
    {.names = "_flare", .label = "Flare", .type = KeyType::Switch,
     .help = "Puts a flare at the light, when the map is compiled with flares."},
    {.names = "_flareshader", .label = "Flare shader", .type = KeyType::Text,
     .help = "Draws the flare with this shader instead of the default one."},
};

consteval const Key& placementKey(std::string_view name) { return keyIn(kPlacementKeys, name); }
consteval const Key& worldKey(std::string_view name) { return keyIn(kWorldKeys, name); }
consteval const Key& surfaceKey(std::string_view name) { return keyIn(kSurfaceKeys, name); }
consteval const Key& ownLightKey(std::string_view name) { return keyIn(kOwnLightKeys, name); }
consteval const Key& patchKey(std::string_view name) { return keyIn(kPatchKeys, name); }
consteval const Key& terrainKey(std::string_view name) { return keyIn(kTerrainKeys, name); }
consteval const Key& cloneKey(std::string_view name) { return keyIn(kCloneKeys, name); }
consteval const Key& modelKey(std::string_view name) { return keyIn(kModelKeys, name); }
consteval const Key& skyBoxKey(std::string_view name) { return keyIn(kSkyBoxKeys, name); }
consteval const Key& flareKey(std::string_view name) { return keyIn(kFlareKeys, name); }

// clang-format on

} // namespace q3kiln
