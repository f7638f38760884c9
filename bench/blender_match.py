"""Measures how far Cycles' picture of an exported level is from `q3kiln render`, in levels of 255.

    blender --background --python bench/blender_match.py -- build/bin/q3kiln OUT_DIR LEVEL.bsp... [--assets DIR]
"""

import argparse
import json
import runpy
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy


def pixels(file: Path) -> Any:
    """Rows of RGB from 0 to 255, the top one first."""
    image = bpy.data.images.load(str(file))
    return numpy.array(image.pixels).reshape(image.size[1], image.size[0], 4)[::-1, :, :3] * 255


def both_pictures(program: Path, bsp: Path, gltf: Path, size: Sequence[int], options: Sequence[str]) -> tuple[Any, Any]:
    """Blender's and q3kiln's, from the level's start. They are left beside the glTF."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    runpy.run_path(str(gltf.with_name("q3kiln_import.py")))["import_level"](gltf)
    ours, theirs = gltf.with_name("q3kiln.png"), gltf.with_name("blender.png")
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.filepath = str(theirs)
    scene.render.dither_intensity = 0
    scene.cycles.samples = 16
    scene.cycles.use_denoising = False
    scene.cycles.pixel_filter_type = "BOX"
    if scene.world:
        scene.world.cycles.sampling_method = "NONE"  # The sky lights nothing, and preparing it to is slow.
    bpy.ops.render.render(write_still=True)

    clamped = json.loads(gltf.read_bytes())["scenes"][0]["extras"]["q3kiln"]["range"] == "clamped"
    subprocess.run([str(program), "render", str(bsp), "-o", str(ours), "--size", *map(str, size), "--samples", "4",
                    "--quiet", *options, *([] if clamped else ["--overbright"])], check=True)
    return pixels(theirs), pixels(ours)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("program", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("levels", type=Path, nargs="+")
    parser.add_argument("--assets", action="append", default=[])
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1:])
    options = [word for folder in arguments.assets for word in ("--assets", folder)]
    for bsp in arguments.levels:
        for light_range in ("clamped", "overbright"):
            gltf = arguments.output.resolve() / f"{bsp.stem}-{light_range}" / f"{bsp.stem}.gltf"
            subprocess.run([arguments.program, "export", bsp, "-o", gltf, "--engine", "blender", "--range", light_range,
                            "--quiet", *options], check=True)
            theirs, ours = both_pictures(arguments.program, bsp, gltf, (320, 200), options)
            print(f"mean difference: {bsp.stem} {light_range} {numpy.abs(theirs - ours).mean():.2f}", flush=True)


if __name__ == "__main__":
    main()
