"""The level's actors: its meshes, entities, trigger volumes and lights."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import unreal

from q3kiln_assets import Json, Level, centimetres, configure

# A light with no range ends where it gives this many lux: 1/256 of what shows a texture unchanged.
FAINTEST = math.pi / 256


class Box(NamedTuple):
    centre: list[float]
    extent: list[float]  # half its sides
    yaw: float  # radians


def yawed(angle: float) -> Any:
    return unreal.Quat(0, 0, math.sin(angle / 2), math.cos(angle / 2))


def box_around(corners: Sequence[Sequence[float]]) -> Box:
    """The smallest upright one. One of its sides lies along the line through two corners."""
    def box_at(yaw: float) -> Box:
        cos, sin = math.cos(yaw), math.sin(yaw)
        axes = list(zip(*((x * cos + y * sin, y * cos - x * sin, z) for x, y, z in corners)))
        x, y, z = ((max(axis) + min(axis)) / 2 for axis in axes)
        return Box([x * cos - y * sin, x * sin + y * cos, z], [(max(axis) - min(axis)) / 2 for axis in axes], yaw)

    yaws = {math.atan2(b[1] - a[1], b[0] - a[0]) % (math.pi / 2) for a, b in itertools.combinations(corners, 2)}
    return min(map(box_at, sorted(yaws)), key=lambda box: box.extent[0] * box.extent[1])


def trigger_boxes(trigger: Json) -> list[Box]:
    """One for each brush, if the export has them. Python cannot give Unreal the corners of a convex shape."""
    shapes = [[hull[i:i + 3] for i in range(0, len(hull), 3)] for hull in trigger.get("hulls", [])]
    if not shapes and "bounds" in trigger:
        shapes = [list(itertools.product(*zip(trigger["bounds"]["min"], trigger["bounds"]["max"])))]
    return [box_around([centimetres(corner) for corner in shape]) for shape in shapes]


def set_light(component: Any, light: Json) -> None:
    """Unreal has glTF's units: candelas, and lux for a sun."""
    intensity = light.get("intensity", 1)
    component.set_mobility(unreal.ComponentMobility.MOVABLE)
    component.set_light_color(unreal.LinearColor(*light.get("color", (1, 1, 1)), 1))
    if light["type"] != "directional":
        reach = light.get("range") or math.sqrt(intensity / FAINTEST)
        configure(component, intensity_units=unreal.LightUnits.CANDELAS, attenuation_radius=100 * reach)
    if light["type"] == "spot":
        configure(component, outer_cone_angle=math.degrees(light["spot"].get("outerConeAngle", math.pi / 4)),
                  inner_cone_angle=math.degrees(light["spot"].get("innerConeAngle", 0)))
    configure(component, intensity=intensity)


def descendants(level: Level, parent: Json, origin: Sequence[float], turn: Any) -> Iterator[tuple[Json, Any, Any]]:
    """Each node, with its place and turn in the level. A node that is turned has no child that is moved."""
    for index in parent.get("children", []):
        node = level.gltf["nodes"][index]
        place = [a + b for a, b in zip(origin, centimetres(node.get("translation", (0, 0, 0))))]
        x, y, z, w = node.get("rotation", (0, 0, 0, 1))
        # Swapping two axes mirrors space, which reverses every turn.
        own_turn = turn.multiply(unreal.Quat(-x, -z, -y, w))
        yield node, place, own_turn
        yield from descendants(level, node, place, own_turn)


def place_actors(level: Level, meshes: dict[str, Any]) -> Any:
    """Updates the level's actors in the open map, adds those that are missing, and returns their root."""
    editor = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)

    def spawn(kind: Any, label: str) -> Any:
        actor = editor.spawn_actor_from_class(kind, unreal.Vector(0, 0, 0))
        actor.set_actor_label(label)
        return actor

    tag = f"q3kiln_{level.name}"
    root = next((actor for actor in editor.get_all_level_actors() if actor.actor_has_tag(tag)), None)
    root = root or configure(spawn(unreal.StaticMeshActor, level.name), tags=[tag])
    earlier = {actor.get_actor_label(): actor for actor in root.get_attached_actors()}

    def put(kind: Any, label: str, node: Json, place: Sequence[float], turn: Any) -> Any:
        actor = earlier.pop(label, None)
        if not actor:
            actor = spawn(kind, label)
            keep = unreal.AttachmentRule.KEEP_RELATIVE
            actor.attach_to_actor(root, "", keep, keep, keep, False)
        configure(actor.root_component, relative_location=unreal.Vector(*place), relative_rotation=turn.rotator())
        return configure(actor, tags=[f"{key}={value}" for key, value in node["extras"].items() if key != "q3kiln"])

    top = level.gltf["nodes"][level.gltf["scenes"][0]["nodes"][0]]
    for node, place, turn in descendants(level, top, (0, 0, 0), yawed(0)):
        name, about = node["name"], node["extras"]["q3kiln"]
        if "mesh" in node and about["kind"] != "collision":
            mesh = meshes[level.gltf["meshes"][node["mesh"]]["name"]]
            put(unreal.StaticMeshActor, name, node, place, turn).static_mesh_component.set_static_mesh(mesh)
        elif about["kind"] == "light":
            lights = level.gltf["extensions"]["KHR_lights_punctual"]["lights"]
            light = lights[node["extensions"]["KHR_lights_punctual"]["light"]]
            kind = {"point": unreal.PointLight, "spot": unreal.SpotLight, "directional": unreal.DirectionalLight}
            # Unreal's lights shine along +X, and glTF's along what is -Y here. A light cannot change its class, so
            # the label tells the type.
            aim = turn.multiply(yawed(-math.pi / 2))
            set_light(put(kind[light["type"]], f"{name} {light['type']}", node, place, aim).light_component, light)
        elif about["kind"] in ("point", "trigger"):
            put(unreal.TargetPoint, name, node, place, turn)
        if about["kind"] == "trigger":
            for number, box in enumerate(trigger_boxes(about), 1):
                centre = [a + b for a, b in zip(place, box.centre)]
                volume = put(unreal.TriggerBox, f"{name} volume {number}", node, centre, yawed(box.yaw))
                configure(volume.collision_component, box_extent=unreal.Vector(*box.extent))
    if earlier:
        unreal.log_warning(f"q3kiln: kept these actors, which are not in {level.path.name}: {', '.join(earlier)}")
    return root
