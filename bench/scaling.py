#!/usr/bin/env python3
"""How q3kiln's time and memory grow with luxels, brushes, lights and threads, on a generated hall of pillars."""

import argparse
import math
import random
from pathlib import Path

from timing import ROOT, Cost, best_of, run

Point = tuple[int, int, int]
PITCH = 128
HEIGHT = 256


def box(low: Point, high: Point, detail: bool = False) -> str:
    faces = []
    for axis in range(3):
        for corner, steps in ((low, (1, 2)), (high, (2, 1))):
            points = [list(corner) for _ in range(3)]
            for point, step in zip(points[1:], steps):
                point[(axis + step) % 3] += 1
            text = " ".join("( {} {} {} )".format(*point) for point in points)
            faces.append(f"{text} kiln/plaster 0 0 0 0.5 0.5 {0x8000000 if detail else 0} 0 0\n")
    return "{\n" + "".join(faces) + "}\n"


def hall(pillars: int, lights: int, detail: bool = True) -> str:
    """Every light has the same intensity, so more of them overlap more."""
    chance = random.Random(1)
    across = math.ceil(math.sqrt(pillars))
    side = across * PITCH
    end = side + 16
    brushes = [box((-16, -16, -16), (end, end, 0)), box((-16, -16, HEIGHT), (end, end, HEIGHT + 16)),
               box((-16, -16, 0), (0, end, HEIGHT)), box((side, -16, 0), (end, end, HEIGHT)),
               box((0, -16, 0), (side, 0, HEIGHT)), box((0, side, 0), (side, end, HEIGHT))]
    for number in range(pillars):
        x, y = number % across * PITCH + chance.randrange(16, 64), number // across * PITCH + chance.randrange(16, 64)
        brushes.append(box((x, y, 0), (x + 48, y + 48, chance.randrange(32, 160)), detail))
    text = '{\n"classname" "worldspawn"\n' + "".join(brushes) + "}\n"
    for _ in range(lights):
        origin = f"{chance.randrange(8, side - 8)} {chance.randrange(8, side - 8)} {chance.randrange(170, 250)}"
        text += f'{{\n"classname" "light"\n"origin" "{origin}"\n"light" "30"\n}}\n'
    return text


def rooms(across: int) -> str:
    """A square of rooms with six brushes each. Every wall has a door at a random place."""
    chance = random.Random(1)
    pitch, end = 2 * PITCH, 2 * PITCH * across + 16
    brushes = [box((0, 0, -16), (end, end, 0)), box((0, 0, HEIGHT), (end, end, HEIGHT + 16))]
    for line in range(across + 1):
        for room in range(across):
            start, door = room * pitch, room * pitch + chance.randrange(32, pitch - 80, 16)
            width = 64 if 0 < line < across else 0
            for low, high, bottom in ((start, door, 0), (door, door + width, 128),
                                      (door + width, start + pitch + 16, 0)):
                if low < high:
                    brushes.append(box((line * pitch, low, bottom), (line * pitch + 16, high, HEIGHT)))
                    brushes.append(box((low, line * pitch, bottom), (high, line * pitch + 16, HEIGHT)))
    return '{\n"classname" "worldspawn"\n' + "".join(brushes) + '}\n{\n"classname" "light"\n"origin" "99 99 99"\n}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--q3kiln", type=Path, default=ROOT / "build" / "bin" / "q3kiln")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "scaling")
    settings = parser.parse_args()
    settings.work.mkdir(parents=True, exist_ok=True)
    source = settings.work / "hall.map"

    def stage(*arguments: str, threads: int = 2) -> Cost:
        command = [str(settings.q3kiln), *arguments, "--assets", str(ROOT / "maps"), "--threads", str(threads)]
        return best_of(lambda: run(command))

    def compile_hall(pillars: int, lights: int) -> Cost:
        source.write_text(hall(pillars, lights))
        return stage("bsp", str(source))

    def light(*options: str, threads: int = 2) -> Cost:
        return stage("light", str(source.with_suffix(".bsp")), "-o", str(settings.work / "lit.bsp"), *options,
                     threads=threads)

    def vis(text: str) -> Cost:
        source.write_text(text)
        stage("bsp", str(source))
        return stage("vis", str(source.with_suffix(".bsp")))

    def report(what: str, before: Cost, after: Cost) -> None:
        print(f"{what:42}{before.seconds:6.2f} to {after.seconds:6.2f} s  x{after.seconds / before.seconds:5.2f}"
              f"{before.megabytes:7.0f} to {after.megabytes:5.0f} MB  x{after.megabytes / before.megabytes:5.2f}",
              flush=True)

    small = compile_hall(1000, 200)
    lit = light()
    report("two threads to one, light", lit, light(threads=1))
    report("ten times the luxels, light", lit, light("--sample-scale", "0.29"))
    compile_hall(1000, 2000)
    many = light()
    report("200 to 2,000 lights, light", lit, many)
    compile_hall(1000, 20000)
    report("2,000 to 20,000 lights, light", many, light())
    report("ten times the brushes, bsp", small, compile_hall(10000, 2000))
    report("ten times the brushes and the area, light", lit, light())
    report("484 to 4,900 rooms, vis", vis(rooms(22)), vis(rooms(70)))
    report("300 to 3,000 structural pillars, vis", vis(hall(300, 1, False)), vis(hall(3000, 1, False)))


if __name__ == "__main__":
    main()
