"""Levels in the real Godot. Without one, it says so and exits with CTest's code for a skip."""

import json
import subprocess
import sys
import unittest

from gallery import OTHER_PANELS, PANELS, PROGRAM, REPOSITORY, SEE_THROUGH, Gallery, box, entity
from godot_project import CAN_DRAW, GODOT, SIZE, Project

if not GODOT:
    print("Skipped: there is no Godot 4. Put `godot` on the path, or name it in GODOT; scripts/get_godot.sh gets one.")
    sys.exit(77)

GALLERY = Gallery()
EYE = (16, 0, 50, 0)
OPEN = 'await open("res://levels/gallery.tscn")\nlook{}\n'.format(EYE)
draws = unittest.skipUnless(CAN_DRAW, "there is no xvfb-run to draw in")


def export(gallery, project, *flags):
    gallery.run("export", gallery.bsp, "-o", project.levels / "gallery.gltf", "--engine", "godot", *flags)


def rendered(gallery, project, *flags, bsp=None, eye=EYE):
    """The path of what `render` draws, as GDScript."""
    png = project.home / f"render{len(list(project.home.iterdir()))}.png"
    gallery.run("render", bsp or gallery.bsp, "-o", png, "--size", *map(str, SIZE), "--samples", "1",
                "--camera", *map(str, eye), "0", "--assets", gallery.folder, *flags)
    return json.dumps(str(png))


def room(more=""):
    walls = [((-272, -144, -16), (272, 144, 0)), ((-272, -144, 128), (272, 144, 144)),
             ((256, -128, 0), (272, 128, 128)), ((-272, -128, 0), (-256, 128, 128)),
             ((-272, 128, 0), (272, 144, 128)), ((-272, -144, 0), (272, -128, 128))]
    return entity("worldspawn", "".join(box(*wall, "t/tile") for wall in walls) + more)


def build(project, text, *flags):
    """As levels/room.tscn."""
    source = GALLERY.folder / "maps/room.map"
    source.write_text(text + entity("info_player_start", origin="-200 100 24"))
    GALLERY.run("build", source, "-o", project.levels, "--engine", "godot", "--quality", "draft", *flags)


class Looks(unittest.TestCase):
    def assert_alike(self, differences, most=4):
        self.assertLess(max(differences), most, differences)

    @draws
    def test_every_kind_of_surface_matches_render_in_any_range_and_on_many_tiles(self):
        project = Project()
        gallery = Gallery()
        gallery.run("light", gallery.bsp, "--quality", "draft", "--samplesize", "2")
        for flags, look in (((), ()), (("--range", "hdr", "--max-atlas-size", "128"), ("--overbright",))):
            export(gallery, project, *flags)
            png = rendered(gallery, project, *look)
            differences, slices = project.run(OPEN + f"""
var light: LightmapGI = level.get_node("LightmapGI")
return [await differences({png}, {len(PANELS)}), light.light_data.lightmap_textures[0].get_layers()]""", draw=True)
            self.assert_alike(differences)
            self.assertEqual(slices > 1, bool(flags))

    @draws
    def test_stages_move_as_render_has_them(self):
        moving = Gallery(dict(
            OTHER_PANELS,
            vertex="{\nanimMap 1 textures/t/tile textures/t/dim\nrgbGen wave sawtooth 0.5 0.5 0 0.3\n}",
            # It is moved out of the panels' plane, where either it or its neighbour might be drawn.
            glow="deformVertexes autosprite\ndeformVertexes move -2 0 0 sin 1 0 0 0\n"
                 "{\nclampMap textures/t/tile\ntcMod rotate 50\n}",
            blend=f"{SEE_THROUGH}{{\nmap textures/t/tile\nblendFunc GL_DST_COLOR GL_ONE\ntcMod turb 0 0.2 0 1\n}}",
            multiply=f"{SEE_THROUGH}{{\nmap textures/t/tile\nblendFunc filter\ntcGen environment\n}}\n"
                     "{\nmap textures/t/dim\nblendFunc add\nrgbGen wave noise 0.5 0.5 0 2\n}",
            sky="surfaceparm sky\nskyParms env/kiln 512 -\n"
                "{\nmap textures/t/dim\nblendFunc add\ntcMod scroll 0.3 0\n}"))
        project = Project()
        export(moving, project)
        start, later = (rendered(moving, project, "--time", time) for time in ("0", "1.4"))
        right, wrong = project.run(OPEN + f"""
level.set("time", 1.4)
return [await differences({later}, {len(PANELS)}), await differences({start})]""", draw=True)
        self.assert_alike(right)
        self.assertGreater(wrong[0], 2 * sum(right) / len(right))

    @draws
    def test_func_godots_axes_change_no_picture(self):
        pictures = []
        for turned in (False, True):
            project = Project()
            if turned:
                project.add("addons/func_godot/plugin.cfg", "[plugin]")
            export(GALLERY, project, "--lights")
            pictures.append(project.run(f"""
await open("res://levels/gallery.tscn")
var turn := Transform3D(Basis(Vector3.UP, {-90 * turned} * PI / 180), Vector3.ZERO)
add_ball(turn * metres(50, 10, 40))
var pixels := []
for sky: bool in [true, false]:
    level.get_node("Sky").visible = sky
    look{EYE}
    camera.transform = turn * camera.transform
    var image := await picture()
    image.resize(28, 16, Image.INTERPOLATE_LANCZOS)
    pixels.append_array(Array(image.get_data()))
return pixels""", draw=True))
        self.assertGreater(len(set(pictures[0])), 100)
        self.assertLess(max(abs(a - b) for a, b in zip(*pictures)), 8)

    @draws
    def test_a_lamp_brightens_the_bake_and_the_maps_own_lights_do_not(self):
        project = Project()
        export(GALLERY, project, "--lights")
        png = rendered(GALLERY, project)
        unlit, before, after = project.run(OPEN + f"""
var unlit := await differences({png}, {len(PANELS)})
var before := [await pixel(0.5, 0.95), await pixel(0.04, 0.5)]
var lamp := OmniLight3D.new()
lamp.omni_attenuation = 0
camera.add_child(lamp)
return [unlit, before, [await pixel(0.5, 0.95), await pixel(0.04, 0.5)]]""", draw=True)
        self.assert_alike(unlit[1:])
        for dim, bright in zip(before, after):
            self.assertGreater(sum(bright), sum(dim) + 45)

    def test_a_sun_is_as_bright_as_it_was_baked(self):
        project = Project()
        gallery = Gallery({"sky": "surfaceparm sky\nq3map_sun 1 1 1 40 0 90\nskyParms env/kiln - -"})
        export(gallery, project, "--lights")
        energy = project.run(OPEN + 'return level.get_node("sun").light_energy')
        self.assertAlmostEqual(energy, ((40 * 4 / 255 + 0.055) / 1.055) ** 2.4, delta=0.01)

    @draws
    def test_fog_and_a_switched_light(self):
        project = Project()
        (GALLERY.folder / "scripts/fog.shader").write_text(
            "textures/t/fog\n{\nsurfaceparm fog\nsurfaceparm nonsolid\nsurfaceparm trans\nfogparms ( 0 0 1 ) 900\n}")
        build(project, room(box((-256, -128, 0), (256, 128, 40), "t/fog"))
              + entity("light", origin="200 0 80", light=40, _color="1 0 0", style=40, targetname="alarm")
              + entity("light", origin="100 0 80", light=60, _color="0 1 0"))
        png = rendered(GALLERY, project, bsp=project.levels / "room.bsp", eye=(0, 0, 80, 0))
        differences, on, off = project.run(f"""
await open("res://levels/room.tscn")
level.position.y = 5
look(0, 0, 80 + 5 / METRES, 0)
var found := [await differences({png}), await pixel()]
level.call("set_light", "alarm", 0.0)
return found + [await pixel()]""", draw=True)
        self.assert_alike(differences)
        self.assertGreater(on[0], 60)
        self.assertEqual((off[0] < 3, abs(off[1] - on[1]) < 40), (True, True), (on, off))

    @draws
    def test_probes_light_any_mesh_but_not_through_a_wall_and_survive_an_export(self):
        project = Project()
        build(project, room(box((28, -128, 0), (32, 128, 128), "t/tile"))
              + entity("light", origin="-60 0 64", light=60, _color="1 0 0")
              + entity("light", origin="120 0 64", light=60, _color="0 0 1"), "--bounces", "0")
        body = """
await open("res://levels/room.tscn")
add_ball(metres(20, 0, 64))
add_ball(metres(40, 0, 64))
look(-10, 0, 64, 0)
var red := await pixel()
look(70, 0, 64, 180)
return [red, await pixel()]"""
        red, blue = project.run(body, draw=True)
        self.assertTrue(red[0] > 100 and red[2] < 20 and blue[2] > 100 and blue[0] < 20, (red, blue))
        self.assertEqual(project.result(draw=True, pack=project.pack()), [red, blue])

    @draws
    def test_the_released_import_script_still_lights_the_gltf(self):
        project = Project()
        project.add("levels/gallery.gltf.import", """
            [remap]
            importer="scene"
            importer_version=1
            type="PackedScene"
            path="res://.godot/imported/gallery.scn"
            [params]
            import_script/path="res://levels/q3kiln_import.gd"
            """)
        export(GALLERY, project, "--collision")
        png = rendered(GALLERY, project)
        differences, bodies, ball = project.run(OPEN.replace("tscn", "gltf") + f"""
var found := [await differences({png}), level.find_children("*", "StaticBody3D").size()]
var material := ShaderMaterial.new()
material.shader = load("res://levels/q3kiln_lightgrid.gdshader")
level.find_child("Lightgrid").call("add", material)
add_ball(metres(60, 100, 60)).material_override = material
look(60, 70, 60, 90)
return found + [await pixel()]""", draw=True)
        self.assert_alike(differences)
        self.assertGreater(bodies, 5)
        self.assertGreater(ball[0], ball[2] + 5)


class Game(unittest.TestCase):
    def test_godot_finds_a_type_on_every_declaration(self):
        project = Project(REPOSITORY / "examples/godot")
        export(GALLERY, project)
        scripts = [f"res://{path.relative_to(project.folder)}" for path in project.folder.rglob("*.gd")]
        self.assertGreater(len(scripts), 10)
        project.add("main.tscn", '[gd_scene format=3]\n[node name="Main" type="Node"]\n')
        self.assertTrue(project.run(f"""
var sound := true
for path: String in {json.dumps(scripts)}:
    sound = sound and load(path).can_instantiate()
return sound"""))
        with self.assertRaisesRegex(AssertionError, "no static type"):
            project.run("var loose = 1\nreturn loose")

    def test_the_example_is_walked_through_and_again_from_a_pack(self):
        project = Project(REPOSITORY / "examples/godot")
        subprocess.run([PROGRAM, "build", REPOSITORY / "maps/demo.map", "-o", project.levels, "--engine", "godot",
                        "--collision", "--quality", "draft", "--quiet"], check=True)
        project.godot("--import")
        for pack in (None, project.pack()):
            printed = project.godot("--fixed-fps", "60", "--", "--walk", pack=pack)
            self.assertIn("Reached the door: true\nPassed it while it was shut: false\nThe wisp moved: true\n"
                          "Message before: \nPassed it once it was open: true\nMessage: You found the potter's store",
                          printed)

    def test_bodies_areas_and_layers(self):
        project = Project()
        (GALLERY.folder / "scripts/game.shader").write_text(
            "textures/t/metal\n{\nsurfaceparm metalsteps\n{\nmap textures/t/tile\n}\n}\n"
            "textures/t/water\n{\nsurfaceparm water\n{\nmap textures/t/tile\n}\n}")
        pools = "".join(box((-250, y, 0), (-200, y + 40, 16), "t/water") for y in (-120, -80, 0))
        build(project, room(box((64, -128, 0), (72, 128, 128), "common/clip")
                            + box((200, -16, 0), (232, 16, 64), "t/metal") + pools)
              + entity("trigger_once", box((0, -128, 0), (16, 128, 128), "common/trigger"), targetname="line")
              + entity("func_plat", box((100, 64, 0), (164, 128, 8), "t/tile"), targetname="lift")
              + entity("light", origin="0 0 64"), "--collision")
        found = project.run("""
await open("res://levels/room.tscn")
var entered := []
var trigger: Area3D = level.get_node("line")
trigger.body_entered.connect(func(body: Node) -> void: entered.append(body.name))
var player := CharacterBody3D.new()
player.name = "Player"
player.position = metres(-60, 0, 40)
var shape := CollisionShape3D.new()
shape.shape = SphereShape3D.new()
player.add_child(shape)
root.add_child(player)
var lift: AnimatableBody3D = level.get_node("lift")
for _frame: int in 60:
    await physics_frame
    player.move_and_collide(metres(4, 0, 0))
    lift.position += metres(0, 0, 1)
var space := level.get_world_3d().direct_space_state
var bullet := space.intersect_ray(PhysicsRayQueryParameters3D.create(metres(0, 0, 4), metres(300, 0, 4), 1))
var wall: StaticBody3D = bullet["collider"]
var brush: Node = wall.shape_owner_get_owner(wall.shape_find_owner(bullet["shape"]))
var drop := space.intersect_ray(PhysicsRayQueryParameters3D.create(metres(130, 100, 120), metres(130, 100, -9), 1))
var areas := level.find_children("*", "Area3D").map(func(area: Node) -> String: return area.get_meta("liquid", ""))
return {"entered": entered, "player": roundi((player.position.x + 0.5) / METRES), "areas": areas,
    "bullet": roundi(bullet["position"].x / METRES), "parms": brush.get_meta("surface_parms"),
    "lift": drop["position"].y / METRES > 60, "static": level.find_children("*", "StaticBody3D").size(),
    "occluders": level.find_children("*", "OccluderInstance3D").size()}""")
        self.assertEqual(found, {"entered": ["Player"], "player": 64, "areas": ["", "water", "water"], "bullet": 200,
                                 "parms": ["metalsteps"], "lift": True, "static": 3, "occluders": 1})

    def test_entities_become_scenes_with_typed_keys(self):
        project = Project()
        project.add("grunt.gd", """
            extends Node3D
            @export var health := 1
            @export var speed: float
            @export var deaf: bool
            @export var says: String
            @export var tint: Color
            @export var home: Vector3
            @export var target: Node3D
            var at_ready := 0
            func _ready() -> void:
                at_ready = health
            """)
        project.add("grunt.tscn", """
            [gd_scene format=3]
            [ext_resource type="Script" path="res://grunt.gd" id="1"]
            [node name="Grunt" type="Node3D"]
            script = ExtResource("1")
            """)
        project.add("q3kiln.toml", 'version = 1\n[scenes]\nmonster_grunt = "res://grunt.tscn"\n')
        project.add("addons/func_godot/class.gd", """
            extends Resource
            @export var classname: String
            @export var base_classes: Array
            @export var class_properties: Dictionary
            @export var node_class: String
            @export var node_groups: Array
            """)
        project.add("crate.gd",
                    "class_name Crate\nextends RigidBody3D\n@export var func_godot_properties: Dictionary\n")
        project.add("fgd/crate.tres", """
            [gd_resource type="Resource" format=3]
            [ext_resource type="Script" path="res://addons/func_godot/class.gd" id="1_a"]
            [sub_resource type="Resource" id="base"]
            script = ExtResource("1_a")
            class_properties = {
            "weight": 2.5,
            "slots": 1
            }
            [resource]
            script = ExtResource("1_a")
            classname = "func_crate"
            base_classes = [SubResource("base")]
            class_properties = {
            "label": "a ] b"
            }
            node_class = "Crate"
            node_groups = ["loot"]
            """)
        odd = "42 \\ ] [node name=x] é"
        build(project, room()
              + entity("monster_grunt", origin="64 32 24", angle=90, targetname="bob", health=30, speed="2.5", deaf=1,
                       says=odd, tint="255 0 51", home="1 2 3", target="post", name="other", script="evil")
              + entity("path_corner", origin="0 0 24", targetname="post")
              + entity("func_crate", box((0, 64, 0), (32, 96, 32), "t/tile"), targetname="box", slots=4, label=7),
              "--collision")
        found = project.run("""
await open("res://levels/room.tscn")
var bob: Node3D = level.get_node("bob")
var crate: RigidBody3D = level.get_node("box")
var keys := ["at_ready", "speed", "deaf", "says", "tint", "home"].map(
    func(key: String) -> String: return var_to_str(bob.get(key)))
var properties: Dictionary = crate.get("func_godot_properties")
return [bob.scene_file_path, keys, bob.get("target").name, str((bob.position / METRES).round()),
    str(-bob.basis.z.round() + Vector3.ONE),
    ["weight", "slots", "label"].map(func(key: String) -> String: return var_to_str(properties[key])),
    crate.is_in_group("loot"), crate.find_children("*", "CollisionShape3D").size()]""")
        keys = ["30", "2.5", "true", json.dumps(odd, ensure_ascii=False), "Color(1, 0, 0.2, 1)", "Vector3(1, 2, 3)"]
        self.assertEqual(found, ["res://grunt.tscn", keys, "post", "(64.0, 24.0, -32.0)", "(1.0, 1.0, 0.0)",
                                 ["2.5", "4", '"7"'], True, 1])

    def test_func_godots_conventions(self):
        project = Project()
        project.add("addons/func_godot/plugin.cfg", "[plugin]")
        project.add("addons/func_godot/class.gd", "extends Resource")
        project.add("lamp.gd", """
            extends OmniLight3D
            var given := {}
            var stops: Array[Vector3] = [Vector3.ONE]
            func _func_godot_apply_properties(properties: Dictionary) -> void:
                given = properties
                light_energy = 2
                light_specular = get_node("../door").global_position.y / global_position.y
                light_bake_mode = Light3D.BAKE_DYNAMIC
            func _ready() -> void:
                light_specular /= 2
            """)
        heading = """
            [gd_resource type="Resource" format=3]
            [ext_resource type="Script" path="res://addons/func_godot/class.gd" id="1"]
            [ext_resource type="Script" path="res://lamp.gd" id="2"]
            [resource]
            """
        project.add("settings.tres", heading + 'entity_name_property = "globalname"')
        project.add("lamp.tres", heading + """classname = "light_lamp"
            node_class = "OmniLight3D"
            script_class = ExtResource("2")
            auto_apply_to_matching_node_properties = true
            class_properties = {"targetname": null, "size": {"Small": 0, "Large": 7}, "omni_range": 1.0}
            class_property_descriptions = {"size": ["How large", 7]}""")
        build(project, room()
              + entity("light_lamp", origin="100 90 50", globalname="desk", scale=3, omni_range=9, stops="1 2 3")
              + entity("func_door", box((0, 60, 0), (20, 100, 60), "t/tile"), targetname="door"), "--collision")
        scene = project.levels / "room.tscn"
        scene.write_text(scene.read_text() + '[node name="entity_desk" parent="."]\nlight_energy = 5.0\n')
        found = project.run("""
await open("res://levels/room.tscn")
await physics_frame
var lamp: OmniLight3D = level.get_node("entity_desk")
var door: Node3D = level.get_node("door")
var ray := PhysicsRayQueryParameters3D.create(door.position + Vector3.BACK, door.position)
var hit: Vector3 = level.get_world_3d().direct_space_state.intersect_ray(ray)["position"]
var mesh: MeshInstance3D = door.get_node("door_mesh")
var places := [lamp.position, door.position, hit, mesh.global_transform * mesh.get_aabb().get_center()]
return [places.map(func(place: Vector3) -> String: return str(Vector3i((place / lamp.position.y * 50).round()))),
    str(Vector3i(-lamp.basis.z.round())), lamp.get("given")["targetname"], lamp.get("given")["size"], lamp.omni_range,
    lamp.light_bake_mode == Light3D.BAKE_STATIC, lamp.light_energy, roundi(100 * lamp.light_specular)]""")
        self.assertEqual(found, [["(90, 50, 100)", "(80, 30, 10)", "(80, 30, 20)", "(80, 30, 10)"],
                                 "(0, 0, 3)", "", 7, 9, True, 5, 30])

    def test_a_scene_that_is_no_body_gets_one_and_the_level_shares_its_tree(self):
        project = Project()
        project.add("door.tscn", '[gd_scene format=3]\n[node name="Door" type="Node3D"]\n')
        project.add("q3kiln.toml", 'version = 1\n[scenes]\nfunc_door = "door.tscn"\n')
        (GALLERY.folder / "scripts/belt.shader").write_text(
            "textures/t/belt\n{\n{\nmap textures/t/tile\ntcMod scroll 1 0\n}\n}")
        build(project, room() + entity("func_door", box((64, -64, 0), (72, 64, 128), "t/belt"), targetname="door"),
              "--collision")
        found = project.run("""
await open("res://levels/room.tscn")
var first := level
await open("res://levels/room.tscn")
level.position.y = 100
level.set("time", 5.0)
var own := WorldEnvironment.new()
own.environment = Environment.new()
root.add_child(own)
await physics_frame
await process_frame
await process_frame
var ray := PhysicsRayQueryParameters3D.create(metres(0, 0, 9), metres(300, 0, 9))
var clocks := [first, level].map(func(copy: Node) -> float:
    return copy.get_node("door").find_child("*_mesh*").get_active_material(0).get_shader_parameter("clock"))
return [level.get_world_3d().direct_space_state.intersect_ray(ray)["collider"].name, clocks,
    level.get_world_3d().environment == own.environment]""")
        self.assertEqual(found, ["door_Body", [0, 5], True])

    def test_an_open_editor_shows_a_rebake_and_keeps_what_is_not_saved(self):
        project = Project()
        project.add("project.godot", '[editor_plugins]\nenabled=PackedStringArray("res://addons/test/plugin.cfg")')
        project.add("addons/test/plugin.cfg",
                    '[plugin]\nname=""\ndescription=""\nauthor=""\nversion=""\nscript="plugin.gd"')
        flags = ("--collision", "--no-lightgrid")
        lit_room = room() + entity("light", origin="0 0 64")
        build(project, lit_room + entity("info_null", origin="10 0 8", targetname="mark"), *flags)
        source = project.add("room.map", lit_room + entity("info_null", origin="50 0 8", targetname="mark")
                             + entity("func_plat", box((100, 64, 0), (164, 128, 8), "t/tile"), targetname="lift"))
        command = [PROGRAM, "build", source, "-o", project.levels, "--assets", GALLERY.folder, "--engine", "godot",
                   "--quality", "draft", *flags]
        project.add("rebake.json", json.dumps(command, default=str))
        project.add("addons/test/plugin.gd", (REPOSITORY / "tests/engines/godot/rebake_plugin.gd").read_text())
        self.assertIn('RESULT [true,50,["Mine"]]', project.godot("--editor"))

    @draws
    def test_a_rebake_shows_and_keeps_what_the_user_changed(self):
        project = Project()
        project.add("materials/t/self.tres", '[gd_resource type="StandardMaterial3D" format=3]\n[resource]\n'
                                             "shading_mode = 0\nalbedo_color = Color(0, 1, 0, 1)\n")

        def bake(light):
            build(project, room(box((200, 60, 0), (208, 128, 128), "t/self"))
                  + entity("light", origin="150 0 64", light=light)
                  + entity("info_null", origin="0 0 8", targetname="mark"))

        bake(20)
        look = 'await open("res://levels/room.tscn")\nlook(0, 0, 64, 0)\n'
        dim, own = project.run(look + """
var material: Material = load("res://levels/room_godot/materials/t_tile.tres")
material.set("roughness", 0.25)
ResourceSaver.save(material)
return [await pixel(), await pixel(0.27)]""", draw=True)
        scene = project.levels / "room.tscn"
        scene.write_text(scene.read_text() + '\n[node name="mark" parent="."]\nvisible = false\n'
                                             '\n[node name="Mine" type="Node3D" parent="mark"]\n')
        bake(50)
        bright, kept = project.run(look + """
var roughness: float = load("res://levels/room_godot/materials/t_tile.tres").roughness
return [await pixel(), [level.has_node("mark/Mine"), level.get_node("mark").visible, roughness]]""", draw=True)
        self.assertEqual(own, [0, 255, 0])
        self.assertGreater(sum(bright), 1.5 * sum(dim))
        self.assertEqual(kept, [True, False, 0.25])


if __name__ == "__main__":
    unittest.main(warnings="ignore")
