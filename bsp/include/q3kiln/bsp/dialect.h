#pragma once

namespace q3kiln {

/// The tool or importer that a map was made for, which decides what its classes, keys and textures mean.
enum class Dialect {
    Quake3,
    Quake,  ///< as ericw-tools compiles and lights it
    Quake2, ///< likewise
    HalfLife,
    Godot, ///< through func_godot
    Qodot,
    TbLoader,
    Bevy,
    Generic, ///< an engine project of any other kind
};

} // namespace q3kiln
