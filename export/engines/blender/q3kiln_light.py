"""The nodes that give a material its baked light, and the switch that lets lamps add to it."""

from typing import Any

import bpy

from q3kiln_level import Json, Level
from q3kiln_nodes import Graph, Socket, new_group


def find_group(level: Level, name: str) -> Any:
    return next((tree for tree in bpy.data.node_groups if level.owns(tree, name)), None)


def build_lightmap_group(name: str) -> Any:
    """Bilinear filtering from four Closest samples. With Linear, Eevee uses mipmaps, which mix the light of surfaces
    that are neighbours only in the atlas."""
    graph = new_group(name, {}, {"Light": "Color"})
    size = graph.out("ShaderNodeCombineXYZ", name="Size", label="Size")
    place = graph.vector("MULTIPLY_ADD", graph.out("ShaderNodeUVMap", uv_map="UVMap.001"), size, -0.5)
    corner = graph.vector("FLOOR", place)
    across, up, _ = graph.add("ShaderNodeSeparateXYZ", graph.vector("FRACTION", place)).outputs

    def luxel(x: int, y: int) -> Socket:
        # Repeating takes away the tile's offset.
        centre = graph.vector("DIVIDE", graph.vector("ADD", corner, (x + 0.5, y + 0.5, 0)), size)
        return graph.out("ShaderNodeTexImage", centre, interpolation="Closest")

    below, above = (graph.mix(luxel(0, y), luxel(1, y), across) for y in (0, 1))
    graph.add("NodeGroupOutput", graph.mix(below, above, up))
    graph.arrange()
    return graph.tree


def lightmap_group(level: Level, tile: Json, image: Any) -> Any:
    name = f"lightmap {tile['tile']}"
    tree = find_group(level, name) or level.claim(build_lightmap_group(f"{level.name} {name}"), name)
    for socket, length in zip(tree.nodes["Size"].inputs, tile["size"]):
        socket.default_value = length
    for node in tree.nodes:
        if node.type == "TEX_IMAGE":
            node.image = image
    return tree


def set_lightmap(node: Any, level: Level, number: int) -> None:
    tile = next(tile for tile in level.info["lightmaps"]["light"]["tiles"] if tile["tile"] == number)
    image = level.image(tile["file"])
    if node.type == "TEX_IMAGE":  # As the first release of this script made it.
        node.image = image
    else:
        node.node_tree = lightmap_group(level, tile, image)


def set_light(material: Any, level: Level, extras: Json) -> None:
    """Points those of our nodes that a material still has at this export's light."""
    nodes = material.node_tree.nodes
    lightmapped = extras["lighting"] == "lightmap"
    if lightmapped and "Lightmap" in nodes:
        set_lightmap(nodes["Lightmap"], level, extras["tile"])
    if "Encode light" in nodes:
        nodes["Encode light"].mute = lightmapped and not level.hdr
    for name, value in (("Light gain", extras.get("lightGain", 1) if level.hdr else 1),
                        ("Display gain", 1 if level.hdr else extras.get("displayGain", 1)),
                        ("Brightest", 1e6 if level.hdr else 1)):
        if name in nodes:
            nodes[name].inputs[1].default_value = (value,) * 3


def add_light(graph: Graph, level: Level, extras: Json) -> Socket:
    """Encoded light, once set_light has filled it in."""
    if extras["lighting"] == "lightmap":
        node = graph.add("ShaderNodeGroup", name="Lightmap", label="Lightmap")
        set_lightmap(node, level, extras["tile"])
        light = node.outputs[0]
    else:
        light = graph.out("ShaderNodeVertexColor")
    light = graph.encode(graph.vector("MULTIPLY", light, name="Light gain", label="Light gain"))
    light.node.name = "Encode light"
    return graph.vector("MULTIPLY", light, name="Display gain", label="Display gain")


def lamp_switch(level: Level) -> Any:
    """The level's node group whose node `Lit` is 1 if its surfaces take lamps, and otherwise 0.

    `Bake` is the strength for baked colours. On a lit level they must light nothing, since the bake already holds
    that light, so they show only to the camera, in mirrors and through glass.
    """
    tree = find_group(level, "lamps")
    if tree:
        return tree
    graph = new_group(f"{level.name} lamps", {}, {"Lit": "Float", "Bake": "Float"})
    lit = graph.out("ShaderNodeValue", name="Lit", label="Lit")
    lit.default_value = 0
    ray = graph.add("ShaderNodeLightPath").outputs
    bake = graph.scalar("SUBTRACT", 1, lit)
    for kind in ("Camera", "Glossy", "Transmission"):
        bake = graph.scalar("MAXIMUM", bake, ray[f"Is {kind} Ray"])
    graph.add("NodeGroupOutput", lit, bake)
    graph.arrange()
    return level.claim(graph.tree, "lamps")


def is_lit(level: Level) -> bool:
    return bool(lamp_switch(level).nodes["Lit"].outputs[0].default_value)


def set_lit(level: Level, lit: bool) -> None:
    lamp_switch(level).nodes["Lit"].outputs[0].default_value = lit
