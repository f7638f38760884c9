"""Imports a level that q3kiln exported into Blender 3.4 or later, with its baked light.

    blender --python q3kiln_import.py -- level.gltf [--save level.blend]

Run from Blender's text editor, it asks for the file.
"""

import argparse
import json
import math
import sys
from pathlib import Path
from typing import Any, Optional
from urllib.parse import unquote

import bpy
import numpy
from mathutils import Matrix, Quaternion, Vector

Json = dict[str, Any]
Socket = Any
# Custom properties that tell a later import what an earlier one made.
LEVEL_KEY = "q3kiln_level"
NAME_KEY = "q3kiln_name"
USUAL_BACKGROUND = 0.3  # encoded
Y_UP_TO_Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")


class Level:
    """The glTF's JSON, and the images that it names."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".gltf":
            raise ValueError(f"{path.name} is not a .gltf; export the level with --engine blender")
        self.path = path.resolve()
        self.gltf: Json = json.loads(path.read_bytes())
        self.info: Json = self.gltf.get("scenes", [{}])[0].get("extras", {}).get("q3kiln", {})
        if self.info.get("version") != 1:
            raise ValueError(f"{path.name} is not from the version of q3kiln that wrote this script")
        if self.info.get("lightmapUvs") == "COLOR_0":
            raise ValueError(f"{path.name} has its lightmap UVs in colours; export it with --engine blender")
        self.name: str = self.info["name"]
        self.hdr: bool = self.info["range"] == "hdr"

    def image(self, file: str) -> Any:
        """Left encoded, since Quake filters and multiplies the bytes as they are."""
        image = bpy.data.images.load(str(self.path.parent / file), check_existing=True)
        image.colorspace_settings.is_data = True
        image.alpha_mode = "CHANNEL_PACKED"
        image.reload()
        return image


class Graph:
    """Adds nodes to a tree. An input is a socket or a constant."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def add(self, kind: str, *inputs: Any, **properties: Any) -> Any:
        node = self.tree.nodes.new(kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs):
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            elif socket.type == "RGBA":
                socket.default_value = (*value, 1)
            else:
                socket.default_value = (value,) * 3 if socket.type == "VECTOR" and numpy.isscalar(value) else value
        return node

    def out(self, kind: str, *inputs: Any, **properties: Any) -> Socket:
        return self.add(kind, *inputs, **properties).outputs[0]

    def vector(self, operation: str, *inputs: Any, **properties: Any) -> Socket:
        return self.out("ShaderNodeVectorMath", *inputs, operation=operation, **properties)

    def scalar(self, operation: str, *inputs: Any) -> Socket:
        return self.out("ShaderNodeMath", *inputs, operation=operation)

    def decode(self, colour: Socket) -> Socket:
        curve = transfer_curve("q3kiln sRGB to linear", 0.04045, 1 / 12.92, 1 / 1.055, 0.055 / 1.055, 2.4)
        return self.out("ShaderNodeGroup", colour, node_tree=curve)

    def encode(self, colour: Socket) -> Socket:
        curve = transfer_curve("q3kiln linear to sRGB", 0.0031308, 12.92, 1.055 ** 2.4, 0, 1 / 2.4)
        return self.out("ShaderNodeGroup", colour, node_tree=curve)

    def arrange(self) -> None:
        """Puts each node one column left of all that it feeds. Nodes were added before their users."""
        columns: dict[str, int] = {}
        for node in reversed(self.tree.nodes):
            column = max((columns[link.to_node.name] + 1 for out in node.outputs for link in out.links), default=0)
            node.location = (-280 * column, -300 * list(columns.values()).count(column))
            columns[node.name] = column


def transfer_curve(name: str, knee: float, slope: float, scale: float, offset: float, power: float) -> Any:
    """A node group for a curve that is slope * x up to the knee, and from there rises as (scale * x + offset)^power."""
    if name in bpy.data.node_groups:
        return bpy.data.node_groups[name]
    tree = bpy.data.node_groups.new(name, "ShaderNodeTree")
    if bpy.app.version >= (4, 0):
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Color", in_out=side, socket_type="NodeSocketColor")
    else:
        for sockets in (tree.inputs, tree.outputs):
            sockets.new("NodeSocketColor", "Color")
    graph = Graph(tree)
    x = graph.out("NodeGroupInput")
    line = graph.vector("MULTIPLY_ADD", graph.vector("MINIMUM", x, knee), slope, -(scale * knee + offset) ** power)
    rise = graph.vector("MULTIPLY_ADD", graph.vector("MAXIMUM", x, knee), scale, offset)
    graph.add("NodeGroupOutput", graph.vector("ADD", line, graph.out("ShaderNodeGamma", rise, power)))
    graph.arrange()
    return tree


def add_texture(graph: Graph, level: Level, reference: Json, label: str) -> Any:
    texture = level.gltf["textures"][reference["index"]]
    sampler = level.gltf["samplers"][texture["sampler"]] if "sampler" in texture else {}
    uv = graph.out("ShaderNodeUVMap", uv_map="UVMap")
    if "KHR_texture_transform" in reference.get("extensions", {}):
        # Blender's V is 1 - glTF's.
        u, v = reference["extensions"]["KHR_texture_transform"]["scale"]
        uv = graph.vector("MULTIPLY_ADD", uv, (u, v, 1), (0, 1 - v, 0))
    image = level.image(unquote(level.gltf["images"][texture["source"]]["uri"]))
    clamp_to_edge = 33071
    return graph.add("ShaderNodeTexImage", uv, image=image, label=label,
                     extension="EXTEND" if sampler.get("wrapS") == clamp_to_edge else "REPEAT")


def set_light(material: Any, level: Level, extras: Json) -> None:
    """Points those of our nodes that a material still has at this export's light."""
    nodes = material.node_tree.nodes
    lightmapped = extras["lighting"] == "lightmap"
    if lightmapped and "Lightmap" in nodes:
        tiles = level.info["lightmaps"]["light"]["tiles"]
        nodes["Lightmap"].image = level.image(next(tile["file"] for tile in tiles if tile["tile"] == extras["tile"]))
    if "Encode light" in nodes:
        nodes["Encode light"].mute = lightmapped and not level.hdr
    for name, value in (("Light gain", extras.get("lightGain", 1) if level.hdr else 1),
                        ("Display gain", 1 if level.hdr else extras.get("displayGain", 1)),
                        ("Brightest", 1e6 if level.hdr else 1)):
        if name in nodes:
            nodes[name].inputs[1].default_value = (value,) * 3


def add_light(graph: Graph, lighting: str) -> Socket:
    """Encoded light, once set_light has filled it in."""
    if lighting == "lightmap":
        # Repeating takes away the tile's offset.
        light = graph.out("ShaderNodeTexImage", graph.out("ShaderNodeUVMap", uv_map="UVMap.001"), name="Lightmap")
    else:
        light = graph.out("ShaderNodeVertexColor")
    light = graph.encode(graph.vector("MULTIPLY", light, name="Light gain", label="Light gain"))
    light.node.name = "Encode light"
    return graph.vector("MULTIPLY", light, name="Display gain", label="Display gain")


def add_colour(graph: Graph, level: Level, source: Json) -> tuple[Socket, Any]:
    """The encoded colour that Quake would draw, and its alpha."""
    pbr = source.get("pbrMetallicRoughness", {})
    *factor, alpha = pbr.get("baseColorFactor", (1, 1, 1, 1))
    colour = graph.encode(factor) if factor != [1, 1, 1] else 1
    if "baseColorTexture" in pbr:
        texels, coverage = add_texture(graph, level, pbr["baseColorTexture"], "Texture").outputs
        colour = texels if colour == 1 else graph.vector("MULTIPLY", texels, colour)
        alpha = coverage if alpha == 1 else graph.scalar("MULTIPLY", coverage, alpha)
    if source["extras"]["lighting"] in ("lightmap", "vertex"):
        colour = graph.vector("MULTIPLY", colour, add_light(graph, source["extras"]["lighting"]))
    if "emissiveTexture" in source:
        colour = graph.vector("ADD", colour, add_texture(graph, level, source["emissiveTexture"], "Glow").outputs[0])
    elif any(source.get("emissiveFactor", ())):
        colour = graph.vector("ADD", colour, graph.encode(source["emissiveFactor"]))
    return graph.vector("MINIMUM", colour, 1, name="Brightest", label="Brightest"), alpha


def add_surface(graph: Graph, source: Json, colour: Socket, alpha: Any) -> Socket:
    blend = source["extras"].get("blend")
    if blend == "multiply":
        darkening = graph.vector("MULTIPLY_ADD", graph.vector("SUBTRACT", colour, 1), alpha, 1)
        return graph.out("ShaderNodeBsdfTransparent", graph.decode(darkening))
    if blend == "add":
        # Quake adds encoded values, which gives more than adding light. Brightening what is behind makes up for that,
        # exactly where it is black or USUAL_BACKGROUND.
        added = graph.vector("MULTIPLY", colour, alpha)
        light = graph.decode(added)
        rest = graph.vector("SUBTRACT", graph.decode(graph.vector("ADD", added, USUAL_BACKGROUND)), light)
        gain = graph.vector("DIVIDE", rest, graph.decode((USUAL_BACKGROUND,) * 3))
        return graph.out("ShaderNodeAddShader", graph.out("ShaderNodeBsdfTransparent", gain),
                         graph.out("ShaderNodeEmission", light))
    emission = graph.out("ShaderNodeEmission", graph.decode(colour))
    if source.get("alphaMode", "OPAQUE") == "OPAQUE":
        return emission
    if source["alphaMode"] == "MASK":
        alpha = graph.scalar("GREATER_THAN", alpha, source.get("alphaCutoff", 0.5))
    return graph.out("ShaderNodeMixShader", alpha, graph.out("ShaderNodeBsdfTransparent"), emission)


def empty_graph(owner: Any) -> Graph:
    owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return Graph(owner.node_tree)


def build_material(level: Level, source: Json) -> Any:
    material = bpy.data.materials.new(source["name"])
    material[LEVEL_KEY] = level.name
    material[NAME_KEY] = source["name"]
    graph = empty_graph(material)
    surface = add_surface(graph, source, *add_colour(graph, level, source))
    if not source.get("doubleSided"):
        material.use_backface_culling = True
        # Cycles does not cull.
        behind = graph.add("ShaderNodeNewGeometry").outputs["Backfacing"]
        surface = graph.out("ShaderNodeMixShader", behind, surface, graph.out("ShaderNodeBsdfTransparent"))
    graph.add("ShaderNodeOutputMaterial", surface)
    graph.arrange()

    mode = source.get("alphaMode", "OPAQUE")
    if bpy.app.version >= (4, 2):
        material.surface_render_method = "BLENDED" if mode == "BLEND" else "DITHERED"
    else:
        material.blend_method = "CLIP" if mode == "MASK" else mode
    return material


def find_material(level: Level, name: str) -> Optional[Any]:
    """The user's own of that name, or ours from an earlier import. Another level's has the wrong lightmap."""
    for material in bpy.data.materials:
        if (material.get(LEVEL_KEY, level.name), material.get(NAME_KEY, material.name)) == (level.name, name):
            return material
    return None


def identity(extras: Any) -> tuple[Any, ...]:
    """Blender renames materials, but keeps their extras."""
    return tuple(extras.get(key) for key in ("shader", "lighting", "tile"))


def prepare_materials(level: Level) -> dict[tuple[Any, ...], Any]:
    materials = {}
    for source in level.gltf.get("materials", []):
        material = find_material(level, source["name"]) or build_material(level, source)
        if LEVEL_KEY in material:
            set_light(material, level, source["extras"])
        materials[identity(source["extras"])] = material
    return materials


def claim(item: Any, level: Level) -> None:
    item[LEVEL_KEY] = level.name
    item[NAME_KEY] = item.name


def remove_objects(level: Level) -> tuple[Matrix, dict[Any, str]]:
    """Removes what an earlier import made. Tells where the level stood, and the parents that others have lost."""
    # A copy has the same properties, but another name.
    objects = {item for item in bpy.context.scene.objects
               if (item.get(LEVEL_KEY), item.get(NAME_KEY)) == (level.name, item.name)}
    placement = next((item.matrix_basis.copy() for item in objects if kind_of(item) == "level"), Matrix())
    orphans = {item: item.parent.name for item in bpy.data.objects if item.parent in objects and item not in objects}
    contents = {item.data for item in objects if item.data}
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([content for content in contents if not content.users])
    return placement, orphans


def kind_of(item: Any) -> Any:
    return item.get("q3kiln", {}).get("kind")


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
        claim(item, level)
        item.select_set(False)
        if kind_of(item) == "collision":
            item.hide_render = True
            item.hide_set(True)
        elif item.type == "EMPTY":
            item.empty_display_size = 8 * level.info["scale"]
    return next(item for item in objects if kind_of(item) == "level")


def set_sky(level: Level) -> None:
    sky = level.info.get("sky")
    if not sky:
        return
    name = f"{level.name} sky"
    world = bpy.data.worlds.get(name) or bpy.data.worlds.new(name)
    graph = empty_graph(world)
    colour = sky["colour"]
    if "panorama" in sky:
        colour = graph.decode(graph.out("ShaderNodeTexEnvironment", image=level.image(sky["panorama"]["file"])))
    graph.add("ShaderNodeOutputWorld", graph.out("ShaderNodeBackground", colour))
    graph.arrange()
    bpy.context.scene.world = world


def add_camera(level: Level, root: Any) -> Any:
    start = level.info["camera"]
    lens = bpy.data.cameras.new("start")
    lens.sensor_fit = "HORIZONTAL"
    lens.angle = math.radians(start["fieldOfView"])
    lens.clip_start, lens.clip_end = level.info["scale"], 131072 * level.info["scale"]
    camera = bpy.data.objects.new("start", lens)
    claim(camera, level)
    camera.parent = root
    x, y, z, w = start["rotation"]
    camera.matrix_basis = Y_UP_TO_Z_UP @ Matrix.LocRotScale(Vector(start["position"]), Quaternion((w, x, y, z)), None)
    root.users_collection[0].objects.link(camera)
    return camera


def import_level(path: Path) -> Any:
    """Imports a level into the current scene, in place of an earlier import of it. Returns its root."""
    level = Level(path)
    materials = prepare_materials(level)
    placement, orphans = remove_objects(level)
    root = import_objects(level, materials)
    root.matrix_basis = placement
    set_sky(level)
    scene = bpy.context.scene
    camera = add_camera(level, root)
    scene.camera = scene.camera or camera
    for item, parent in orphans.items():
        offset = item.matrix_parent_inverse.copy()
        item.parent = bpy.data.objects.get(parent, root)
        item.matrix_parent_inverse = offset
    # The light is already in the colours, so nothing may grade them.
    scene.view_settings.view_transform = "Standard"
    scene.view_settings.look = "None"
    if hasattr(scene, "cycles"):
        scene.cycles.transparent_max_bounces = max(scene.cycles.transparent_max_bounces, 64)
    return root


class ImportLevel(bpy.types.Operator):  # type: ignore[misc]
    """Import a glTF from q3kiln, with its baked light"""

    bl_idname = "import_scene.q3kiln"
    bl_label = "Import q3kiln Level"
    bl_options = {"UNDO"}
    __annotations__ = {"filepath": bpy.props.StringProperty(subtype="FILE_PATH"),
                       "filter_glob": bpy.props.StringProperty(default="*.gltf", options={"HIDDEN"})}

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, _context: Any) -> set[str]:
        try:
            import_level(Path(bpy.path.abspath(self.filepath)))
        except (OSError, ValueError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def main() -> None:
    if not bpy.app.background and (bpy.context.space_data or "--" not in sys.argv):
        bpy.utils.register_class(ImportLevel)
        bpy.ops.import_scene.q3kiln("INVOKE_DEFAULT")
        return
    parser = argparse.ArgumentParser(prog="blender --python q3kiln_import.py --")
    parser.add_argument("gltf", type=Path)
    parser.add_argument("--save", type=Path, metavar="FILE.blend")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    if not bpy.data.filepath:
        bpy.data.batch_remove(list(bpy.context.scene.objects))  # The start-up cube, lamp and camera.
    try:
        import_level(arguments.gltf)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    if arguments.save:
        bpy.ops.wm.save_as_mainfile(filepath=str(arguments.save.resolve()))


if __name__ == "__main__":
    main()
