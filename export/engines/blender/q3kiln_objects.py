"""The level's objects, and the collections that hold them."""

import math
from typing import Any

import bpy
import numpy
from mathutils import Matrix, Quaternion, Vector

from q3kiln_level import LEVEL_KEY, Level
from q3kiln_surfaces import identity

Y_UP_TO_Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")
# Blender's importer divides light by this. The bake shows a texture unchanged under pi lux, and Blender under pi W/m2.
LUMENS_PER_WATT = 683


def kind_of(item: Any) -> Any:
    return item.get("q3kiln", {}).get("kind")


def remove_objects(level: Level) -> tuple[Matrix, dict[Any, str]]:
    """Removes what an earlier import made. Tells where the level stood, and the parents that others have lost."""
    # A copy has the same properties, but another name.
    objects = {item for item in bpy.context.scene.objects if level.owns(item, item.name)}
    placement = next((item.matrix_basis.copy() for item in objects if kind_of(item) == "level"), Matrix())
    orphans = {item: item.parent.name for item in bpy.data.objects if item.parent in objects and item not in objects}
    contents = {item.data for item in objects if item.data}
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([content for content in contents if not content.users])
    return placement, orphans


def drop_stage_attributes(mesh: Any) -> None:
    """They serve shader stages, which are not drawn here, and Blender could take one for the vertex light."""
    for name in [attribute.name for attribute in mesh.attributes if attribute.name.startswith("_")]:
        mesh.attributes.remove(mesh.attributes[name])


def import_objects(level: Level, materials: dict[tuple[Any, ...], Any]) -> Any:
    """Runs Blender's importer, swaps its materials for ours, and returns the level's root."""
    if "bool" not in vars(numpy):
        setattr(numpy, "bool", bool)  # Blender 3.4's importer uses this name, which NumPy 1.24 removed.
    old_objects, old_materials, old_images = set(bpy.data.objects), set(bpy.data.materials), set(bpy.data.images)
    bpy.ops.import_scene.gltf(filepath=str(level.path), import_pack_images=False)
    for imported in set(bpy.data.materials) - old_materials:
        imported.user_remap(materials[identity(imported)])
        bpy.data.materials.remove(imported)
    bpy.data.batch_remove([image for image in set(bpy.data.images) - old_images if not image.users])

    objects = set(bpy.data.objects) - old_objects
    for item in objects:
        level.claim(item, item.name)
        item.select_set(False)
        item.hide_render = kind_of(item) == "collision"
        if item.type == "EMPTY":
            item.empty_display_size = 8 * level.info["scale"]
        elif item.type == "MESH":
            drop_stage_attributes(item.data)
    for lamp in {item.data for item in objects if item.type == "LIGHT"}:
        lamp.energy *= LUMENS_PER_WATT
        lamp.shadow_soft_size = 0  # A larger one could reach into the wall that it hangs on.
    return next(item for item in objects if kind_of(item) == "level")


def add_camera(level: Level, root: Any) -> Any:
    start = level.info["camera"]
    lens = bpy.data.cameras.new("start")
    lens.sensor_fit = "HORIZONTAL"
    lens.angle = math.radians(start["fieldOfView"])
    lens.clip_start, lens.clip_end = level.info["scale"], 131072 * level.info["scale"]
    camera = bpy.data.objects.new("start", lens)
    level.claim(camera, camera.name)
    camera.parent = root
    x, y, z, w = start["rotation"]
    camera.matrix_basis = Y_UP_TO_Z_UP @ Matrix.LocRotScale(Vector(start["position"]), Quaternion((w, x, y, z)), None)
    root.users_collection[0].objects.link(camera)
    return camera


def close_eye(layer_collection: Any, collection: Any) -> None:
    if layer_collection.collection == collection:
        layer_collection.hide_viewport = True
    for child in layer_collection.children:
        close_eye(child, collection)


def sort_into_collections(level: Level, root: Any) -> None:
    """One for the level, with one inside for each layer and one for collision. Those of an earlier import are used
    again, so they keep their place, their visibility and the user's objects."""
    known = [item for item in bpy.context.scene.collection.children_recursive if item.get(LEVEL_KEY) == level.name]

    def collection_for(key: str, name: str, parent: Any) -> Any:
        collection = next((item for item in known if level.owns(item, key)), None)
        if not collection:
            collection = level.claim(bpy.data.collections.new(name), key)
            parent.children.link(collection)
            if key == "collision":
                collection.hide_render = True
                close_eye(bpy.context.view_layer.layer_collection, collection)
            known.append(collection)
        return collection

    landed = root.users_collection[0]
    whole = collection_for("level", level.name, landed)
    for item in [root, *root.children_recursive]:
        layer = item
        while layer and kind_of(layer) != "layer":
            layer = layer.parent
        if kind_of(item) == "collision":
            home = collection_for("collision", f"{level.name} collision", whole)
        elif layer:
            name = layer.get("_tb_name", layer.name)
            home = collection_for(f"layer {name}", name, whole)
        else:
            home = whole
        if home != landed:
            home.objects.link(item)
            landed.objects.unlink(item)
    bpy.data.batch_remove([item for item in known if not item.objects and not item.children])
