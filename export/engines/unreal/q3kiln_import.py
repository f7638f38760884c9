"""Imports a level that q3kiln exported into Unreal Engine 5.5 or later, with its baked light.

Tools > Execute Python Script imports every .gltf beside this file. In the console:

    py "C:/export/q3kiln_import.py" "C:/export/level.gltf" [--content /Game/q3kiln]
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import unreal

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))
from q3kiln_graphs import Editing, build_grid_function, build_master, configure  # noqa: E402

Json = dict[str, Any]
Assets = unreal.EditorAssetLibrary
CLAMP_TO_EDGE = 33071


def asset_name(text: str) -> str:
    return re.sub(r"\W", "_", text)


def centimetres(metres: Sequence[float]) -> list[float]:
    """From glTF's axes to Unreal's."""
    return [100 * metres[0], 100 * metres[2], 100 * metres[1]]


def find_or_create(path: str, kind: Any, factory: Any) -> tuple[Any, bool]:
    """The asset, and whether it is new."""
    if Assets.does_asset_exist(path):
        return Assets.load_asset(path), False
    folder, name = path.rsplit("/", 1)
    return unreal.AssetToolsHelpers.get_asset_tools().create_asset(name, folder, kind, factory()), True


def run_import(file: Path, folder: str, pipeline: Any) -> list[Any]:
    parameters = configure(unreal.ImportAssetParameters(), is_automated=True, replace_existing=True,
                           override_pipelines=[unreal.SoftObjectPath(pipeline.get_path_name())])
    manager = unreal.InterchangeManager.get_interchange_manager_scripted()
    assets = manager.import_asset(folder, unreal.InterchangeManager.create_source_data(str(file)), parameters)
    if not assets:
        raise RuntimeError(f"Unreal could not import {file}; its log says why")
    return list(assets)


def import_texture(file: Path, path: str, **properties: Any) -> Any:
    folder, name = path.rsplit("/", 1)
    pipeline = configure(unreal.InterchangeGenericAssetsPipeline(), asset_name=name)
    configure(pipeline.material_pipeline.texture_pipeline, import_udi_ms=False, detect_normal_map_texture=False,
              allow_non_power_of_two=True)
    return configure(run_import(file, folder, pipeline)[0], virtual_texture_streaming=False, **properties)


class Importer:
    def __init__(self, path: Path, content: str) -> None:
        self.path = path
        self.gltf: Json = json.loads(path.read_bytes())
        self.info: Json = self.gltf.get("scenes", [{}])[0].get("extras", {}).get("q3kiln", {})
        if (self.info.get("version"), self.info.get("engine")) != (1, "unreal"):
            raise ValueError(f"{path.name} was not exported with --engine unreal by the q3kiln that wrote this script")
        self.name = asset_name(self.info["name"])
        self.hdr: bool = self.info["range"] == "hdr"
        self.tiles: list[Json] = self.info.get("lightmaps", {}).get("light", {}).get("tiles", [])
        # Levels whose tiles have one name share a virtual texture, and so can share materials too.
        atlas = re.sub(r"^T_|_\d{4}$", "", Path(self.tiles[0]["file"]).stem) if self.tiles else self.name
        self.atlas = asset_name(atlas) + ("_hdr" if self.hdr else "")
        self.shared = f"{content}/{self.atlas}"
        self.own = f"{self.shared}/Levels/{self.name}"

    def lightmap(self) -> Any:
        """This level's tiles and those imported before, as one virtual texture."""
        formats = unreal.TextureCompressionSettings
        look = {"srgb": not self.hdr, "compression_settings": formats.TC_HDR if self.hdr else formats.TC_BC7}
        for tile in self.tiles:
            import_texture(self.path.parent / tile["file"], f"{self.shared}/Tiles/Tile{tile['tile']}", **look)
        paths = sorted(path for path in Assets.list_assets(f"{self.shared}/Tiles") if re.search(r"Tile\d{4}$", path))
        blocks = [unreal.IntPoint((int(path[-4:]) - 1001) % 10, (int(path[-4:]) - 1001) // 10) for path in paths]
        texture = unreal.UDIMTextureFunctionLibrary.make_udim_virtual_texture_from_texture2_ds(
            f"{self.shared}/T_{self.atlas}", [Assets.load_asset(path) for path in paths], blocks)
        if not texture:
            raise RuntimeError("Unreal made no virtual texture; enable virtual texture support in Project Settings")
        # Rows above the first have negative V, so they are reached by wrapping.
        wrap = unreal.TextureAddress.TA_WRAP
        return configure(texture, virtual_texture_streaming=True, address_x=wrap, address_y=wrap, **look)

    def texture(self, reference: Json) -> Any:
        texture = self.gltf["textures"][reference["index"]]
        file = self.path.parent / unquote(self.gltf["images"][texture["source"]]["uri"])
        clamped = "sampler" in texture and self.gltf["samplers"][texture["sampler"]].get("wrapS") == CLAMP_TO_EDGE
        path = f"{self.shared}/Textures/T_{asset_name(file.stem)}{'_clamped' if clamped else ''}"
        address = unreal.TextureAddress.TA_CLAMP if clamped else unreal.TextureAddress.TA_WRAP
        if Assets.does_asset_exist(path):
            return Assets.load_asset(path)
        return import_texture(file, path, srgb=True, address_x=address, address_y=address)

    def dress(self, instance: Any, source: Json) -> None:
        pbr = source.get("pbrMetallicRoughness", {})
        *colour, opacity = pbr.get("baseColorFactor", (1, 1, 1, 1))
        vectors = {"BaseColour": colour, "GlowColour": source.get("emissiveFactor", (0, 0, 0))}
        for name, reference in (("GlowTexture", source.get("emissiveTexture")),
                                ("BaseTexture", pbr.get("baseColorTexture"))):
            if reference:
                Editing.set_material_instance_texture_parameter_value(instance, name, self.texture(reference))
                transform = reference.get("extensions", {}).get("KHR_texture_transform", {})
                vectors["UVScale"] = (*transform.get("scale", (1, 1)), 0)
        for name, value in vectors.items():
            Editing.set_material_instance_vector_parameter_value(instance, name, unreal.LinearColor(*value, 1))
        Editing.set_material_instance_scalar_parameter_value(instance, "Opacity", opacity)
        modes = {"OPAQUE": unreal.BlendMode.BLEND_OPAQUE, "MASK": unreal.BlendMode.BLEND_MASKED,
                 "BLEND": unreal.BlendMode.BLEND_TRANSLUCENT}
        configure(instance, base_property_overrides=configure(
            unreal.MaterialInstanceBasePropertyOverrides(),
            override_blend_mode=True, blend_mode=modes[source.get("alphaMode", "OPAQUE")],
            override_two_sided=True, two_sided=source.get("doubleSided", False),
            override_opacity_mask_clip_value=True, opacity_mask_clip_value=source.get("alphaCutoff", 0.5)))

    def instance(self, source: Json, master: Any) -> Any:
        """One that exists keeps the user's changes: only its light is brought up to date."""
        instance, new = find_or_create(f"{self.shared}/Materials/{source['name']}", unreal.MaterialInstanceConstant,
                                       unreal.MaterialInstanceConstantFactoryNew)
        if new:
            Editing.set_material_instance_parent(instance, master)
            self.dress(instance, source)
        extras = source["extras"]
        gain = extras.get("lightGain", 1) if self.hdr else 1
        weights = {"lightmap": (gain, 0, 0), "vertex": (0, gain, 0)}.get(extras["lighting"], (0, 0, 1))
        Editing.set_material_instance_vector_parameter_value(instance, "LightWeights", unreal.LinearColor(*weights, 1))
        Editing.set_material_instance_scalar_parameter_value(instance, "DisplayGain",
                                                             1 if self.hdr else extras.get("displayGain", 1))
        Editing.update_material_instance(instance)
        return instance

    def materials(self) -> dict[str, Any]:
        lightmap = self.lightmap() if self.tiles else None
        master, new = find_or_create(f"{self.shared}/M_{self.atlas}", unreal.Material, unreal.MaterialFactoryNew)
        if new:
            build_master(master, lightmap, self.hdr)
        return {source["name"]: self.instance(source, master) for source in self.gltf.get("materials", [])
                if source["extras"]["lighting"] != "hidden"}

    def meshes(self, materials: dict[str, Any]) -> dict[str, Any]:
        hulls = any(node["name"].startswith("UCX_") for node in self.gltf["nodes"])
        pipeline = configure(unreal.InterchangeGenericAssetsPipeline(), use_source_name_for_asset=False)
        configure(pipeline.common_meshes_properties, bake_meshes=False, use_full_precision_u_vs=True,
                  recompute_normals=False,
                  vertex_color_import_option=unreal.InterchangeVertexColorImportOption.IVCIO_REPLACE)
        # A generated hull would seal the level, and Nanite would round the UVs.
        configure(pipeline.mesh_pipeline, generate_lightmap_u_vs=False, build_nanite=False, collision=hulls,
                  import_collision_according_to_mesh_name=True, one_convex_hull_per_ucx=True,
                  fallback_collision_type=unreal.InterchangeMeshCollision.NONE)
        configure(pipeline.material_pipeline, import_materials=False)
        configure(pipeline.material_pipeline.texture_pipeline, import_textures=False)
        meshes = [asset for asset in run_import(self.path, self.own, pipeline) if isinstance(asset, unreal.StaticMesh)]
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

    def placed_nodes(self, parent: Json, origin: Sequence[float]) -> Iterator[tuple[Json, list[float]]]:
        """What gets an actor, and where in the level. No such node has a parent that is turned."""
        for index in parent.get("children", []):
            node = self.gltf["nodes"][index]
            place = [a + b for a, b in zip(origin, centimetres(node.get("translation", (0, 0, 0))))]
            kind = node["extras"]["q3kiln"]["kind"]
            if kind in ("point", "trigger") or ("mesh" in node and kind != "collision"):
                yield node, place
            yield from self.placed_nodes(node, place)

    def actors(self, meshes: dict[str, Any]) -> Any:
        """Updates the level's actors in the open map, adds those that are missing, and returns their root."""
        editor = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)

        def spawn(kind: Any, label: str) -> Any:
            actor = editor.spawn_actor_from_class(kind, unreal.Vector(0, 0, 0))
            actor.set_actor_label(label)
            return actor

        tag = f"q3kiln_{self.name}"
        root = next((actor for actor in editor.get_all_level_actors() if actor.actor_has_tag(tag)), None)
        root = root or configure(spawn(unreal.StaticMeshActor, self.name), tags=[tag])
        earlier = {actor.get_actor_label(): actor for actor in root.get_attached_actors()}
        for node, place in self.placed_nodes(self.gltf["nodes"][self.gltf["scenes"][0]["nodes"][0]], (0, 0, 0)):
            actor = earlier.pop(node["name"], None)
            if not actor:
                actor = spawn(unreal.StaticMeshActor if "mesh" in node else unreal.TargetPoint, node["name"])
                keep = unreal.AttachmentRule.KEEP_RELATIVE
                actor.attach_to_actor(root, "", keep, keep, keep, False)
            if "mesh" in node:
                actor.static_mesh_component.set_static_mesh(meshes[self.gltf["meshes"][node["mesh"]]["name"]])
            x, y, z, w = node.get("rotation", (0, 0, 0, 1))
            # Swapping two axes mirrors space, which reverses every turn.
            configure(actor.root_component, relative_location=unreal.Vector(*place),
                      relative_rotation=unreal.Quat(-x, -z, -y, w).rotator())
            configure(actor, tags=[f"{key}={value}" for key, value in node["extras"].items() if key != "q3kiln"])
        if earlier:
            unreal.log_warning(f"q3kiln: kept these actors, which are not in {self.path.name}: {', '.join(earlier)}")
        return root

    def lightgrid(self, root: Any) -> None:
        grid = self.info["lightgrid"]
        as_data = {"srgb": False, "mip_gen_settings": unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS,
                   "compression_settings": unreal.TextureCompressionSettings.TC_VECTOR_DISPLACEMENTMAP}
        sheet = import_texture(self.path.parent / grid["png"]["file"], f"{self.own}/T_{self.name}_Slices", **as_data)
        volume, _ = find_or_create(f"{self.own}/T_{self.name}_Lightgrid", unreal.VolumeTexture,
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
        collection, _ = find_or_create(f"{self.own}/MPC_{self.name}_Lightgrid", unreal.MaterialParameterCollection,
                                       unreal.MaterialParameterCollectionFactoryNew)
        # Expressions know a parameter by a hidden identifier, so those that exist are changed and not replaced.
        parameters = {str(old.get_editor_property("parameter_name")): old.copy()
                      for old in collection.get_editor_property("vector_parameters")}
        for name, value in numbers.items():
            configure(parameters.setdefault(name, unreal.CollectionVectorParameter()), parameter_name=name,
                      default_value=unreal.LinearColor(*value, 1))
        configure(collection, vector_parameters=list(parameters.values()))

        function, new = find_or_create(f"{self.own}/MF_{self.name}_Lightgrid", unreal.MaterialFunction,
                                       unreal.MaterialFunctionFactoryNew)
        if new:
            build_grid_function(function, volume, collection)

    def run(self) -> None:
        root = self.actors(self.meshes(self.materials()))
        if "lightgrid" in self.info:
            self.lightgrid(root)
        Assets.save_directory(self.shared)
        unreal.log(f"q3kiln: imported {self.path.name} into {self.shared}")


def main(words: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="q3kiln_import.py")
    parser.add_argument("gltf", type=Path, nargs="*")
    parser.add_argument("--content", default="/Game/q3kiln", help="the content folder to import into")
    arguments = parser.parse_args(words)
    files = arguments.gltf or sorted(HERE.glob("*.gltf"))
    if not files:
        raise ValueError(f"there is no .gltf in {HERE}")
    if not unreal.SystemLibrary.get_console_variable_int_value("r.VirtualTextures"):
        raise RuntimeError("enable virtual texture support in Project Settings > Rendering, and restart the editor")
    for importer in [Importer(file.resolve(), arguments.content.rstrip("/")) for file in files]:
        importer.run()


if __name__ == "__main__":
    main(sys.argv[1:])
