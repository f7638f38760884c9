"""Imports a level that q3kiln exported into Unreal Engine 5.5 or later, with its baked light.

Tools > Execute Python Script imports every .gltf beside this file. In the console:

    py "C:/export/q3kiln_import.py" "C:/export/level.gltf" [--lit | --no-lit] [--content /Game/q3kiln]
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Optional

import unreal

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))
# The editor keeps modules for as long as it runs, and those may be another release's.
for _module in ("actors", "assets", "graphs", "materials"):
    sys.modules.pop(f"q3kiln_{_module}", None)
from q3kiln_actors import place_actors  # noqa: E402
from q3kiln_assets import Assets, Level, centimetres, configure, find_or_create  # noqa: E402
from q3kiln_assets import import_texture, run_import  # noqa: E402
from q3kiln_graphs import build_grid_function  # noqa: E402
from q3kiln_materials import prepare_materials  # noqa: E402


def import_meshes(level: Level, materials: dict[str, Any]) -> dict[str, Any]:
    hulls = any(node["name"].startswith("UCX_") for node in level.gltf["nodes"])
    pipeline = configure(unreal.InterchangeGenericAssetsPipeline(), use_source_name_for_asset=False)
    configure(pipeline.common_meshes_properties, bake_meshes=False, use_full_precision_u_vs=True,
              recompute_normals=False,
              vertex_color_import_option=unreal.InterchangeVertexColorImportOption.IVCIO_REPLACE)
    # With collision off, the triangles would get none either. A generated hull would seal the level, and Nanite would
    # round the UVs.
    configure(pipeline.mesh_pipeline, generate_lightmap_u_vs=False, build_nanite=False, collision=True,
              import_collision_according_to_mesh_name=True, one_convex_hull_per_ucx=True,
              fallback_collision_type=unreal.InterchangeMeshCollision.NONE)
    configure(pipeline.material_pipeline, import_materials=False)
    configure(pipeline.material_pipeline.texture_pipeline, import_textures=False)
    meshes = [asset for asset in run_import(level.path, level.own, pipeline) if isinstance(asset, unreal.StaticMesh)]
    for mesh in meshes:
        slots = {mesh.get_material_index(name): material for name, material in materials.items()}
        slots.pop(-1, None)
        if not slots:
            unreal.log_warning(f"q3kiln: Unreal renamed the material slots of {mesh.get_name()}, so it is not lit")
        for index, material in slots.items():
            mesh.set_material(index, material)
        flags = unreal.CollisionTraceFlag
        configure(mesh.get_editor_property("body_setup"),
                  collision_trace_flag=flags.CTF_USE_DEFAULT if hulls else flags.CTF_USE_COMPLEX_AS_SIMPLE)
    return {mesh.get_name(): mesh for mesh in meshes}


def import_lightgrid(level: Level, root: Any) -> None:
    grid = level.info["lightgrid"]
    as_data = {"srgb": False, "mip_gen_settings": unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS,
               "compression_settings": unreal.TextureCompressionSettings.TC_VECTOR_DISPLACEMENTMAP}
    sheet = import_texture(level.path.parent / grid["png"]["file"], f"{level.own}/T_{level.name}_Slices", **as_data)
    volume, _ = find_or_create(f"{level.own}/T_{level.name}_Lightgrid", unreal.VolumeTexture,
                               unreal.VolumeTextureFactory)
    # Setting the sheet makes Unreal guess a slice's size, so the true one comes after it.
    configure(volume, source2d_texture=sheet, source2d_tile_size_x=grid["size"][0],
              source2d_tile_size_y=grid["size"][1], address_mode=unreal.TextureAddress.TA_CLAMP, **as_data)

    scale = root.get_actor_scale3d()
    numbers = {"LevelLocation": root.get_actor_location().to_tuple(),
               "LevelX": (root.get_actor_forward_vector() * scale.x).to_tuple(),
               "LevelY": (root.get_actor_right_vector() * scale.y).to_tuple(),
               "LevelZ": (root.get_actor_up_vector() * scale.z).to_tuple(),
               "Origin": centimetres(grid["origin"]), "Spacing": centimetres(grid["spacing"]),
               "Counts": [grid["counts"][axis] for axis in (0, 2, 1)], "Size": grid["size"],
               "FirstSlices": [grid["firstSlice"][field] for field in ("ambient", "directed", "direction")],
               "Gains": (grid["ambientScale"], grid["gain"], 0)}
    collection, _ = find_or_create(f"{level.own}/MPC_{level.name}_Lightgrid", unreal.MaterialParameterCollection,
                                   unreal.MaterialParameterCollectionFactoryNew)
    # Expressions know a parameter by a hidden identifier, so those that exist are changed and not replaced.
    parameters = {str(old.get_editor_property("parameter_name")): old.copy()
                  for old in collection.get_editor_property("vector_parameters")}
    for name, value in numbers.items():
        configure(parameters.setdefault(name, unreal.CollectionVectorParameter()), parameter_name=name,
                  default_value=unreal.LinearColor(*value, 1))
    configure(collection, vector_parameters=list(parameters.values()))

    function, new = find_or_create(f"{level.own}/MF_{level.name}_Lightgrid", unreal.MaterialFunction,
                                   unreal.MaterialFunctionFactoryNew)
    if new:
        build_grid_function(function, volume, collection)


def import_level(level: Level, lit: Optional[bool]) -> None:
    root = place_actors(level, import_meshes(level, prepare_materials(level, lit)))
    if "lightgrid" in level.info:
        import_lightgrid(level, root)
    Assets.save_directory(level.shared)
    unreal.log(f"q3kiln: imported {level.path.name} into {level.shared}")


def main(words: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="q3kiln_import.py")
    parser.add_argument("gltf", type=Path, nargs="*")
    parser.add_argument("--content", default="/Game/q3kiln", help="the content folder to import into")
    parser.add_argument("--lit", action=argparse.BooleanOptionalAction, help="let dynamic lights add to the bake")
    arguments = parser.parse_args(words)
    files = arguments.gltf or sorted(HERE.glob("*.gltf"))
    if not files:
        raise ValueError(f"there is no .gltf in {HERE}")
    if not unreal.SystemLibrary.get_console_variable_int_value("r.VirtualTextures"):
        raise RuntimeError("enable virtual texture support in Project Settings > Rendering, and restart the editor")
    for level in [Level(file.resolve(), arguments.content.rstrip("/")) for file in files]:
        import_level(level, arguments.lit)


if __name__ == "__main__":
    main(sys.argv[1:])
