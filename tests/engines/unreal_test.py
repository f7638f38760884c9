"""The Unreal import script against a mock, whose material graphs are then evaluated."""

import json
import math
import random
import runpy
import sys
import unittest
from unittest import mock

import mock_unreal as unreal
from gallery import OTHER_PANELS, PANELS, Gallery, box, changed_copy, description, entity, pixel_art
from shading import Vec, assert_near, decode, documented_grid_light, encode, evaluate, filtered, grid_texel, probes

sys.modules["unreal"] = unreal
GALLERY = Gallery()
# A box of 50 x 25 x 16 around (12.5, 45, 8), whose long side runs along (0.6, 0.8).
TURNED_BRUSH = "{\n" + "".join(f"( {a} ) ( {b} ) ( {c} ) common/trigger 0 0 0 1 1 0 0 0\n" for a, b, c in (
    ("0 0 0", "1 0 0", "0 1 0"), ("0 0 16", "0 1 16", "1 0 16"),
    ("7.5 17.5 0", "7.5 17.5 1", "10.5 21.5 0"), ("37.5 57.5 0", "37.5 57.5 1", "33.5 60.5 0"),
    ("17.5 72.5 0", "17.5 72.5 1", "14.5 68.5 0"), ("-12.5 32.5 0", "-12.5 32.5 1", "-8.5 29.5 0"))) + "}\n"
ANNEX = Gallery(OTHER_PANELS, (
    entity("trigger_multiple", box((0, -64, 0), (32, -48, 64), "common/trigger") + TURNED_BRUSH, targetname="pad")
    + entity("light", origin="10 -10 70", light=200, angle=45, target="marker", radius=25, targetname="beam")
    + entity("light", origin="10 20 90", light=40, _sun=1, target="marker", targetname="noon")))
SHARED = "/Game/q3kiln/gallery_lightmap"


def run_script(gltf, *words):
    with mock.patch.object(sys, "argv", ["q3kiln_import.py", *map(str, words)]):
        runpy.run_path(str(gltf.with_name("q3kiln_import.py")), run_name="__main__")


def import_level(*options, name="gallery"):
    gltf = GALLERY.export("unreal", "--no-sky", *options, name=name)
    run_script(gltf, gltf)
    return gltf


def import_annex(*options, words=()):
    gltf = ANNEX.export("unreal", "--no-sky", *options)
    run_script(gltf, gltf, *words)
    return gltf


def value_of(pin, given):
    """`given` holds parameters by name, and other inputs by the kind of their expression."""
    node, output = pin
    kind = type(node).__name__.removeprefix("MaterialExpression")
    inputs = {name: value_of(link, given) for name, link in node.links.items()}
    if kind == "Custom":
        return evaluate(node.code, inputs)
    if kind == "TextureSample":
        return given[kind](inputs["UVs"])
    if kind == "CollectionParameter":
        return {one.parameter_name: one.default_value for one in node.collection.vector_parameters}[node.parameter_name]
    value = given.get(getattr(node, "parameter_name", kind), getattr(node, "default_value", Vec((0.5, 0.5))))
    return value if isinstance(value, (int, float)) else value.a if output == "A" else Vec(value[:3])


def actor(label):
    return next(actor for actor in unreal.actors if actor.label == label)


def instance_of(name):
    return unreal.assets[f"{SHARED}/Materials/MMI_t_{name}"]


def output_of(name, output, **inputs):
    instance = instance_of(name)
    return value_of(instance.parent.outputs[output], {**instance.parameters, "Time": 0, "Lightmap": Vec((1, 1, 1)),
                                                      "VertexColor": Vec((1, 1, 1)), **inputs})


def forward(component):
    x, y, z, w = component.relative_rotation
    return Vec((1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)))


class Unreal(unittest.TestCase):
    def setUp(self):
        for state in (unreal.assets, unreal.actors, unreal.warnings):
            state.clear()

    def test_meshes_keep_their_uvs_and_get_an_instance_for_each_texture(self):
        run_script(GALLERY.export("unreal", "--collision"))
        world = actor("gallery_world").mesh
        self.assertTrue(world.pipeline.common_meshes_properties.use_full_precision_u_vs)
        self.assertFalse(world.pipeline.mesh_pipeline.generate_lightmap_u_vs)
        self.assertTrue(world.pipeline.mesh_pipeline.collision)
        self.assertEqual(len(world.materials), len(PANELS) + 1)
        for slot, instance in world.materials.items():
            self.assertEqual(instance.path, f"{SHARED}/Materials/{slot}")
            self.assertIs(instance.parent, unreal.assets[f"{SHARED}/M_gallery_lightmap"])
        mask = world.materials["MMI_t_mask"].base_property_overrides
        self.assertEqual((mask.blend_mode, mask.two_sided), ("BLEND_MASKED", True))

    def test_without_hulls_the_triangles_collide(self):
        import_level()
        options = actor("gate").mesh.pipeline.mesh_pipeline
        self.assertEqual((options.collision, options.fallback_collision_type), (True, "NONE"))
        self.assertEqual(actor("gate").mesh.body_setup.collision_trace_flag, "CTF_USE_COMPLEX_AS_SIMPLE")

    def test_actors_stand_in_unreals_axes(self):
        import_level()
        assert_near(actor("gate").root_component.relative_location, Vec((-56, 24, 32)) * 2.54)
        assert_near(actor("marker").root_component.relative_location, Vec((10, -20, 30)) * 2.54)
        # Quake's +Y, which the marker faces, is Unreal's -Y.
        assert_near(actor("marker").root_component.relative_rotation, (0, 0, -math.sqrt(0.5), math.sqrt(0.5)))
        self.assertIn("classname=info_null", actor("marker").tags)

    def test_the_master_multiplies_as_quake_does(self):
        base, light, glow = Vec((0.8, 0.5, 0.02)), Vec((0.3, 0.6, 0.9)), Vec((0.1, 0, 0.2))
        for light_range, gain in (("clamped", 1), ("overbright", 2), ("hdr", 1)):
            import_level("--range", light_range)
            slots = actor("gallery_world").mesh.materials
            materials = {name.removesuffix("_vertexlit"): instance for name, instance in slots.items()}
            inputs = {"BaseTexture": Vec((*decode(base), 0.25)), "GlowTexture": decode(glow),
                      "Lightmap": decode(light), "VertexColor": light.zyx, "Time": 0}
            pixels = {"tile": base * light * gain, "glow": base * light * gain + glow, "self": glow}
            if light_range != "hdr":
                pixels["vertex"] = base * light.zyx * gain
            for name, pixel in pixels.items():
                instance = materials[f"MMI_t_{name}"]
                given = {**instance.parameters, **inputs}
                assert_near(value_of(instance.parent.outputs["MP_EMISSIVE_COLOR"], given), decode(pixel))
                self.assertEqual(value_of(instance.parent.outputs["MP_OPACITY_MASK"], given), 0.25)

    def test_an_additive_surface_adds_the_games_image_in_encoded_values(self):
        import_level()
        texel = Vec((*decode(Vec((1, 0.5, 0))), 0.4))
        inputs = {"BaseTexture": texel, "GlowTexture": texel}
        self.assertEqual(instance_of("add").base_property_overrides.blend_mode, "BLEND_ADDITIVE")
        added = output_of("add", "MP_EMISSIVE_COLOR", **inputs) * output_of("add", "MP_OPACITY", **inputs)
        assert_near(encode(decode(0.2) + added), (0.6, 0.4, 0.2))

    def test_a_multiplying_surface_multiplies_by_the_games_image(self):
        import_level()
        texel = Vec((*decode(Vec((1, 0.5, 0))), 0.4))
        self.assertEqual(instance_of("multiply").base_property_overrides.blend_mode, "BLEND_MODULATE")
        factor = output_of("multiply", "MP_EMISSIVE_COLOR", BaseTexture=texel, GlowTexture=texel)
        assert_near(encode(factor), (1, 0.8, 0.6))

    def test_a_texture_scrolls_after_its_scale(self):
        import_annex()
        for name, expected in (("self", (0.5 * 0.2 + 0.75, 0.75 * 0.4 + 0.625)), ("tile", (0.2, 0.4))):
            instance = instance_of(name)
            given = {**instance.parameters, "TextureCoordinate": Vec((0.2, 0.4)), "Time": 3}
            for node in instance.parent.nodes:
                if getattr(node, "parameter_name", "") in ("BaseTexture", "GlowTexture"):
                    assert_near(value_of(node.links["UVs"], given), expected)

    def test_pixel_art_is_neither_filtered_nor_compressed(self):
        gltf = import_level()
        self.assertEqual(instance_of("tile").parameters["BaseTexture"].filter, "TF_DEFAULT")
        self.setUp()
        run_script(gltf, changed_copy(gltf, pixel_art))
        texture = instance_of("tile").parameters["BaseTexture"]
        self.assertEqual((texture.filter, texture.compression_settings), ("TF_NEAREST", "TC_EDITOR_ICON"))

    def test_the_lightmap_is_square_and_read_at_its_full_size(self):
        import_level()
        sample = next(node for node in instance_of("tile").parent.nodes if hasattr(node, "mip_value_mode"))
        self.assertEqual((sample.parameter_name, sample.mip_value_mode, sample.const_mip_value),
                         ("Lightmap", "TMVM_MIP_LEVEL", 0))
        self.assertEqual(sample.texture.power_of_two_mode, "STRETCH_TO_SQUARE_POWER_OF_TWO")

    def test_lit_materials_show_the_bake_and_reflect_their_texture(self):
        def lit():
            return {name for name in ("tile", "mask", "self", "add", "multiply")
                    if instance_of(name).base_property_overrides.override_shading_model}

        import_annex()
        self.assertEqual(lit(), set())
        for words, expected in ((["--lit"], {"tile", "mask"}), ([], {"tile", "mask"}), (["--no-lit"], set())):
            import_annex(words=words)
            self.assertEqual(lit(), expected)
        self.assertEqual(instance_of("mask").base_property_overrides.blend_mode, "BLEND_MASKED")
        base, light = Vec((0.8, 0.5, 0.02)), Vec((0.3, 0.6, 0.9))
        inputs = {"BaseTexture": Vec((*decode(base), 1)), "Lightmap": decode(light), "GlowTexture": Vec((1, 1, 1))}
        assert_near(output_of("tile", "MP_EMISSIVE_COLOR", **inputs), decode(base * light))
        assert_near(output_of("tile", "MP_BASE_COLOR", **inputs), decode(base))
        self.assertEqual(output_of("tile", "MP_SPECULAR"), 0)

    def test_a_master_of_the_first_release_stays_for_its_instances(self):
        import_annex()
        old = instance_of("tile").parent
        old.nodes[:] = [node for node in old.nodes if getattr(node, "parameter_name", "") not in ("Blending", "Scroll")]
        del unreal.assets[instance_of("self").path]
        import_annex(words=["--lit"])
        self.assertIs(instance_of("tile").parent, old)
        self.assertFalse(instance_of("tile").base_property_overrides.override_shading_model)
        self.assertEqual(instance_of("self").parent.get_name(), "M_gallery_lightmap_2")
        self.assertIn("M_gallery_lightmap_2", unreal.warnings[0])

    def test_a_trigger_gets_a_box_for_each_brush_or_one_for_its_bounds(self):
        import_annex("--collision")
        upright, turned = (actor(f"pad volume {number}").collision_component for number in (1, 2))
        assert_near(upright.relative_location, Vec((16, 56, 32)) * 2.54)
        assert_near(upright.box_extent, Vec((16, 8, 32)) * 2.54)
        assert_near(Vec(turned.relative_location) / 254, (0.125, -0.45, 0.08))
        assert_near(Vec(turned.box_extent) / 254, (0.125, 0.25, 0.08))
        assert_near(forward(turned), (0.8, 0.6, 0))
        self.assertIn("classname=trigger_multiple", actor("pad volume 2").tags)
        self.setUp()
        import_annex()
        assert_near(Vec(actor("pad volume 1").collision_component.box_extent) / 254, (0.25, 0.6825, 0.32))

    def test_lights_keep_their_units_and_their_aim(self):
        gltf = json.loads(import_annex("--lights").read_bytes())
        lights = {light["name"]: light for light in gltf["extensions"]["KHR_lights_punctual"]["lights"]}
        before = list(unreal.actors)
        import_annex("--lights")
        self.assertEqual(unreal.actors, before)
        for name, light in lights.items():
            component = actor(f"{name} {light['type']}").light_component
            self.assertEqual((component.intensity, component.mobility), (light["intensity"], "MOVABLE"))
            assert_near(component.colour[:3], light.get("color", (1, 1, 1)))
        beam = actor("beam_light spot").light_component
        assert_near(beam.relative_location, Vec((10, 10, 70)) * 2.54)
        assert_near(forward(beam), (0, -0.6, -0.8))
        self.assertEqual(beam.intensity_units, "CANDELAS")
        self.assertAlmostEqual(math.radians(beam.outer_cone_angle), lights["beam_light"]["spot"]["outerConeAngle"])
        self.assertAlmostEqual(beam.intensity / (beam.attenuation_radius / 100) ** 2, math.pi / 256)
        assert_near(forward(actor("noon_light directional").light_component), (0, 0, -1))

    def test_numbered_levels_share_one_virtual_texture_and_its_instances(self):
        import_level(name="1002_a")
        import_level(name="1013_b")
        texture = unreal.assets["/Game/q3kiln/bsplightmap/T_bsplightmap"]
        self.assertEqual(texture.blocks, {(1, 0): "T_bsplightmap_1002.png", (2, 1): "T_bsplightmap_1013.png"})
        self.assertEqual(actor("1002_a_world").mesh.materials, actor("1013_b_world").mesh.materials)

    def test_a_second_import_adds_nothing_and_keeps_changes(self):
        import_level()
        before = (list(unreal.assets), list(unreal.actors))
        instance = unreal.assets[f"{SHARED}/Materials/MMI_t_tile"]
        instance.parameters["BaseTexture"] = "mine"
        actor("marker").set_actor_label("renamed")
        import_level("--range", "overbright")
        self.assertEqual((list(unreal.assets), unreal.actors[:-1]), before)
        self.assertEqual((instance.parameters["BaseTexture"], instance.parameters["DisplayGain"]), ("mine", 2))
        self.assertIn("renamed", unreal.warnings[0])

    def test_the_grid_function_follows_a_level_that_was_moved_turned_and_scaled(self):
        import_level("--range", "overbright")
        root = actor("gallery")
        root.location, root.scale = unreal.Vector(500, -70, 30), unreal.Vector(2, 2, 2)
        root.axes[:2] = unreal.Vector(0.6, 0.8, 0), unreal.Vector(-0.8, 0.6, 0)
        grid = description(import_level("--range", "overbright"))["lightgrid"]
        volume = unreal.assets[f"{SHARED}/Levels/gallery/T_gallery_Lightgrid"]
        self.assertEqual([volume.source2d_tile_size_x, volume.source2d_tile_size_y], grid["size"][:2])
        output = unreal.assets[f"{SHARED}/Levels/gallery/MF_gallery_Lightgrid"].nodes[-1].links[""]

        def turned(v):
            return Vec(root.axes[0]) * v.x + Vec(root.axes[1]) * v.z + Vec(root.axes[2]) * v.y

        for position, normal in probes(random.Random(1)):
            given = {"WorldPosition": turned(position) * 200 + root.location, "VertexNormalWS": turned(normal),
                     "TextureSample": lambda place: filtered(grid_texel, grid["size"], place)}
            assert_near(value_of(output, given), decode(documented_grid_light(grid, position, normal)) * grid["gain"])

    def test_what_it_cannot_import_changes_nothing(self):
        gltf = GALLERY.export("unreal")
        with self.assertRaisesRegex(ValueError, "--engine unreal"):
            run_script(gltf, gltf, GALLERY.export("blender"))
        with mock.patch.dict(unreal.console, {"r.VirtualTextures": 0}):
            self.assertRaisesRegex(RuntimeError, "virtual texture support", run_script, gltf)
        self.assertEqual(unreal.assets, {})


if __name__ == "__main__":
    unittest.main()
