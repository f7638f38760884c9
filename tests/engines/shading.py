"""Evaluates straight-line HLSL and Godot shader code, and states what the docs say that it must give."""

import itertools
import math
import operator
import re


class Vec(tuple):
    def __getattr__(self, swizzle):
        if not set(swizzle) <= set("xyzwrgba"):
            raise AttributeError(swizzle)
        parts = Vec(self["xyzwrgba".index(letter) % 4] for letter in swizzle)
        return parts if len(parts) > 1 else parts[0]


def each(function):
    def apply(*values):
        sizes = {len(value) for value in values if isinstance(value, Vec)}
        if not sizes:
            return function(*values)
        assert len(sizes) == 1, f"vectors of different sizes: {values}"
        return Vec(map(function, *(value if isinstance(value, Vec) else itertools.repeat(value) for value in values)))
    return apply


for _name in ("add", "sub", "mul", "truediv"):
    setattr(Vec, f"__{_name}__", each(getattr(operator, _name)))
    setattr(Vec, f"__r{_name}__", each(lambda a, b, name=_name: getattr(operator, name)(b, a)))


def dot(a, b):
    return sum(a * b)


def constructor(size):
    return lambda *parts: Vec(parts * size if len(parts) == 1 else parts)


def mix(a, b, share):
    return a + (b - a) * share


BUILT_INS = {
    "mix": mix, "lerp": mix, "dot": dot, "normalize": lambda v: v / math.sqrt(dot(v, v)),
    "min": each(min), "max": each(max), "pow": each(math.pow), "floor": each(math.floor), "ceil": each(math.ceil),
    "frac": each(lambda x: x % 1),
    "step": each(lambda edge, x: float(x >= edge)), "clamp": each(lambda x, low, high: min(max(x, low), high)),
    "vec2": constructor(2), "vec3": constructor(3), "vec4": constructor(4), "float3": constructor(3),
}


def evaluate(body, names):
    scope = {**BUILT_INS, **names}
    *assignments, result = re.sub(r"\b(float|vec)\d? (?=\w+ =)", "", body).split(";")[:-1]
    for assignment in assignments:
        exec(assignment.strip(), scope)
    return eval(result.strip().removeprefix("return"), scope)


encode = each(lambda x: 12.92 * x if x <= 0.0031308 else 1.055 * x ** (1 / 2.4) - 0.055)
decode = each(lambda x: x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4)


def filtered(texel, sizes, place):
    """As a GPU samples the texture whose texels texel(x, y, ...) gives: linear, and clamped at the edges."""
    spans = [(math.floor(at * size - 0.5), (at * size - 0.5) % 1, size) for at, size in zip(place, sizes)]
    total = Vec((0, 0, 0))
    for steps in itertools.product((0, 1), repeat=len(sizes)):
        weight = math.prod(share if step else 1 - share for step, (_, share, _) in zip(steps, spans))
        total += weight * texel(*(min(max(low + step, 0), size - 1) for step, (low, _, size) in zip(steps, spans)))
    return total


def grid_texel(column, row, number):
    """Stands in for a lightgrid, with no two neighbours alike."""
    return Vec(0.5 + 0.4 * math.sin(1.7 * column + 2.9 * row + k * number + k) for k in (0.7, 1.3, 2.3))


def documented_grid_light(grid, position, normal):
    """From docs/lightgrid.md, in glTF's axes. The result is encoded."""
    cell = BUILT_INS["clamp"]((position - Vec(grid["origin"])) / Vec(grid["spacing"]), 0, Vec(grid["counts"]) - 1)
    fields = {name: filtered(grid_texel, grid["size"], (cell.xzy + Vec((0.5, 0.5, 0.5 + first))) / Vec(grid["size"]))
              for name, first in grid["firstSlice"].items()}
    facing = max(dot(normal, BUILT_INS["normalize"](fields["direction"] * 2 - 1)), 0)
    return BUILT_INS["min"](grid["ambientScale"] * fields["ambient"] + facing * fields["directed"], 1)


def probes(random):
    """Positions in and around the gallery, with normals."""
    for _ in range(40):
        yield (Vec(random.uniform(-5, 5) for _ in range(3)),
               BUILT_INS["normalize"](Vec(random.uniform(-1, 1) for _ in range(3))))


def assert_near(actual, expected):
    assert len(actual) == len(expected) and max(map(abs, Vec(actual) - Vec(expected))) < 1e-4, (actual, expected)
