#!/usr/bin/env python3
"""Compares q3kiln's light and time with those of ericw-tools, whose qbsp, vis and light are in the folder ERICW.

The difference is the mean of |ours - theirs| over the mean of theirs, at random points of the faces that both light.
The bias is the same with its sign. Both programs get the same made-up textures, since the maps' own are not at hand.
"""

import argparse
import math
import os
import random
import re
import shutil
import struct
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

from lightmaps import Quake3Level, Triangle, mix, quake_triangles
from timing import ROOT, Cost, best_of, run

MAPS = [
    "light_general",  # every delay, spots, scatter, templates, projectors, dirt and minimum light
    "retrojam1_ericw",  # a whole level, with a sun and styles
    "phongtest2",  # smooth normals under a sun and a sky
    "q1_mountain",  # the sky's light
    "q1_light_suntexture",  # suns that are entities
    "invalid_texture_axes",  # _bounce, _dirt and _range
    "q1_surflight_minlight",  # _surface
    "q2_light_cone",  # Quake 2's spots
    "q2_light_negative_bounce",  # a negative light, minimum light and Quake 2's bounce
    "q2_light_flush",  # light faces
    "LibreQuake/lq1/maps/src/e3/e3m4",
]
POINTS = 4000
TEXTURE_SIDE = 64


@dataclass
class Difference:
    mean: float  # of their light, in our levels
    share: float
    bias: float
    found: float  # the share of their points at which we have a lightmap too


def made_up_texture(name: str) -> bytes:
    """A TGA of four coloured squares, so that a projected one shows which way up it is."""
    colours = random.Random(zlib.crc32(name.encode()))
    squares = [bytes(colours.randrange(48, 208) for _ in range(3)) * (TEXTURE_SIDE // 2) for _ in range(4)]
    rows = b"".join((squares[first] + squares[first + 1]) * (TEXTURE_SIDE // 2) for first in (0, 2))
    return struct.pack("<2xB9x2H2B", 2, TEXTURE_SIDE, TEXTURE_SIDE, 24, 0) + rows


def lay_out(source: Path, game: Path) -> Path:
    """Makes a game folder with the map and its textures, and returns the map there."""
    (game / "maps").mkdir(parents=True, exist_ok=True)
    text = source.read_text("latin-1")
    for name in set(re.findall(r'^(?:\(.*\) |"_project_texture" ")([^\s"]+)', text, re.MULTILINE)):
        file = game / "textures" / f"{name}.tga"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(made_up_texture(name.lower()))
    return Path(shutil.copyfile(source, game / "maps" / source.name))


def dialect_of(file: Path) -> str:
    return "quake2" if file.read_text("latin-1").startswith("// Game: Quake 2") else "quake"


def light_theirs(tools: Path, file: Path, threads: str) -> Cost:
    is_quake2 = dialect_of(file) == "quake2"
    common = ["-threads", threads, "-path", str(file.parent.parent)]
    bsp = str(file.with_suffix(".bsp"))
    run([str(tools / "qbsp"), *common, "-q2bsp" if is_quake2 else "-bsp2", "-noclip", "-notex", str(file)])
    if file.with_suffix(".prt").exists():
        run([str(tools / "vis"), *common, "-fast", bsp])
    return best_of(lambda: run([str(tools / "light"), *common, "-extra", *([] if is_quake2 else ["-lit"]), bsp]))


def light_ours(program: str, file: Path, threads: str) -> Cost:
    bsp = str(file.with_suffix(".bsp"))
    run([program, "bsp", str(file), "-o", bsp, "--dialect", dialect_of(file), "--threads", threads])
    run([program, "vis", bsp, "--fast", "--threads", threads])
    return best_of(lambda: run([program, "light", bsp, "--threads", threads]))


def compare(theirs: list[Triangle], ours: Quake3Level) -> Difference:
    dice = random.Random(1)
    areas = [math.hypot(*triangle.area_vector()) for triangle in theirs]
    total = absolute = signed = found = 0.0
    for triangle in dice.choices(theirs, areas, k=POINTS):
        low, high = sorted((dice.random(), dice.random()))
        weights = [low, high - low, 1 - high]
        area = triangle.area_vector()
        light = ours.light_at(mix(weights, triangle.corners), [v / math.hypot(*area) for v in area])
        if light is None:
            continue
        # Their styles are summed as a screen would, and 128 of their steps are 64 of our levels.
        summed = triangle.light(weights)
        wanted = [v / 2 / max(max(summed) / 255, 1) for v in summed]
        found += 1
        total += sum(wanted)
        absolute += sum(abs(a - b) for a, b in zip(light, wanted))
        signed += sum(light) - sum(wanted)
    total = max(total, 1e-9)
    return Difference(total / 3 / max(found, 1), absolute / total, signed / total, found / POINTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("testmaps", type=Path, help="the folder of that name in the sources of ericw-tools")
    parser.add_argument("--maps", nargs="+", default=MAPS, help="paths in it, without .map")
    parser.add_argument("--threads", default="2")
    parser.add_argument("--q3kiln", type=Path, default=ROOT / "build" / "bin" / "q3kiln")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "ericw", help="where the outputs stay")
    parser.add_argument("--reuse", action="store_true", help="keep what ericw-tools made last time, and do not time it")
    settings = parser.parse_args()
    if "ERICW" not in os.environ:
        sys.exit("set ERICW to the folder that holds the qbsp, vis and light of ericw-tools")

    print(f"{'map':26}{'mean':>6}{'diff %':>8}{'bias %':>8}{'found %':>9}"
          f"{'q3kiln s':>10}{'CPU s':>7}{'ericw s':>9}{'CPU s':>7}{'ratio':>7}{'of CPU':>8}")
    for name in settings.maps:
        source = settings.testmaps / f"{name}.map"
        their_map, our_map = (lay_out(source, settings.work.resolve() / side) for side in ("ericw", "q3kiln"))
        reused = settings.reuse and their_map.with_suffix(".bsp").exists()
        theirs = None if reused else light_theirs(Path(os.environ["ERICW"]), their_map, settings.threads)
        ours = light_ours(str(settings.q3kiln), our_map, settings.threads)
        result = compare(quake_triangles(their_map.with_suffix(".bsp")), Quake3Level(our_map.with_suffix(".bsp")))
        line = (f"{source.stem:26}{result.mean:6.1f}{100 * result.share:8.1f}{100 * result.bias:+8.1f}"
                f"{100 * result.found:9.0f}{ours.seconds:10.2f}{ours.cpu_seconds:7.2f}")
        if theirs:
            line += (f"{theirs.seconds:9.2f}{theirs.cpu_seconds:7.2f}{theirs.seconds / ours.seconds:7.1f}"
                     f"{theirs.cpu_seconds / ours.cpu_seconds:8.1f}")
        print(line, flush=True)


if __name__ == "__main__":
    main()
