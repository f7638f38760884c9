#!/usr/bin/env python3
"""Times q3kiln on the OpenArena community maps, and beside it the q3map2 that the variable Q3MAP2 names."""

import argparse
import os
import shutil
import statistics
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from timing import ROOT, Cost, best_of, run

PACK = "z_oacmp-volume1-v3.pk3"
MAPS = [f"oacmpctf{n}" for n in range(1, 4)] + [f"oacmpdm{n}" for n in range(1, 11)]


@dataclass
class Row:
    name: str
    options: str
    maps: list[str]
    peer_options: str = ""


ROWS = [
    Row("release", "-light -fast -patchshadows -dirty -filter -samples 3 -bounce 8", MAPS),
    Row("fast", "-light -fast -patchshadows", MAPS),
    Row("exact", "-light -patchshadows", ["oacmpdm5", "oacmpctf2", "oacmpdm8"]),
    Row("full", "-light -patchshadows -samples 2 -bounce 8", ["oacmpdm5"]),
    Row("vis", "-vis -saveprt", ["oacmpdm4", "oacmpdm5", "oacmpdm9", "oacmpctf2", "oacmpctf3", "oacmpdm10"]),
    Row("bsp", "-bsp -meta", MAPS),
    Row("export", "export --no-textures", ["oacmpctf3"], "-convert -format obj"),
]


def unpack(game: Path, work: Path) -> None:
    """Takes out the map sources, and lists every shader script: without that, q3map2 misses some skies and lamps."""
    with zipfile.ZipFile(game / PACK) as pack:
        for name in MAPS:
            (work / f"{name}.map").write_bytes(pack.read(f"sources/maps/{name}.map"))
    scripts: set[str] = set()
    for path in game.glob("*.pk3"):
        with zipfile.ZipFile(path) as pack:
            scripts |= {Path(name).stem for name in pack.namelist() if name.lower().endswith(".shader")}
    listing = work / "home" / game.name / "scripts" / "shaderlist.txt"
    listing.parent.mkdir(parents=True, exist_ok=True)
    listing.write_text("\n".join(sorted(scripts)) + "\n")


class Bench:
    def __init__(self, settings: argparse.Namespace) -> None:
        self.work: Path = settings.work
        self.game: Path = settings.game
        self.kiln = str(settings.q3kiln)
        self.threads = str(settings.threads)
        self.common = ["-threads", self.threads, "-game", "quake3", "-fs_basepath", str(self.game.parent),
                       "-fs_basegame", self.game.name, "-fs_homepath", str(self.work / "home")]
        self.prepared: set[tuple[str, str]] = set()

    def start_from(self, program: str, label: str, name: str, row: Row) -> Path:
        """Copies what the row starts from into its own folder, and returns the map there.

        Each program lights the BSP that it compiled. The visibility data comes from q3kiln for both, since q3map2
        takes a quarter of an hour over one of the maps.
        """
        source = self.work / label / "compiled" / f"{name}.map"
        if (label, name) not in self.prepared:
            source.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.work / source.name, source)
            run([program, *self.common, "-bsp", "-meta", str(source)])
            run([self.kiln, *self.common, "-vis", "-saveprt", str(source)])
            self.prepared.add((label, name))
        folder = self.work / label / row.name
        folder.mkdir(exist_ok=True)
        for file in source.parent.glob(f"{name}.*"):
            shutil.copy(file, folder)
        return folder / source.name

    def measure(self, program: str, label: str, name: str, row: Row) -> Cost:
        file = self.start_from(program, label, name, row)
        if row.name != "export":
            return run([program, *self.common, *row.options.split(), str(file)])
        run([self.kiln, *self.common, "-light", "-fast", str(file)])
        bsp = str(file.with_suffix(".bsp"))
        if label == "q3map2":
            return run([program, *self.common, *row.peer_options.split(), bsp])
        return run([program, *row.options.split(), bsp, "--assets", str(self.game), "--threads", self.threads])


def prepare(parser: argparse.ArgumentParser, folder: str) -> argparse.Namespace:
    """Adds the options that benchmarks of these maps share, reads the command line and unpacks the maps."""
    parser.add_argument("--maps", nargs="+", choices=MAPS, default=MAPS)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--game", type=Path, default=Path("/usr/lib/openarena/baseoa"))
    parser.add_argument("--q3kiln", type=Path, default=ROOT / "build" / "bin" / "q3kiln")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / folder,
                        help="where the outputs stay")
    settings = parser.parse_args()
    if not (settings.game / PACK).is_file():
        sys.exit(f"{settings.game / PACK} is missing: install the packages openarena and openarena-oacmp1")
    settings.work = settings.work.resolve()
    settings.work.mkdir(parents=True, exist_ok=True)
    unpack(settings.game, settings.work)
    return settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=[row.name for row in ROWS], default=[row.name for row in ROWS])
    parser.add_argument("--alone", nargs="+", default=["vis:oacmpdm10"], metavar="ROW:MAP",
                        help="cases in which q3map2 is not run (default: %(default)s, which takes it 15 minutes)")
    settings = prepare(parser, "compare")
    bench = Bench(settings)
    peer = os.environ.get("Q3MAP2")

    for row in (row for row in ROWS if row.name in settings.rows):
        print(f"\n{row.options}\n{'map':12}{'q3kiln s':>10}{'MB':>6}{'q3map2 s':>10}{'MB':>6}{'ratio':>8}")
        ratios = []
        for name in (name for name in row.maps if name in settings.maps):
            ours = best_of(lambda: bench.measure(bench.kiln, "q3kiln", name, row))
            line = f"{name:12}{ours.seconds:10.2f}{ours.megabytes:6.0f}"
            if peer and f"{row.name}:{name}" not in settings.alone:
                theirs = best_of(lambda: bench.measure(peer or "", "q3map2", name, row))
                ratios.append(theirs.seconds / ours.seconds)
                line += f"{theirs.seconds:10.2f}{theirs.megabytes:6.0f}{ratios[-1]:8.1f}"
            print(line, flush=True)
        if ratios:
            print(f"geometric mean {statistics.geometric_mean(ratios):.1f}, worst {min(ratios):.1f}")


if __name__ == "__main__":
    main()
