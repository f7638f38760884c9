"""Runs inside Blender: its import script, and the one that makes an FBX for Unreal."""

import json
import math
import runpy
import sys
import unittest
import warnings
from pathlib import Path
from unittest import mock

import bpy
import numpy

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parents[2] / "bench")]
from blender_match import both_pictures, render  # noqa: E402
from gallery import OTHER_PANELS, PANEL_WIDTH, PANELS, PROGRAM, WALL_X, Gallery, panel_left  # noqa: E402
from gallery import box, changed_copy, entity, pixel_art  # noqa: E402

GALLERY = Gallery()
ANNEX = Gallery(OTHER_PANELS, (
    entity("func_group", box((-40, 90, 0), (-20, 110, 20), "t/tile"), _tb_type="_tb_layer", _tb_name="Props", _tb_id=1)
    + entity("info_null", origin="-30 100 40", targetname="prop_marker", _tb_layer=1)
    + entity("light", origin="10 20 90", light=40, _sun=1, target="marker", targetname="noon")))
WIDTH, HEIGHT = 128, 96


def run_script(script, *words):
    with mock.patch.object(sys, "argv", ["blender", "--", *map(str, words)]):
        runpy.run_path(str(script), run_name="__main__")


def import_level(gltf, lit=None):
    return runpy.run_path(str(gltf.with_name("q3kiln_import.py")))["import_level"](gltf, lit)


def lightmap_of(material):
    return next(node.image for node in material.node_tree.nodes["Lightmap"].node_tree.nodes if node.type == "TEX_IMAGE")


def panel_of(picture, name):
    pixels_per_unit = WIDTH / 2 / WALL_X
    left = int(WIDTH / 2 - panel_left(name) * pixels_per_unit)
    return picture[34:62, left + 1:left + int(PANEL_WIDTH * pixels_per_unit) - 1]


def floor_light(x, y):
    """The linear colour of a spot on the floor, whose place is in metres."""
    camera = bpy.context.scene.camera
    camera.data.type, camera.data.ortho_scale = "ORTHO", 0.01
    camera.location, camera.rotation_euler = (x, y, 0.1), (0, 0, 0)
    bpy.context.scene.render.image_settings.file_format = "OPEN_EXR"
    return render(ANNEX.folder / "spot.exr", (4, 4)).mean((0, 1)) / 255


def stage_colours(content):
    """Gives vertex-lit surfaces an attribute such as a shader's stages may need."""
    primitives = [primitive for mesh in content["meshes"] for primitive in mesh["primitives"]]
    for attributes in (primitive["attributes"] for primitive in primitives):
        if "COLOR_0" in attributes:
            attributes["_COLOUR"] = attributes["COLOR_0"]


def counts():
    kinds = "objects meshes materials images worlds cameras collections node_groups"
    return [len(getattr(bpy.data, kind)) for kind in kinds.split()]


class Import(unittest.TestCase):
    def setUp(self):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        warnings.filterwarnings("error", category=DeprecationWarning, module="q3kiln_")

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
            for name in PANELS:
                panel = panel_of(difference, name)
                # Blender blends and interpolates in linear light, and Quake in encoded values.
                with self.subTest(options, panel=name):
                    self.assertLess(panel.mean(), 7 if name in ("blend", "add", "multiply") else 3.5)

    def test_tinted_panels_match_the_preview_while_one_scrolls(self):
        gltf = ANNEX.export("blender")
        panels = []
        for seconds in (0, 1.5):
            theirs, ours = both_pictures(PROGRAM, ANNEX.bsp, gltf, (WIDTH, HEIGHT), ANNEX.assets, seconds=seconds)
            self.assertLess(panel_of(numpy.abs(theirs - ours), "self").mean(), 2)
            self.assertLess(panel_of(numpy.abs(theirs - ours), "add").mean(), 7)
            panels.append(panel_of(theirs, "self"))
        self.assertGreater(numpy.abs(panels[0] - panels[1]).mean(), 15)

    def test_the_clock_follows_the_frame_rate_without_python(self):
        import_level(ANNEX.export("blender"))
        clock = bpy.data.node_groups["q3kiln seconds"]
        self.assertTrue(clock.animation_data.drivers[0].driver.is_simple_expression)
        bpy.context.scene.render.fps = 50
        bpy.context.scene.frame_set(101)
        seconds = clock.evaluated_get(bpy.context.evaluated_depsgraph_get()).nodes[0].outputs[0]
        self.assertEqual(seconds.default_value, 2)

    def test_pixel_art_shows_whole_texels(self):
        gltf = GALLERY.export("blender")
        colours = []
        for file in (gltf, changed_copy(gltf, pixel_art)):
            self.setUp()
            import_level(file)
            camera = bpy.context.scene.camera
            camera.data.type, camera.data.ortho_scale = "ORTHO", 4 * 0.0254
            camera.location.y = (panel_left("self") - 8) * 0.0254
            row = render(GALLERY.folder / "texels.png", (32, 4))[0, :, 0]
            colours.append(len(set(row.round())))
        self.assertGreater(colours[0], 6)
        self.assertLessEqual(colours[1], 3)

    def test_the_vertex_light_is_the_only_colour_and_the_script_is_left_out(self):
        import_level(changed_copy(GALLERY.export("blender"), stage_colours))
        self.assertEqual(len(bpy.data.objects["gallery_world"].data.color_attributes), 1)
        self.assertEqual([material for material in bpy.data.materials if "script" in material], [])

    def test_the_lightmap_is_filtered_without_mipmaps(self):
        import_level(GALLERY.export("blender", "--udim", "1012"))
        by_hand = render(GALLERY.folder / "filter.png", (64, 48))
        group = bpy.data.materials["t_tile"].node_tree.nodes["Lightmap"].node_tree
        samples = [node for node in group.nodes if node.type == "TEX_IMAGE"]
        self.assertEqual([node.interpolation for node in samples], ["Closest"] * 4)
        # Cycles has no mipmaps, so its Linear is what the four samples must come to.
        samples[0].interpolation = "Linear"
        group.links.new(group.nodes["UV Map"].outputs[0], samples[0].inputs[0])
        group.links.new(samples[0].outputs[0], group.nodes["Group Output"].inputs[0])
        self.assertLess(numpy.abs(render(GALLERY.folder / "filter.png", (64, 48)) - by_hand).max(), 1.5)

    def test_a_lit_level_without_lamps_looks_the_same(self):
        gltf = GALLERY.export("blender")
        pictures = []
        for words in ([], ["--lit"]):
            run_script(gltf.with_name("q3kiln_import.py"), gltf, *words)
            pictures.append(render(GALLERY.folder / "lit.png", (WIDTH, HEIGHT)))
        self.assertLess(numpy.abs(pictures[0] - pictures[1]).mean(), 0.2)

    def test_exported_lights_give_their_lux_to_a_lit_level_and_cast_shadows(self):
        gltf = ANNEX.export("blender", "--lights", "--no-textures")
        lights = json.loads(gltf.read_bytes())["extensions"]["KHR_lights_punctual"]["lights"]
        import_level(gltf, lit=True)
        import_level(gltf)
        lamps = [item for item in bpy.data.objects if item.type == "LIGHT"]
        for lamp in lamps:
            lamp.hide_render = True
        bpy.context.scene.cycles.diffuse_bounces = 0
        x, y = 0.3, -1.5
        baked = floor_light(x, y)
        self.assertEqual({light["type"] for light in lights}, {"point", "directional"})
        for light in lights:
            lamp = bpy.data.objects[light["name"]]
            lux = light["intensity"]
            if light["type"] == "point":
                place = lamp.matrix_world.translation
                lux *= place.z / math.dist(place, (x, y, 0)) ** 3
            lamp.hide_render = False
            expected = lux / math.pi * numpy.array(light["color"])
            self.assertGreater(expected.max(), 0.02)
            numpy.testing.assert_allclose(floor_light(x, y) - baked, expected, rtol=0.01)
            lamp.hide_render = True

        bpy.data.objects["noon_light"].hide_render = False
        bpy.ops.mesh.primitive_cube_add(size=0.2, location=(x, y, 1))
        numpy.testing.assert_allclose(floor_light(x, y), baked, atol=0.002)
        bpy.data.objects.remove(bpy.context.object)
        import_level(gltf, lit=False)
        numpy.testing.assert_allclose(floor_light(x, y), baked, atol=0.002)

    def test_layers_and_collision_have_collections_that_outlive_an_import(self):
        gltf = ANNEX.export("blender", "--collision")
        import_level(gltf)
        props, collision = bpy.data.collections["Props"], bpy.data.collections["gallery collision"]
        self.assertEqual(set(bpy.data.collections["gallery"].children), {props, collision})
        props.objects.link(bpy.data.objects.new("mine", None))
        bpy.context.view_layer.layer_collection.children["gallery"].children["Props"].exclude = True
        import_level(gltf)
        self.assertEqual(set(props.objects.keys()), {"Props", "prop_marker", "mine"})
        self.assertFalse(bpy.data.objects["Props"].visible_get())
        hulls = {item for item in bpy.data.objects if item.name.startswith("UCX_")}
        self.assertGreater(len(hulls), 5)
        self.assertEqual(set(collision.objects), hulls)
        self.assertFalse(any(item.visible_get() for item in hulls))
        self.assertTrue(bpy.data.objects["gate"].visible_get())
        self.assertEqual(len(bpy.context.scene.collection.objects), 0)

        import_level(GALLERY.export("blender"))
        self.assertEqual(bpy.data.collections.keys(), ["gallery", "Props"])

    def test_the_text_editor_finds_the_other_scripts(self):
        gltf = GALLERY.export("blender")
        text = bpy.data.texts.load(str(gltf.with_name("q3kiln_import.py")))
        others = {name: module for name, module in sys.modules.items() if not name.startswith("q3kiln_")}
        with mock.patch.object(sys, "argv", ["blender", "--", str(gltf)]), \
                mock.patch.object(sys, "path", [folder for folder in sys.path if "q3kiln gallery" not in folder]), \
                mock.patch.dict(sys.modules, others, clear=True), bpy.context.temp_override(edit_text=text):
            bpy.ops.text.run_script()
        self.assertIn("gallery_world", bpy.data.objects)

    def test_a_material_of_the_first_release_gets_the_new_lightmap(self):
        import_level(GALLERY.export("blender"))
        nodes = bpy.data.materials["t_tile"].node_tree.nodes
        for name in ("Lightmap", "Lamps"):
            nodes.remove(nodes[name])
        nodes.new("ShaderNodeTexImage").name = "Lightmap"
        import_level(GALLERY.export("blender", "--range", "overbright"), lit=True)
        self.assertIn("overbright", nodes["Lightmap"].image.filepath)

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
        self.assertIn("overbright", lightmap_of(bpy.data.objects["gate"].active_material).filepath)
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
            self.assertGreater(lightmap_of(bpy.data.objects["gate"].active_material).size[0], 0, options)

    def test_the_users_material_is_used_and_another_levels_is_not(self):
        mine = bpy.data.materials.new("t_glow")
        import_level(GALLERY.export("blender"))
        import_level(GALLERY.export("blender", name="annex"))
        for name in ("gallery", "annex"):
            materials = list(bpy.data.objects[f"{name}_world"].data.materials)
            self.assertIn(mine, materials)
            tile = next(material for material in materials if material.name.startswith("t_tile"))
            self.assertEqual(lightmap_of(tile).name, f"{name}_lightmap_1001.png")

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
        gltf = changed_copy(GALLERY.export("unreal", "--collision", "--udim", "1012"), stage_colours)
        run_script(gltf.with_name("q3kiln_fbx.py"), gltf)
        before = corners(bpy.data.objects["gallery_world"].data)
        size = tuple(bpy.data.objects["gallery_world"].dimensions)

        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.import_scene.fbx(filepath=str(gltf.with_suffix(".fbx")))
        world = bpy.data.objects["gallery_world"]
        after = corners(world.data)
        self.assertEqual(len(world.data.color_attributes), 1)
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
