"""The level's materials and its sky."""

from typing import Any, NamedTuple, Optional
from urllib.parse import unquote

import bpy

from q3kiln_level import LEVEL_KEY, NAME_KEY, Json, Level
from q3kiln_light import add_light, is_lit, lamp_switch, set_light
from q3kiln_nodes import Graph, Socket, clock, empty_graph

USUAL_BACKGROUND = 0.3  # encoded
NEAREST = 9728
CLAMP_TO_EDGE = 33071


class Colours(NamedTuple):
    """Sockets or constants, encoded."""

    base: Any  # before any light
    shown: Any  # as Quake would draw it
    alpha: Any


def add_uvs(graph: Graph, reference: Json, scroll: Optional[list[float]]) -> Socket:
    """Blender's V is 1 - glTF's."""
    uv = graph.out("ShaderNodeUVMap", uv_map="UVMap")
    if "KHR_texture_transform" in reference.get("extensions", {}):
        u, v = reference["extensions"]["KHR_texture_transform"]["scale"]
        uv = graph.vector("MULTIPLY_ADD", uv, (u, v, 1), (0, 1 - v, 0))
    if scroll:
        travel = graph.vector("MULTIPLY", graph.group(clock()).outputs[0], (*scroll, 0), label="Scroll")
        uv = graph.vector("MULTIPLY_ADD", graph.vector("FRACTION", travel), (1, -1, 0), uv)
    return uv


def add_texture(graph: Graph, level: Level, source: Json, reference: Json, label: str) -> Any:
    texture = level.gltf["textures"][reference["index"]]
    sampler = level.gltf["samplers"][texture["sampler"]] if "sampler" in texture else {}
    image = level.image(unquote(level.gltf["images"][texture["source"]]["uri"]))
    return graph.add("ShaderNodeTexImage", add_uvs(graph, reference, source["extras"].get("scroll")), image=image,
                     label=label, extension="EXTEND" if sampler.get("wrapS") == CLAMP_TO_EDGE else "REPEAT",
                     interpolation="Closest" if sampler.get("magFilter") == NEAREST else "Linear")


def add_picture(graph: Graph, level: Level, source: Json) -> tuple[Any, Any]:
    """The tinted texture, encoded, and its alpha. That of a surface that adds or multiplies is the game's again."""
    pbr = source.get("pbrMetallicRoughness", {})
    *tint, alpha = pbr.get("baseColorFactor", (1, 1, 1, 1))
    if source["extras"]["lighting"] == "self":
        tint = source.get("emissiveFactor", [0, 0, 0])
    colour = 1
    if "baseColorTexture" in pbr:
        colour, coverage = add_texture(graph, level, source, pbr["baseColorTexture"], "Texture").outputs
        alpha = coverage if alpha == 1 else graph.scalar("MULTIPLY", coverage, alpha)
    if "blend" in source["extras"]:
        colour = graph.mix(0 if source["extras"]["blend"] == "add" else 1, colour, alpha)
    return colour if tint == [1, 1, 1] else graph.vector("MULTIPLY", colour, graph.encode(tint)), alpha


def add_colours(graph: Graph, level: Level, source: Json) -> Colours:
    lighting = source["extras"]["lighting"]
    base, alpha = add_picture(graph, level, source)
    shown = base
    if lighting in ("lightmap", "vertex"):
        shown = graph.vector("MULTIPLY", base, add_light(graph, level, source["extras"]))
    if lighting != "self" and "emissiveTexture" in source:
        glow = add_texture(graph, level, source, source["emissiveTexture"], "Glow").outputs[0]
        shown = graph.vector("ADD", shown, glow)
    return Colours(base, graph.vector("MINIMUM", shown, 1, name="Brightest", label="Brightest"), alpha)


def add_brightening(graph: Graph, added: Socket, bake: Socket) -> Socket:
    """Quake adds encoded values, which gives more than adding light. Brightening what is behind makes up for that,
    exactly where it is black or USUAL_BACKGROUND."""
    light = graph.decode(added)
    rest = graph.vector("SUBTRACT", graph.decode(graph.vector("ADD", added, USUAL_BACKGROUND)), light)
    gain = graph.vector("DIVIDE", rest, graph.decode((USUAL_BACKGROUND,) * 3))
    return graph.out("ShaderNodeAddShader", graph.out("ShaderNodeBsdfTransparent", graph.mix(1, gain, bake)),
                     graph.out("ShaderNodeEmission", light, bake))


def add_surface(graph: Graph, level: Level, source: Json, colours: Colours) -> Socket:
    blend = source["extras"].get("blend")
    if blend == "multiply":
        return graph.out("ShaderNodeBsdfTransparent", graph.decode(colours.shown))
    lit, bake = graph.group(lamp_switch(level), name="Lamps", label="Lamps").outputs
    if blend == "add":
        return add_brightening(graph, colours.shown, bake)
    surface = graph.out("ShaderNodeEmission", graph.decode(colours.shown), bake)
    if source["extras"]["lighting"] != "self":
        albedo = graph.decode(graph.vector("MULTIPLY", colours.base, lit))
        surface = graph.out("ShaderNodeAddShader", surface, graph.out("ShaderNodeBsdfDiffuse", albedo))
    if source.get("alphaMode", "OPAQUE") == "OPAQUE":
        return surface
    alpha = colours.alpha
    if source["alphaMode"] == "MASK":
        alpha = graph.scalar("GREATER_THAN", alpha, source.get("alphaCutoff", 0.5))
    return graph.out("ShaderNodeMixShader", alpha, graph.out("ShaderNodeBsdfTransparent"), surface)


def add_culling(graph: Graph, surface: Socket) -> Socket:
    """Cycles does not cull. A back still casts a shadow, since a level's roof has no outside."""
    behind = graph.add("ShaderNodeNewGeometry").outputs["Backfacing"]
    unseen = graph.scalar("GREATER_THAN", behind, graph.add("ShaderNodeLightPath").outputs["Is Shadow Ray"])
    return graph.out("ShaderNodeMixShader", unseen, surface, graph.out("ShaderNodeBsdfTransparent"))


def build_material(level: Level, source: Json) -> Any:
    material = level.claim(bpy.data.materials.new(source["name"]), source["name"])
    graph = empty_graph(material)
    surface = add_surface(graph, level, source, add_colours(graph, level, source))
    material.use_backface_culling = not source.get("doubleSided")
    graph.add("ShaderNodeOutputMaterial", add_culling(graph, surface) if material.use_backface_culling else surface)
    graph.arrange()

    mode = source.get("alphaMode", "OPAQUE")
    if bpy.app.version >= (4, 2):
        material.surface_render_method = "BLENDED" if mode == "BLEND" else "DITHERED"
    else:
        material.blend_method = "CLIP" if mode == "MASK" else mode
        material.shadow_method = "NONE" if mode == "BLEND" else material.blend_method
    return material


def set_sampled_as_lamp(material: Any, sampled: bool) -> None:
    if not hasattr(material, "cycles"):
        return
    if bpy.app.version >= (3, 5):
        material.cycles.emission_sampling = "AUTO" if sampled else "NONE"
    else:
        material.cycles.sample_as_light = sampled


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
            if "Lamps" in material.node_tree.nodes:
                # Samples that are aimed at surfaces that light nothing only add noise.
                set_sampled_as_lamp(material, not is_lit(level))
            elif is_lit(level) and source["extras"].get("blend") != "multiply":
                print(f"warning: the material {material.name} takes no lamps; delete it and import again")
        materials[identity(source["extras"])] = material
    return materials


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
    lit, bake = graph.group(lamp_switch(level)).outputs
    # Eevee takes its ambient light from what the sky shows to mirrors, so there only the camera may see it.
    camera_only = graph.scalar("MAXIMUM", graph.scalar("SUBTRACT", 1, lit),
                               graph.add("ShaderNodeLightPath").outputs["Is Camera Ray"])
    for target, strength in (("ALL", bake), ("EEVEE", camera_only)):
        graph.add("ShaderNodeOutputWorld", graph.out("ShaderNodeBackground", colour, strength), target=target)
    graph.arrange()
    bpy.context.scene.world = world
