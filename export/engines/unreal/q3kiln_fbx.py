"""Makes an FBX of a level that q3kiln exported, for versions of Unreal that the import script does not serve.

    blender --background --python-exit-code 1 --python q3kiln_fbx.py -- level.gltf [level.fbx]
"""

import argparse
import sys
from pathlib import Path

import bpy
import numpy


def convert(gltf: Path, fbx: Path) -> None:
    """Empties Blender's scene to do it."""
    if "bool" not in vars(numpy):
        setattr(numpy, "bool", bool)  # Blender 3.4's importer uses this name, which NumPy 1.24 removed.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(gltf), import_pack_images=False)
    for mesh in bpy.data.meshes:
        # Unreal merges UV sets by name when it combines meshes, so every mesh needs both.
        while len(mesh.uv_layers) < 2:
            mesh.uv_layers.new()
        # Newer importers read the attributes of shader stages as more colours, and Unreal takes only one set.
        for name in [attribute.name for attribute in mesh.attributes if attribute.name.startswith("_")]:
            mesh.attributes.remove(mesh.attributes[name])
    partial = fbx.with_name(f".{fbx.stem}.partial.fbx")
    bpy.ops.export_scene.fbx(filepath=str(partial), object_types={"EMPTY", "MESH"}, mesh_smooth_type="FACE",
                             path_mode="RELATIVE", bake_anim=False)
    partial.replace(fbx)


def main() -> None:
    parser = argparse.ArgumentParser(prog="blender --background --python q3kiln_fbx.py --")
    parser.add_argument("gltf", type=Path)
    parser.add_argument("fbx", type=Path, nargs="?")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    if not arguments.gltf.is_file():
        parser.error(f"there is no file {arguments.gltf}")
    convert(arguments.gltf.resolve(), (arguments.fbx or arguments.gltf.with_suffix(".fbx")).resolve())


if __name__ == "__main__":
    main()
