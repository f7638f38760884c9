extends Node3D
## The root of a level from q3kiln. It plays the level's shaders and light styles, gives entities their keys, and
## prepares the game's own meshes and bodies for it. Every export replaces this file, so extend it to change it.

const Keys := preload("q3kiln_keys.gd")

const WORLD_LAYER := 1
const PLAYER_CLIP_LAYER := 17
## The level's areas look for every layer but the level's own, and a game's bodies start out on the world's.
const VISITOR_LAYER := 21

## Whether the game's meshes are lit by the level's probes, wherever they are in the tree.
@export var light_meshes := true
## Whether the game's characters and rigid bodies set off triggers, and characters are stopped by player clip.
@export var prepare_bodies := true
## How fast [member time] runs.
@export var time_scale := 1.0

@export_storage var materials: Array[Material] = []
@export_storage var styles: Array[Dictionary] = []
## What the lightmap was made for. A material that the user has kept may hold an older one.
@export_storage var usual_texel := 1.0
## From the meshes' axes to this node's.
@export_storage var axes := Transform3D.IDENTITY

## The moment that the shaders and the light styles show, in seconds.
var time := 0.0

var _dimmers: Dictionary = {}
var _keys_given := false


# A scene that inherits this one gets the notice later, so its own values win over the keys.
func _notification(what: int) -> void:
	if what == NOTIFICATION_SCENE_INSTANTIATED and not _keys_given:
		_keys_given = true
		# It enters the tree after all the entities, and before any of them is ready.
		var last := Node.new()
		add_child(last, false, INTERNAL_MODE_BACK)
		for node: Node in find_children("*"):
			if node.owner == self and node.has_meta("keys"):
				Keys.give(node, last.tree_entered)


func _enter_tree() -> void:
	get_tree().node_added.connect(_prepare)
	for node: Node in get_tree().root.find_children("*", "", true, false):
		_prepare(node)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_prepare)


func _ready() -> void:
	_claim_materials()
	_process(0.0)


func _process(delta: float) -> void:
	time += delta * time_scale
	var levels := PackedFloat32Array([0.0])
	for style: Dictionary in styles:
		levels.append(_level_of(style))
	var level_from_world := Projection((global_transform * axes).affine_inverse())
	for material: Material in materials:
		if material is ShaderMaterial:
			_update(material as ShaderMaterial, levels, level_from_world)


## Switches or dims baked lights that have a style, by their targetname or the number of the style. 1 is as they were
## baked. Returns whether there are any.
func set_light(light: Variant, brightness: float) -> bool:
	var found := false
	for style: Dictionary in styles:
		if (style["style"] == light) if light is int else (str(light) in style["names"]):
			_dimmers[style["style"]] = brightness
			found = true
	return found


## The entities that one of an entity's keys names.
func targets_of(entity: Node, key: String = "target") -> Array[Node]:
	return Keys.targets_of(entity, key)


# A second copy of the level needs materials of its own, for its own time and place.
func _claim_materials() -> void:
	var copies := {}
	materials = materials.duplicate()
	for i: int in materials.size():
		var driver := instance_from_id(type_convert(materials[i].get_meta("driver", 0), TYPE_INT))
		if driver and driver != self:
			copies[materials[i]] = materials[i].duplicate()
			materials[i] = copies[materials[i]]
		materials[i].set_meta("driver", get_instance_id())
	for mesh: MeshInstance3D in find_children("*", "MeshInstance3D") if copies else []:
		for surface: int in mesh.get_surface_override_material_count():
			var copy: Material = copies.get(mesh.get_surface_override_material(surface))
			if copy:
				mesh.set_surface_override_material(surface, copy)


func _prepare(node: Node) -> void:
	# Godot would use the first in the tree.
	if node is WorldEnvironment and (node as WorldEnvironment).environment and not node.has_meta("gives_way"):
		for own: WorldEnvironment in find_children("*", "WorldEnvironment", false):
			if own.has_meta("gives_way"):
				own.environment = null
	var mesh := node as GeometryInstance3D
	if light_meshes and mesh and mesh.gi_mode == GeometryInstance3D.GI_MODE_STATIC and not mesh.has_meta("lightmapped"):
		mesh.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	if prepare_bodies and (node is CharacterBody3D or node is RigidBody3D):
		var body := node as PhysicsBody3D
		if body.collision_layer != 0:
			body.set_collision_layer_value(VISITOR_LAYER, true)
		if body is CharacterBody3D and body.get_collision_mask_value(WORLD_LAYER):
			body.set_collision_mask_value(PLAYER_CLIP_LAYER, true)


func _level_of(style: Dictionary) -> float:
	var levels: PackedFloat32Array = style["levels"]
	var place: float = maxf(time, 0.0) * style["per_second"]
	var step := int(place) % levels.size()
	var fade := fmod(place, 1.0) if style["smooth"] else 0.0
	var dimmer: float = _dimmers.get(style["style"], 1.0 if style["starts_on"] else 0.0)
	return dimmer * lerpf(levels[step], levels[(step + 1) % levels.size()], fade)


func _update(material: ShaderMaterial, levels: PackedFloat32Array, level_from_world: Projection) -> void:
	material.set_shader_parameter("clock", maxf(time, 0.0))
	material.set_shader_parameter("level_from_world", level_from_world)
	material.set_shader_parameter("usual_texel", usual_texel)
	if not styles.is_empty():
		material.set_shader_parameter("q3Styles", levels)
	var animations: Dictionary = material.get_meta("animations", {})
	for image: String in animations:
		var frames: Array = animations[image]["frames"]
		var per_second: float = animations[image]["per_second"]
		material.set_shader_parameter(image, frames[int(maxf(time * per_second, 0.0)) % frames.size()])
