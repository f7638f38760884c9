"""Runs inside Blender: its import script, and the one that makes an FBX for Unreal."""

import runpy
import sys
import unittest
from pathlib import Path
from unittest import mock

import bpy
import numpy

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parents[2] / "bench")]
from blender_match import both_pictures  # noqa: E402
from gallery import PANEL_WIDTH, PANELS, PROGRAM, WALL_X, Gallery, panel_left  # noqa: E402

GALLERY = Gallery()
WIDTH, HEIGHT = 128, 96


def run_script(script, *words):
    with mock.patch.object(sys, "argv", ["blender", "--", *map(str, words)]):
        runpy.run_path(str(script), run_name="__main__")


def import_level(gltf):
    return runpy.run_path(str(gltf.with_name("q3kiln_import.py")))["import_level"](gltf)


def counts():
    return [len(getattr(bpy.data, kind)) for kind in ("objects", "meshes", "materials", "images", "worlds", "cameras")]


class Import(unittest.TestCase):
    def setUp(self):
        bpy.ops.wm.read_factory_settings(use_empty=True)

    def test_every_panel_and_the_sky_match_the_preview(self):
        for options in (["--range", "clamped"], ["--range", "overbright", "--udim", "1012"], ["--range", "hdr"]):
            gltf = GALLERY.export("blender", "--collision", *options)
            theirs, ours = both_pictures(PROGRAM, GALLERY.bsp, gltf, (WIDTH, HEIGHT), GALLERY.assets)
            difference = numpy.abs(theirs - ours)
            with self.subTest(options):
                self.assertGreater(ours.mean(), 50)
                self.assertLess(difference[:16, 32:96].mean(), 2, "sky")
                # The preview has no hdr, so it stops short of the brightest light.
                self.assertLess(difference[-8:].mean(), 5 if "hdr" in options else 2, "floor")
            pixels_per_unit = WIDTH / 2 / WALL_X
            for name in PANELS:
                left = int(WIDTH / 2 - panel_left(name) * pixels_per_unit)
                panel = difference[34:62, left + 1:left + int(PANEL_WIDTH * pixels_per_unit) - 1]
                # Blender blends and interpolates in linear light, and Quake in encoded values.
                with self.subTest(options, panel=name):
                    self.assertLess(panel.mean(), 7 if name in ("blend", "add", "multiply") else 3.5)

    def test_a_second_import_replaces_the_level_and_keeps_its_materials_and_place(self):
        gltf = GALLERY.export("blender")
        import_level(gltf).location.x = 7
        before = counts()
        bpy.data.materials["t_tile"].node_tree.nodes.new("ShaderNodeValue").name = "Mine"
        self.assertEqual(import_level(gltf).location.x, 7)
        self.assertEqual(counts(), before)
        self.assertIn("Mine", bpy.data.objects["gate"].active_material.node_tree.nodes)
        self.assertEqual(bpy.context.scene.camera.name, "start")

        import_level(GALLERY.export("blender", "--range", "overbright"))
        nodes = bpy.data.objects["gate"].active_material.node_tree.nodes
        self.assertIn("Mine", nodes)
        self.assertIn("overbright", nodes["Lightmap"].image.filepath)
        self.assertEqual(nodes["Display gain"].inputs[1].default_value[0], 2)

    def test_a_second_import_keeps_the_users_copy_under_its_parent(self):
        gltf = GALLERY.export("blender")
        import_level(gltf)
        mine = bpy.data.objects["gate"].copy()
        bpy.context.scene.collection.objects.link(mine)
        root = import_level(gltf)
        self.assertEqual((mine.name, mine.parent), ("gate.001", root))
        self.assertGreater(len(mine.data.polygons), 0)
        self.assertIn("gate", bpy.data.objects)

    def test_other_forms_of_export_are_imported(self):
        for options in (["--no-textures"], ["--no-udim", "--lights"], ["--no-sky", "--no-lightgrid"]):
            bpy.ops.wm.read_factory_settings(use_empty=True)
            import_level(GALLERY.export("blender", *options))
            lightmap = bpy.data.objects["gate"].active_material.node_tree.nodes["Lightmap"].image
            self.assertGreater(lightmap.size[0], 0, options)

    def test_the_users_material_is_used_and_another_levels_is_not(self):
        mine = bpy.data.materials.new("t_glow")
        import_level(GALLERY.export("blender"))
        import_level(GALLERY.export("blender", name="annex"))
        for name in ("gallery", "annex"):
            materials = list(bpy.data.objects[f"{name}_world"].data.materials)
            self.assertIn(mine, materials)
            tile = next(material for material in materials if material.name.startswith("t_tile"))
            self.assertEqual(tile.node_tree.nodes["Lightmap"].image.name, f"{name}_lightmap_1001.png")

    def test_the_command_line_saves_a_file_without_the_cube(self):
        bpy.ops.wm.read_factory_settings()
        gltf = GALLERY.export("blender")
        run_script(gltf.with_name("q3kiln_import.py"), gltf, "--save", gltf.with_suffix(".blend"))
        bpy.ops.wm.open_mainfile(filepath=str(gltf.with_suffix(".blend")))
        self.assertNotIn("Cube", bpy.data.objects)
        self.assertIn("gallery_world", bpy.data.objects)
        self.assertEqual(bpy.context.scene.view_settings.view_transform, "Standard")

    def test_a_foreign_file_is_refused(self):
        foreign = GALLERY.folder / "foreign.gltf"
        foreign.write_text('{"asset": {"version": "2.0"}}')
        with self.assertRaisesRegex(SystemExit, "not from the version of q3kiln"):
            run_script(GALLERY.export("blender").with_name("q3kiln_import.py"), foreign)


def corners(mesh):
    """Both UVs and the colour at each corner, in an order that does not depend on the file."""
    layers = [mesh.uv_layers[0].data, mesh.uv_layers[1].data, mesh.color_attributes[0].data]
    return numpy.sort([[*a.uv, *b.uv, *c.color] for a, b, c in zip(*layers)], axis=0)


class Fbx(unittest.TestCase):
    def test_it_holds_both_uv_sets_the_colours_and_the_names(self):
        gltf = GALLERY.export("unreal", "--collision", "--udim", "1012")
        run_script(gltf.with_name("q3kiln_fbx.py"), gltf)
        before = corners(bpy.data.objects["gallery_world"].data)
        size = tuple(bpy.data.objects["gallery_world"].dimensions)

        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.import_scene.fbx(filepath=str(gltf.with_suffix(".fbx")))
        world = bpy.data.objects["gallery_world"]
        after = corners(world.data)
        numpy.testing.assert_allclose(after, before, atol=1e-4)
        numpy.testing.assert_allclose(world.dimensions, size, atol=1e-3)
        self.assertTrue(1 < after[-1, 2] < 2 and 1 < after[-1, 3] < 2, "the second UVs lie in tile 1012")
        self.assertLess(after[0, 6], 0.9, "vertex light")
        names = {material.name.removesuffix("_vertexlit") for material in world.data.materials}
        self.assertEqual(names, {f"MMI_t_{name}" for name in [*PANELS, "tile"]})
        self.assertIn("UCX_gallery_world_00", bpy.data.objects)


if __name__ == "__main__":
    if not unittest.main(argv=["blender_test"], exit=False).result.wasSuccessful():
        raise AssertionError("a test failed")
