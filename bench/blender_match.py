"""Measures how far Blender's picture of an exported level is from `q3kiln render`, in levels of 255.

    blender --background --python bench/blender_match.py -- build/bin/q3kiln OUT_DIR LEVEL.bsp... [--assets DIR]
        [--lit] [--eevee]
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


def render(file: Path, size: Sequence[int], eevee: bool = False) -> Any:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    if eevee:
        scene.render.engine = "BLENDER_EEVEE_NEXT" if (4, 2) <= bpy.app.version < (5, 0) else "BLENDER_EEVEE"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.filepath = str(file)
    scene.render.dither_intensity = 0
    scene.eevee.taa_render_samples = 4
    scene.cycles.samples = 16
    scene.cycles.use_denoising = False
    scene.cycles.pixel_filter_type = "BOX"
    if scene.world:
        scene.world.cycles.sampling_method = "NONE"  # The sky lights nothing, and preparing it to is slow.
    bpy.ops.render.render(write_still=True)
    return pixels(file)


def both_pictures(program: Path, bsp: Path, gltf: Path, size: Sequence[int], options: Sequence[str], *,
                  seconds: float = 0, lit: bool = False, eevee: bool = False) -> tuple[Any, Any]:
    """Blender's and q3kiln's, from the level's start. They are left beside the glTF."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    runpy.run_path(str(gltf.with_name("q3kiln_import.py")))["import_level"](gltf, lit)
    bpy.context.scene.frame_set(1 + round(seconds * bpy.context.scene.render.fps))
    ours = gltf.with_name("q3kiln.png")
    clamped = json.loads(gltf.read_bytes())["scenes"][0]["extras"]["q3kiln"]["range"] == "clamped"
    subprocess.run([str(program), "render", str(bsp), "-o", str(ours), "--size", *map(str, size), "--samples", "4",
                    "--quiet", *options, *([] if clamped else ["--overbright"]),
                    *(["--time", str(seconds)] if seconds else [])], check=True)
    return render(gltf.with_name("blender.png"), size, eevee), pixels(ours)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("program", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("levels", type=Path, nargs="+")
    parser.add_argument("--assets", action="append", default=[])
    parser.add_argument("--lit", action="store_true")
    parser.add_argument("--eevee", action="store_true")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1:])
    options = [word for folder in arguments.assets for word in ("--assets", folder)]
    for bsp in arguments.levels:
        for light_range in ("clamped", "overbright"):
            gltf = arguments.output.resolve() / f"{bsp.stem}-{light_range}" / f"{bsp.stem}.gltf"
            subprocess.run([arguments.program, "export", bsp, "-o", gltf, "--engine", "blender", "--range", light_range,
                            "--quiet", *options], check=True)
            theirs, ours = both_pictures(arguments.program, bsp, gltf, (320, 200), options,
                                         lit=arguments.lit, eevee=arguments.eevee)
            print(f"mean difference: {bsp.stem} {light_range} {numpy.abs(theirs - ours).mean():.2f}", flush=True)


if __name__ == "__main__":
    main()
