"""The lightmaps of Quake, Quake 2 and Quake 3 BSPs, as triangles that can be asked for their light at a point."""

import itertools
import math
import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Vector = Sequence[float]
PAGE_SIDE = 128
CELL = 128
NO_STYLE = 255


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def minus(a: Vector, b: Vector) -> Vector:
    return [p - q for p, q in zip(a, b)]


def cross(a: Vector, b: Vector) -> Vector:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def mix(weights: Vector, values: Sequence[Vector]) -> Vector:
    return [sum(w * v for w, v in zip(weights, column)) for column in zip(*values)]


@dataclass
class Triangle:
    """Its corners run clockwise. Texels have their centres at whole `uv`, and a layer is the RGB bytes of one style."""

    corners: list[Vector]
    uv: list[Vector]
    width: int
    layers: list[bytes]

    def area_vector(self) -> Vector:
        a, b, c = self.corners
        return [v / 2 for v in cross(minus(c, a), minus(b, a))]

    def weights_of(self, point: Vector, normal: Vector) -> Vector | None:
        """None unless the point lies on it, and it faces that way."""
        area = self.area_vector()
        size = math.hypot(*area)
        if dot(area, normal) <= 0.99 * size or abs(dot(minus(point, self.corners[0]), area)) > 0.25 * size:
            return None
        to = [minus(corner, point) for corner in self.corners]
        weights = [dot(cross(to[i - 1], to[i - 2]), area) / (2 * size * size) for i in range(3)]
        return weights if min(weights) >= -1e-4 else None

    def light(self, weights: Vector) -> Vector:
        """The sum of the styles, looked up bilinearly."""
        u, v = mix(weights, self.uv)
        total = [0.0, 0.0, 0.0]
        for layer, x, y in itertools.product(self.layers, (int(u), int(u) + 1), (int(v), int(v) + 1)):
            first = 3 * (y * self.width + x)
            for channel, value in enumerate(layer[first:first + 3]):
                total[channel] += value * (1 - abs(u - x)) * (1 - abs(v - y))
        return total


class Lumps:
    def __init__(self, path: Path, first: int) -> None:
        self.data = path.read_bytes()
        self.first = first

    def whole(self, lump: int) -> bytes:
        offset, length = struct.unpack_from("<2i", self.data, self.first + 8 * lump)
        return self.data[offset:offset + length]

    def records(self, lump: int, layout: str) -> list[tuple[Any, ...]]:
        return list(struct.iter_unpack("<" + layout, self.whole(lump)))

    def faces_by_model(self, ranges: list[tuple[Any, ...]]) -> Iterator[tuple[int, Vector]]:
        """The number of each face, and what to take from its corners to place them in the world."""
        shifts: dict[int, Vector] = {}
        for entity in re.findall(r"\{\n(.*?)\n\}", self.whole(0).decode("latin-1"), re.DOTALL):
            keys = dict(re.findall(r'"(.*?)" "(.*?)"', entity))
            if keys.get("model", "").startswith("*") and "origin" in keys:
                shifts[int(keys["model"][1:])] = [-float(word) for word in keys["origin"].split()]
        for model, (first, count) in enumerate(ranges):
            for face in range(first, first + count):
                yield face, shifts.get(model, [0, 0, 0])


def quake_triangles(path: Path) -> list[Triangle]:
    """Of a BSP2 with its .lit, or of a Quake 2 BSP. A face that takes light and got none is black."""
    if path.read_bytes().startswith(b"IBSP"):
        lumps = Lumps(path, 8)
        vertices, mappings, faces = lumps.records(2, "3f"), lumps.records(5, "8fi40x"), lumps.records(6, "4xi2h4si")
        edges, sides, models = lumps.records(11, "2H"), lumps.records(12, "i"), lumps.records(13, "40x2i")
        light, step, unlit = lumps.whole(7), 1, 4 | 8 | 0x80
    else:
        lumps = Lumps(path, 4)
        vertices, mappings, faces = lumps.records(3, "3f"), lumps.records(6, "8f4xi"), lumps.records(7, "8x3i4si")
        edges, sides, models = lumps.records(12, "2I"), lumps.records(13, "i"), lumps.records(14, "56x2i")
        light, step, unlit = path.with_suffix(".lit").read_bytes()[8:], 3, 1

    triangles = []
    for number, shift in lumps.faces_by_model(models):
        first, count, mapping, styles, offset = faces[number]
        axes = mappings[mapping]
        if axes[8] & unlit or count < 3:
            continue
        corners = [vertices[edges[abs(side)][side < 0]] for (side,) in sides[first:first + count]]
        # The engine's extents are those of single precision.
        st = [[struct.unpack("f", struct.pack("f", dot(corner, axes[at:]) + axes[at + 3]))[0] / 16 for at in (0, 4)]
              for corner in corners]
        least = [math.floor(min(column)) for column in zip(*st)]
        width, height = (math.ceil(max(column)) - low + 1 for column, low in zip(zip(*st), least))
        size = 3 * width * height
        layers = [light[offset * step + slot * size:offset * step + (slot + 1) * size]
                  for slot, style in enumerate(styles) if style != NO_STYLE and offset >= 0]
        for fan in ((0, corner - 1, corner) for corner in range(2, count)):
            triangles.append(Triangle([minus(corners[i], shift) for i in fan], [minus(st[i], least) for i in fan],
                                      width, layers))
    return triangles


class Quake3Level:
    """An IBSP whose pages are inside it."""

    def __init__(self, path: Path) -> None:
        lumps = Lumps(path, 8)
        vertices, indices = lumps.records(10, "3f8x2f16x"), lumps.records(11, "i")
        surfaces = lumps.records(13, "12xi4x3i72x")
        pages = [page for (page,) in lumps.records(14, f"{3 * PAGE_SIDE * PAGE_SIDE}s")]
        self.cells: dict[tuple[int, ...], list[Triangle]] = {}
        for number, shift in lumps.faces_by_model(lumps.records(7, "24x2i8x")):
            first_vertex, first, count, page = surfaces[number]
            for at in range(first, first + count if page >= 0 else first, 3):
                corners = [vertices[first_vertex + index] for (index,) in indices[at:at + 3]]
                self.add(Triangle([minus(corner[:3], shift) for corner in corners],
                                  [[v * PAGE_SIDE - 0.5 for v in corner[3:]] for corner in corners],
                                  PAGE_SIDE, [pages[page]]))

    def add(self, triangle: Triangle) -> None:
        spans = (range(int((min(axis) - 1) // CELL), int((max(axis) + 1) // CELL) + 1)
                 for axis in zip(*triangle.corners))
        for cell in itertools.product(*spans):
            self.cells.setdefault(cell, []).append(triangle)

    def light_at(self, point: Vector, normal: Vector) -> Vector | None:
        """None if no lightmapped surface is there."""
        for triangle in self.cells.get(tuple(int(v // CELL) for v in point), []):
            if weights := triangle.weights_of(point, normal):
                return triangle.light(weights)
        return None
