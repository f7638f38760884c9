"""What can be checked without Godot: the shaders' arithmetic, and that the scripts agree with them."""

import random
import re
import unittest

from gallery import Gallery, description
from shading import Vec, assert_near, decode, documented_grid_light, evaluate, filtered, grid_texel, probes

GALLERY = Gallery()
GLTF = GALLERY.export("godot")


def source(name):
    return GLTF.with_name(name).read_text()


def uniforms(shader):
    return set(re.findall(r"^uniform \w+ (\w+)", source(shader), re.M))


def functions(shader, **names):
    for name, parameters, body in re.findall(r"^vec3 (\w+)\((.*?)\) \{(.*?)^\}", source(shader), re.M | re.S):
        keys = re.findall(r"\w+ (\w+)", parameters)
        names[name] = lambda *values, keys=keys, body=body: evaluate(body, {**names, **dict(zip(keys, values))})
    return names


class Godot(unittest.TestCase):
    def test_a_surface_is_multiplied_as_in_quake(self):
        base, light, glow, other = Vec((0.8, 0.5, 0.02)), Vec((0.3, 0.6, 0.9)), Vec((0.1, 0, 0.2)), Vec((0.7, 0.1, 0.4))
        for weights, baked, vertex, shown in (((1, 0, 0, 0), light, other, light),
                                              ((0, 1, 0, 0), decode(light * 3), other, light * 3),
                                              ((0, 0, 4, 0), other, decode(light) / 4, light),
                                              ((0, 0, 0, 1), other, other, 1)):
            shader = functions("q3kiln_lightmap.gdshader", light_weights=Vec(weights), display_gain=2,
                               base_factor=Vec((1, 1, 1, 1)), glow_factor=Vec((1, 1, 1)))
            assert_near(shader["quake_pixel"](base, baked, vertex, glow), base * shown * 2 + glow)
        assert_near(shader["decode"](base), decode(base))

    def test_the_sheet_gives_the_light_of_the_volume(self):
        grid = description(GLTF)["lightgrid"]
        width, height, _ = grid["size"]

        def sheet(x, y):
            return grid_texel(x % width, y % height, x // width + y // height * grid["columns"])

        shader = functions(
            "q3kiln_lightgrid.gdshader", slices=sheet, display_gain=2, ambient_scale=grid["ambientScale"],
            textureLod=lambda image, uv, _: filtered(image, (width * grid["columns"], height * grid["rows"]), uv),
            columns_and_rows=Vec((grid["columns"], grid["rows"])),
            first_slices=Vec(grid["firstSlice"][field] for field in ("ambient", "directed", "direction")),
            **{name: Vec(grid[name]) for name in ("origin", "spacing", "counts")})
        for position, normal in probes(random.Random(1)):
            assert_near(shader["grid_light"](position, normal * 3), documented_grid_light(grid, position, normal) * 2)

    def test_the_scripts_set_every_uniform_and_no_other(self):
        script = source("q3kiln_import.gd")
        self.assertEqual(set(re.findall(r'uniforms\["(\w+)"\] =', script)), uniforms("q3kiln_lightmap.gdshader"))
        self.assertEqual(set(re.findall(r'^\t\t"(\w+)":', script, re.M)) | {"world_to_level"},
                         uniforms("q3kiln_lightgrid.gdshader") - {"base_texture", "base_colour"})
        for file in re.findall(r'_beside_script\("(.+?)"\)', script):
            self.assertTrue(GLTF.with_name(file).is_file(), file)

    def test_the_import_script_reads_only_keys_that_an_export_has(self):
        exported = GLTF.read_text()
        for key in re.findall(r'(?<!uniforms)\["(\w+)"\]', source("q3kiln_import.gd")):
            self.assertTrue(f'"{key}"' in exported, key)


if __name__ == "__main__":
    unittest.main()
