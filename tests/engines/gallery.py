"""A tiny level whose far wall shows one panel of each kind of material, and the program that exports it."""

import json
import os
import struct
import subprocess
import tempfile
from pathlib import Path

PROGRAM = Path(os.environ["Q3KILN"])
REPOSITORY = Path(__file__).resolve().parents[2]
IMAGE = "textures/t/tile"
HOLES = "textures/t/holes"
LIGHTMAP = "{\nmap $lightmap\nrgbGen identity\n}\n"
SEE_THROUGH = "surfaceparm trans\nsurfaceparm nolightmap\n"
PANELS = {
    "vertex": f"surfaceparm nolightmap\n{{\nmap {IMAGE}\nrgbGen exactVertex\n}}",
    "self": f"surfaceparm nolightmap\n{{\nmap {IMAGE}\ntcMod scale 0.5 0.75\nrgbGen identityLighting\n}}",
    "glow": f"{LIGHTMAP}{{\nmap {IMAGE}\nblendFunc filter\n}}\n{{\nmap textures/t/dim\nblendFunc add\n}}",
    "mask": f"surfaceparm trans\ncull none\n{{\nmap {HOLES}\nalphaFunc GE128\ndepthWrite\nrgbGen identity\n}}\n"
            "{\nmap $lightmap\nblendFunc filter\ndepthFunc equal\n}",
    "blend": f"{SEE_THROUGH}{{\nmap {HOLES}\nblendFunc blend\n}}",
    "add": f"{SEE_THROUGH}{{\nmap {HOLES}\nblendFunc add\n}}",
    "multiply": f"{SEE_THROUGH}{{\nmap {IMAGE}\nblendFunc filter\n}}",
}
# In place of those panels: tinted ones, of which the first scrolls.
OTHER_PANELS = {
    "self": f"surfaceparm nolightmap\n{{\nmap {IMAGE}\ntcMod scale 0.5 0.75\ntcMod scroll 0.25 -0.125\n"
            "rgbGen const ( 1 0.5 0.25 )\n}",
    "add": f"{SEE_THROUGH}{{\nmap {IMAGE}\nblendFunc add\nrgbGen const ( 0.5 0.25 0.5 )\n}}",
}
PANEL_WIDTH = 32
WALL_X = 128


def tga(pixel):
    rows = (pixel(x, y) for y in range(16) for x in range(16))
    return struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 16, 16, 32, 8) + b"".join(bytes((b, g, r, a)) for r, g, b, a in rows)


def box(low, high, texture, front=None):
    """`front` is for the side that faces -X."""
    faces = []
    for axis in range(3):
        for corner, order in ((low, (1, 2)), (high, (2, 1))):
            points = [corner] + [[c + (i == (axis + step) % 3) for i, c in enumerate(corner)] for step in order]
            name = front if front and axis == 0 and corner is low else texture
            faces.append(" ".join("( {} {} {} )".format(*point) for point in points) + f" {name} 0 0 0 2 2 0 0 0")
    return "{\n" + "\n".join(faces) + "\n}\n"


def entity(classname, brushes="", **keys):
    return f'{{\n"classname" "{classname}"\n' + "".join(f'"{k}" "{v}"\n' for k, v in keys.items()) + brushes + "}\n"


def panel_left(name):
    """The Y of its left edge, as the player sees it."""
    return (len(PANELS) / 2 - list(PANELS).index(name)) * PANEL_WIDTH


def map_text(more_entities=""):
    walls = [((-64, -128, -16), (144, 128, 0)), ((144, -128, 0), (160, 128, 96)), ((-80, -128, 0), (-64, 128, 96)),
             ((-64, 128, 0), (144, 144, 96)), ((-64, -144, 0), (144, -128, 96))]
    brushes = "".join(box(*wall, "t/tile") for wall in walls) + box((-80, -144, 96), (160, 144, 112), "t/sky")
    for name in PANELS:
        left = panel_left(name)
        brushes += box((WALL_X, left - PANEL_WIDTH, 18), (WALL_X + 4, left, 82), "common/nodraw", f"t/{name}")
    return (entity("worldspawn", brushes, gridsize="32 32 32")
            + entity("info_player_start", origin="0 0 24", angle=0)
            + entity("light", origin="60 60 60", light=45, _color="1 0.8 0.6")
            + entity("light", origin="60 -80 30", light=30, _color="0.4 0.6 1")
            + entity("info_null", origin="10 20 30", angle=90, targetname="marker")
            + entity("func_door", box((-60, -40, 0), (-52, -8, 64), "t/tile")
                     + box((-60, -28, 28), (-52, -20, 36), "common/origin"), targetname="gate")
            + more_entities)


class Gallery:
    def __init__(self, other_panels=(), more_entities=""):
        self.temporary = tempfile.TemporaryDirectory(prefix="q3kiln gallery ")
        self.folder = Path(self.temporary.name)
        shaders = dict(PANELS, sky="surfaceparm sky\nsurfaceparm nolightmap\nskyParms env/kiln - -")
        shaders.update(other_panels)
        script = "".join(f"textures/t/{name}\n{{\n{body}\n}}\n" for name, body in shaders.items())
        files = {
            "maps/gallery.map": map_text(more_entities).encode(),
            "scripts/t.shader": script.encode(),
            IMAGE + ".tga": tga(lambda x, y: (90 + 8 * x, 90 + 8 * y, 140, 255)),
            HOLES + ".tga": tga(lambda x, y: (40, 200, 120, 30 if x < 8 else 220)),
            "textures/t/dim.tga": tga(lambda x, y: (60, 4 * y, 0, 255)),
        }
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        self.assets = ["--assets", str(REPOSITORY / "maps")]
        self.bsp = self.folder / "maps/gallery.bsp"
        self.run("bsp", self.bsp.with_suffix(".map"), "--leak-test")
        self.run("light", self.bsp, "--quality", "draft")

    def run(self, *words):
        subprocess.run([PROGRAM, *words, *self.assets, "--quiet"], check=True)

    def export(self, engine, *options, name="gallery"):
        gltf = self.folder / "".join([engine, *options]) / f"{name}.gltf"
        if not gltf.exists():
            bsp = self.bsp.with_stem(name)
            bsp.write_bytes(self.bsp.read_bytes())
            self.run("export", bsp, "-o", gltf, "--engine", engine, *options)
        return gltf


def changed_copy(gltf, change):
    """Beside `gltf`, a copy whose JSON has been through `change`."""
    content = json.loads(gltf.read_bytes())
    change(content)
    copy = gltf.with_stem(f"{gltf.stem}_{change.__name__}")
    copy.write_text(json.dumps(content))
    return copy


def pixel_art(content):
    content["samplers"][0]["magFilter"] = 9728


def description(gltf):
    return json.loads(gltf.read_bytes())["scenes"][0]["extras"]["q3kiln"]
