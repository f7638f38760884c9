#!/usr/bin/env python3
"""Makes the before-and-after pictures of the manual.

Needs build/bin/q3kiln and ImageMagick. Usage: scripts/picture_manual.py [NAME...]
"""

import math
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build/bin/q3kiln"
Point = tuple[int, int, int]
Keys = dict[str, str]


@dataclass(frozen=True)
class Scene:
    """A room with a few things in it, and how it is lit."""

    world: Keys = field(default_factory=dict)
    lamp: Keys | None = None
    sky: str | None = None  # the directives of a sky, in place of the ceiling
    sign: str | None = None  # those of a glowing panel
    volume: tuple[Point, Point] | None = None
    model: Keys | None = None  # a ring
    brushes: str = ""
    gap: int = 0  # in the left wall
    text: str | None = None  # a whole map, in place of that room
    flags: str = ""  # for the bake
    textures: bool = True
    camera: str = "-30 -250 130 82 20"
    mode: str = "lit"


def box(low: Point, high: Point, texture: str) -> str:
    (x, y, z), (u, v, w) = low, high
    faces = [((x, y, z), (x, v, z), (x, y, w)), ((u, y, z), (u, y, w), (u, v, z)),
             ((x, y, z), (x, y, w), (u, y, z)), ((x, v, z), (u, v, z), (x, v, w)),
             ((x, y, z), (u, y, z), (x, v, z)), ((x, y, w), (x, v, w), (u, y, w))]
    lines = [" ".join(f"( {a} {b} {c} )" for a, b, c in face) + f" {texture} 128 128 0 0.5 0.5\n" for face in faces]
    return "{\n" + "".join(lines) + "}\n"


def pillar(sides: int = 10, radius: int = 64) -> str:
    turns = [math.tau * i / sides for i in range(sides + 1)]
    ring = [f"{radius * math.cos(turn):.0f} {radius * math.sin(turn):.0f}" for turn in turns]
    faces = ["( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )", "( 0 0 224 ) ( 0 1 224 ) ( 1 0 224 )"]
    faces += [f"( {a} 0 ) ( {a} 1 ) ( {b} 0 )" for a, b in zip(ring, ring[1:])]
    return "{\n" + "".join(f"{face} kiln/plaster 0 0 0 0.5 0.5\n" for face in faces) + "}\n"


def entity(classname: str, keys: Keys, brushes: str = "") -> str:
    pairs = "".join(f'"{key}" "{value}"\n' for key, value in {"classname": classname, **keys}.items())
    return "{\n" + pairs + brushes + "}\n"


def map_text(scene: Scene) -> str:
    brushes = [
        box((-192, -272, -16), (192, 192, 0), "kiln/limestone"),
        box((-192, -272, 224), (192, 192, 240), "kiln/plaster" if scene.sky is None else "controls/sky"),
        box((-208, -272, 0), (-192, 192 - scene.gap, 224), "kiln/brick"),
        scene.brushes,
        box((192, -272, 0), (208, 192, 224), "kiln/plaster"),
        box((-192, 192, 0), (192, 208, 224), "kiln/plaster"),
        box((-192, -288, 0), (192, -272, 224), "kiln/plaster"),
    ]
    if scene.sign is None and scene.model is None and not scene.brushes:
        brushes += [box((x, y, 0), (x + 20, y + 20, 144), "kiln/marble") for x, y in ((-100, -30), (-100, 70))]
        brushes += [box((x, y, 0), (x + 8, y + 8, 44), "kiln/timber") for x in (10, 90) for y in (-50, 10)]
        brushes += [box((4, -56, 44), (104, 24, 50), "kiln/timber")]
        brushes += [box((64, 192 - 20 * step, 0), (192, 192, 80 - 16 * step), "kiln/marble") for step in range(1, 5)]
    elif scene.sign is not None:
        brushes += [box((-64, 0, -4), (64, 2, 64), "controls/sign"), box((-72, 2, 0), (72, 16, 72), "kiln/iron")]
    text = entity("worldspawn", {"_lightmapsamplesize": "4", **scene.world}, "".join(brushes))
    text += entity("info_player_deathmatch", {"origin": "0 -200 32"})
    if scene.lamp is not None:
        text += entity("light", {"origin": "-90 -150 130", "light": "170", **scene.lamp})
    if scene.volume is not None:
        text += entity("func_importance", {}, box(*scene.volume, "common/trigger"))
    if scene.model is not None:
        text += entity("misc_model", {"model": "models/ring.obj", "origin": "0 0 100", "angles": "0 0 60",
                                      "spawnflags": "4", "_lightmapsamplesize": "4", **scene.model})
    return text


def ring_text(steps: int = 32) -> str:
    """A torus as an OBJ, with no UVs of its own."""
    text = "usemtl textures/kiln/marble\n"
    for around, across in ((i, j) for i in range(steps) for j in range(steps)):
        a, b = math.tau * around / steps, math.tau * across / steps
        x, y, z = math.cos(a) * math.cos(b), math.sin(b), math.sin(a) * math.cos(b)
        text += f"v {64 * math.cos(a) + 26 * x} {26 * y} {64 * math.sin(a) + 26 * z}\nvn {x} {y} {z}\n"
    for around, across in ((i, j) for i in range(steps) for j in range(steps)):
        corners = [(around + i) % steps * steps + (across + j) % steps + 1 for i, j in ((0, 0), (0, 1), (1, 1), (1, 0))]
        text += "f " + " ".join(f"{corner}//{corner}" for corner in corners) + "\n"
    return text


def shader_text(scene: Scene) -> str:
    return (f"textures/controls/sky\n{{\nsurfaceparm sky\nsurfaceparm nolightmap\nskyparms env/kiln - -\n"
            f"qer_editorimage env/kiln_up.jpg\n{scene.sky or ''}\n}}\n"
            f"textures/controls/sign\n{{\nsurfaceparm nolightmap\nqer_editorimage textures/kiln/glass.png\n"
            f"q3map_backsplash 0\n{scene.sign or ''}\n{{\nmap textures/kiln/glass.png\n}}\n}}\n")


def render(scene: Scene, folder: Path) -> Path:
    (folder / "scripts").mkdir(parents=True)
    (folder / "scripts/controls.shader").write_text(shader_text(scene))
    (folder / "models").mkdir()
    (folder / "models/ring.obj").write_text(ring_text())
    (folder / "room.map").write_text(scene.text or map_text(scene))
    assets = ["--assets", str(folder), "--assets", str(ROOT / "maps")]
    picture = ["render", "room.bsp", "-o", "room.png", "--size", "480", "300", "--fov", "75", "--overbright",
               "--mode", scene.mode, "--camera", *scene.camera.split()]
    for command in (["bsp", "room.map", "-o", "room.bsp", *assets],
                    ["light", "room.bsp", "--no-grid", *scene.flags.split(), *assets],
                    picture + (assets if scene.textures else [])):
        subprocess.run([str(PROGRAM), *command, "--quiet"], cwd=folder, check=True)
    return folder / "room.png"


SUN = "q3map_sun 1 0.92 0.8 62 215 62"
LAMP = Scene(lamp={})
DAY = Scene(sky=SUN)
SIGN = Scene(sign="q3map_surfacelight 330", camera="-20 -150 90 82 30")
PATTERN = replace(SIGN, sign="q3map_surfacelight 330\nq3map_lightPattern 8\nq3map_lightBoost 2")
ORANGE: Keys = {"_color": "1 0.6 0.25", "light": "130"}
FLAT: Keys = {"_ambient": "28"}
OVERCAST = Scene(world={"_environment": "120"}, sky="", mode="light")
RING = Scene(model={}, flags="--debug charts", mode="light", camera="0 -215 130 90 10")
UNWRAP: Keys = {"_lightmapUVs": "unwrap"}
TUTORIAL = (ROOT / "examples/tutorial/room.map").read_text()
ROOM = Scene(text=TUTORIAL, flags="--quality final --samplesize 8", camera="-180 -180 80 42 0")
BRIGHT = Scene(lamp={"light": "560"})
DUSK = Scene(lamp={"light": "60"}, world={"_environment": "400"})
LEAKY = replace(DUSK, gap=64)
PILLAR = Scene(lamp={}, brushes=pillar(), mode="light")
STATUE = replace(RING, lamp={}, flags="", mode="lit")
PICTURES: dict[str, tuple[Scene, ...]] = {
    "controls_radius": (LAMP, replace(LAMP, lamp={"_sourceradius": "20"})),
    "controls_sun": (DAY, replace(DAY, sky=SUN + "\nq3map_sourceAngle 10")),
    "controls_pattern": (SIGN, PATTERN),
    "controls_reach": (PATTERN, replace(PATTERN, sign=f"{PATTERN.sign}\nq3map_lightReach 80")),
    "controls_boost": (DAY, replace(DAY, world={"_diffuseboost": "2"})),
    "controls_indirect": (Scene(lamp=ORANGE),
                          Scene(lamp={**ORANGE, "_indirectscale": "3", "_indirectsaturation": "0"})),
    "controls_environment": (DAY, replace(DAY, world={"_environment": "35", "_environmentcolor": "0.5 0.7 1"})),
    "controls_occlusion": (Scene(world=FLAT),
                           Scene(world={**FLAT, "_dirt": "1", "_dirtdepth": "64", "_dirtfull": "0.7"})),
    "controls_importance": (OVERCAST, replace(OVERCAST, volume=((-192, -272, 0), (-16, 192, 224)))),
    "controls_charts": (RING, replace(RING, model=UNWRAP), replace(RING, model={**UNWRAP, "_lightmapStretch": "2"})),
    "tutorial": (replace(ROOM, text=TUTORIAL.replace("kiln/sky", "kiln/timber")), ROOM),
    "trouble_black": (Scene(lamp={"origin": "-90 -20 100"}), LAMP),
    "trouble_bright": (BRIGHT, replace(BRIGHT, flags="--brightness 0.3")),
    "trouble_leak": (replace(LEAKY, flags="--quality final"), DUSK),
    "trouble_seams": (PILLAR, replace(PILLAR, flags="--shade-angle 60")),
    "trouble_blotches": (replace(LEAKY, mode="light", flags="--quality draft"),
                         replace(LEAKY, mode="light", flags="--quality final")),
    "trouble_textures": (replace(LAMP, textures=False), LAMP),
    "trouble_scale": (replace(STATUE, model={"modelscale": "0.0254"}), STATUE),
}


def main() -> None:
    for name in sys.argv[1:] or PICTURES:
        with tempfile.TemporaryDirectory() as folder:
            parts = [render(scene, Path(folder) / str(side)) for side, scene in enumerate(PICTURES[name])]
            subprocess.run(["convert", *map(str, parts), "-set", "colorspace", "sRGB", "-background", "white",
                            "+smush", "4", "-strip", "-quality", "80",
                            ROOT / f"docs/images/{name}.jpg"], check=True)


if __name__ == "__main__":
    main()
