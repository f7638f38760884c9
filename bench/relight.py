#!/usr/bin/env python3
"""Times q3kiln watch on real maps, from a save to the new files, and compares 50 random edits with a clean build."""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import struct
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compare import MAPS, PACK
from timing import ROOT, run

LIGHT = re.compile(r'\{[^{}]*"classname" "light"[^{}]*\}')
SHADER = re.compile(r"^\s*textures/(\S+)\s*\{(?:[^{}]|\{[^{}]*\})*\}", re.MULTILINE)
SUN_AZIMUTH = re.compile(r"(q3map_sun(?:ext)?(?:[ \t]+\S+){4}[ \t]+)(\S+)", re.IGNORECASE)
LIGHTMAP_LUMP, GRID_LUMP = 14, 15


@dataclass
class Build:
    seconds: float
    processor_seconds: float
    report: dict[str, Any]


class Watch:
    """A running q3kiln watch. Its processor time and memory come from Linux's /proc."""

    def __init__(self, command: list[str]) -> None:
        start = time.perf_counter()
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.first = self.wait(start, 0)

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

    def wait(self, start: float, spent: float, settling: bool = False) -> Build:
        assert self.process.stdout
        report = json.loads(self.process.stdout.readline())
        if report["rebuild"] == "settle" and not settling:
            return self.wait(start, spent)
        if not report["ok"]:
            sys.exit(report["error"]["text"])
        return Build(time.perf_counter() - start, self.processor_seconds() - spent, report)

    def save(self, file: Path, text: str) -> Build:
        draft = file.with_suffix(".new")
        draft.write_text(text, "latin-1")
        start, spent = time.perf_counter(), self.processor_seconds()
        draft.replace(file)
        return self.wait(start, spent)


def with_key(entity: str, key: str, value: str) -> str:
    return "{\n" + f'"{key}" "{value}"\n' + re.sub(rf'"{key}" "[^"]*"\s*', "", entity)[1:].lstrip()


def origin_of(entity: str) -> list[float]:
    return [float(word) for word in re.findall(r'"origin" "([^"]*)"', entity)[0].split()]


def moved(light: str, chance: random.Random) -> str:
    return with_key(light, "origin", " ".join(str(axis + chance.randint(-32, 32)) for axis in origin_of(light)))


def recoloured(light: str, chance: random.Random) -> str:
    return with_key(light, "_color", " ".join(f"{chance.uniform(0.2, 1):.2f}" for _ in range(3)))


def any_edit(light: str, chance: random.Random) -> str:
    return chance.choice([moved(light, chance), recoloured(light, chance), light + "\n" + moved(light, chance), "",
                          with_key(light, "light", str(chance.randint(20, 400)))])


def sun_at(origin: list[float], slant: int) -> str:
    x, y, z = origin
    return (f'\n{{\n"classname" "light"\n"_sun" "1"\n"light" "60"\n"target" "bench_sun"\n"origin" "{x} {y} {z}"\n}}\n'
            f'{{\n"classname" "info_null"\n"targetname" "bench_sun"\n"origin" "{x + slant} {y + 1} {z - 4}"\n}}\n')


def sunny_shaders(game: Path, map_text: str) -> str:
    """The definitions of the map's skies that have a sun."""
    found: dict[str, str] = {}
    for path in sorted(game.glob("*.pk3")):
        with zipfile.ZipFile(path) as pack:
            for name in (name for name in pack.namelist() if name.lower().endswith(".shader")):
                for shader in SHADER.finditer(re.sub(r"//.*", "", pack.read(name).decode("latin-1"))):
                    if SUN_AZIMUTH.search(shader[0]) and f" {shader[1]} " in map_text:
                        found[shader[1]] = shader[0]
    return "\n".join(found.values())


def lump(bsp: Path, number: int) -> bytes:
    data = bsp.read_bytes()
    offset, length = struct.unpack_from("<ii", data, 8 + 8 * number)
    return data[offset:offset + length]


def mean_error(ours: bytes, clean: bytes) -> float:
    return sum(abs(a - b) for a, b in zip(ours, clean, strict=True)) / sum(clean)


def grid_colours(bsp: Path) -> bytes:
    return bytes(byte for place, byte in enumerate(lump(bsp, GRID_LUMP)) if place % 8 < 6)


class Session:
    def __init__(self, name: str, settings: argparse.Namespace) -> None:
        self.work: Path = settings.work / name
        shutil.rmtree(self.work, ignore_errors=True)
        with zipfile.ZipFile(settings.game / PACK) as pack:
            self.text = pack.read(f"sources/maps/{name}.map").decode("latin-1")
        self.suns = sunny_shaders(settings.game, self.text)
        self.map = self.work / "maps" / f"{name}.map"
        self.script = self.work / "scripts" / "suns.shader"
        for file, text in ((self.map, self.text), (self.script, self.suns)):
            file.parent.mkdir(parents=True)
            file.write_text(text, "latin-1")
        self.kiln = str(settings.q3kiln)
        self.flags = [str(self.map), "--assets", str(self.work), "--assets", str(settings.game),
                      "--threads", str(settings.threads), "--json", "--quiet"]
        self.chance = random.Random(1)
        self.watch = Watch([self.kiln, "watch", *self.flags, "-o", str(self.work / "watched")])

    def edit(self, change: Callable[[str, random.Random], str]) -> Build:
        """Changes one light. An edit that makes the map leak is taken back, and another is made."""
        while True:
            light = self.chance.choice(list(LIGHT.finditer(self.text)))
            text = self.text[:light.start()] + change(light[0], self.chance) + self.text[light.end():]
            build = self.watch.save(self.map, text)
            if build.report["rebuild"] == "light":
                self.text = text
                return build
            print("  (that edit changed what is inside the level, so it was built afresh)")
            self.watch.save(self.map, self.text)

    def show(self, label: str, builds: list[Build]) -> None:
        first = self.watch.first
        seconds = statistics.median(build.seconds for build in builds)
        worst = max(build.seconds for build in builds)
        spent = statistics.median(build.processor_seconds for build in builds)
        light = statistics.median(build.report["seconds"]["light"] for build in builds)
        kinds = "/".join(sorted({build.report["rebuild"] for build in builds}))
        print(f"{label:18}{kinds:>8}{seconds:10.3f}{worst:8.3f}{seconds / first.seconds:10.0%}{light:9.3f}"
              f"{spent:13.2f}{spent / first.processor_seconds:10.0%}", flush=True)

    def time_edits(self) -> None:
        print(f"\n{self.map.stem:18} rebuild  median s   worst  of first  light s  processor s  of first")
        self.show("first build", [self.watch.first])
        self.show("move a light", [self.edit(moved) for _ in range(9)])
        self.show("recolour a light", [self.edit(recoloured) for _ in range(9)])
        if self.suns:
            turned = [SUN_AZIMUTH.sub(rf"\g<1>{azimuth}", self.suns) for azimuth in (10, 130, 250)]
            self.show("sun in a script", [self.watch.save(self.script, text) for text in [*turned, self.suns]])
        start = origin_of(re.findall(r'\{[^{}]*"classname" "info_player_[^{}]*\}', self.text)[0])
        suns = [self.watch.save(self.map, self.text + sun_at(start, slant)) for slant in (1, 2, -3, 4)]
        self.show("sun on an entity", suns[1:])
        self.watch.save(self.map, self.text)

    def check_drift(self, edits: int) -> None:
        sizes = [self.watch.megabytes()]
        for _ in range(edits):
            self.edit(any_edit)
            sizes.append(self.watch.megabytes())
        ours, quick, clean = (self.work / name / f"{self.map.stem}.bsp" for name in ("watched", ".", "clean"))
        shutil.copy(ours, quick)
        settled = self.watch.wait(time.perf_counter(), self.watch.processor_seconds(), settling=True)
        clean_cost = run([self.kiln, "build", *self.flags, "-o", str(self.work / "clean")])
        print(f"after {edits} more random edits, mean error against a clean build:")
        for label, bsp in (("at once", quick), (f"settled, {settled.seconds:.1f} s later", ours)):
            print(f"  {label}: lightmaps {mean_error(lump(bsp, LIGHTMAP_LUMP), lump(clean, LIGHTMAP_LUMP)):.2%}, "
                  f"lightgrid {mean_error(grid_colours(bsp), grid_colours(clean)):.2%}"
                  f"{'; the same bytes' if bsp.read_bytes() == clean.read_bytes() else ''}")
        print(f"memory before, half way, after and settled: {sizes[0]:.0f}, {sizes[edits // 2]:.0f}, {sizes[-1]:.0f}, "
              f"{self.watch.megabytes():.0f} MB; "
              f"a clean build takes {clean_cost.seconds:.2f} s and {clean_cost.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", nargs="+", choices=MAPS, default=["oacmpdm3", "oacmpctf3"])
    parser.add_argument("--edits", type=int, default=50)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--game", type=Path, default=Path("/usr/lib/openarena/baseoa"))
    parser.add_argument("--q3kiln", type=Path, default=ROOT / "build" / "bin" / "q3kiln")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "relight")
    settings = parser.parse_args()
    if not (settings.game / PACK).is_file():
        sys.exit(f"{settings.game / PACK} is missing: install the packages openarena and openarena-oacmp1")
    for name in settings.maps:
        session = Session(name, settings)
        try:
            session.time_edits()
            session.check_drift(settings.edits)
        finally:
            session.watch.process.terminate()
            session.watch.process.wait()


if __name__ == "__main__":
    main()
