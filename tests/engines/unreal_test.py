"""The Unreal import script against a mock, whose material graphs are then evaluated."""

import math
import random
import runpy
import sys
import unittest
from unittest import mock

import mock_unreal as unreal
from gallery import PANELS, Gallery, description
from shading import Vec, assert_near, decode, documented_grid_light, evaluate, filtered, grid_texel, probes

sys.modules["unreal"] = unreal
GALLERY = Gallery()
SHARED = "/Game/q3kiln/gallery_lightmap"


def run_script(gltf, *words):
    with mock.patch.object(sys, "argv", ["q3kiln_import.py", *map(str, words)]):
        runpy.run_path(str(gltf.with_name("q3kiln_import.py")), run_name="__main__")


def import_level(*options, name="gallery"):
    gltf = GALLERY.export("unreal", "--no-sky", *options, name=name)
    run_script(gltf, gltf)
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
        self.assertFalse(actor("gate").mesh.pipeline.mesh_pipeline.collision)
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
                      "Lightmap": decode(light), "VertexColor": light.zyx}
            pixels = {"tile": base * light * gain, "glow": base * light * gain + glow, "self": glow}
            if light_range != "hdr":
                pixels["vertex"] = base * light.zyx * gain
            for name, pixel in pixels.items():
                instance = materials[f"MMI_t_{name}"]
                given = {**instance.parameters, **inputs}
                assert_near(value_of(instance.parent.outputs["MP_EMISSIVE_COLOR"], given), decode(pixel))
                self.assertEqual(value_of(instance.parent.outputs["MP_OPACITY_MASK"], given), 0.25)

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
