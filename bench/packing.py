#!/usr/bin/env python3
"""Counts the lightmap pages of the OpenArena community maps, and beside them those of the q3map2 named by Q3MAP2."""

import argparse
import json
import os
import struct
import subprocess
from pathlib import Path

from compare import Bench, prepare
from timing import run

LAYOUTS = ["", "--coarsen-large-faces", "--chart-padding 1"]
# With -nocollapse no chart shrinks to a texel or is shared, so the layout does not depend on the light.
PEER_LIGHT = "-light -fast -nocollapse -nogrid -notrace -sunonly"
LIGHTMAP_LUMP = 14
PAGE_BYTES = 128 * 128 * 3


def peer_pages(peer: str, bench: Bench, source: Path) -> int:
    for stage in ("-bsp -meta", PEER_LIGHT):
        run([peer, *bench.common, *stage.split(), str(source)])
    size: int = struct.unpack_from("<ii", source.with_suffix(".bsp").read_bytes(), 8 + 8 * LIGHTMAP_LUMP)[1]
    return size // PAGE_BYTES


def own_layouts(bench: Bench, source: Path) -> list[tuple[int, float]]:
    """For each of LAYOUTS the pages, and the share of their texels that charts and their padding cover."""
    common = ["--assets", str(bench.game), "--threads", bench.threads, "--json"]
    bsp = str(source.with_suffix(".own.bsp"))
    run([bench.kiln, "bsp", str(source), "-o", bsp, *common])
    results = []
    for options in LAYOUTS:
        command = [bench.kiln, "light", bsp, "-o", str(bench.work / "charts.bsp"), "--debug=charts", *options.split()]
        counts = json.loads(subprocess.run(command + common, capture_output=True, check=True).stdout)["counts"]
        results.append((counts["lightmaps"], counts["coveredTexels"] / counts["pageTexels"]))
    return results


def main() -> None:
    settings = prepare(argparse.ArgumentParser(description=__doc__), "packing")
    bench = Bench(settings)
    peer = os.environ.get("Q3MAP2")

    for number, options in enumerate(LAYOUTS, 1):
        print(f"layout {number}: {options or 'the defaults'}")
    print(f"{'map':12}{'q3map2':>7}" + f"{'pages':>9}{'covered':>9}{'ratio':>7}" * len(LAYOUTS))
    for name in settings.maps:
        source = settings.work / f"{name}.map"
        theirs = peer_pages(peer, bench, source) if peer else 0
        line = f"{name:12}{theirs or '':>7}"
        for pages, covered in own_layouts(bench, source):
            line += f"{pages:9}{covered:9.1%}" + (f"{pages / theirs:7.2f}" if theirs else " " * 7)
        print(line, flush=True)


if __name__ == "__main__":
    main()
