@tool
extends Node3D
## Gives a level's lightgrid to materials that use q3kiln_lightgrid.gdshader, and keeps them right
## when the level moves.

## The materials to light.
@export var materials: Array[ShaderMaterial] = []:
	set(value):
		materials = value
		_update()
## The grid, as uniforms. The import script fills it in.
@export var uniforms: Dictionary = {}


func _ready() -> void:
	set_notify_transform(true)
	_update()


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED:
		_update()


## Lights one more material.
func add(material: ShaderMaterial) -> void:
	if not materials.has(material):
		materials.append(material)
	_update()


func _update() -> void:
	if not is_inside_tree():
		return
	var world_to_level := Projection(global_transform.affine_inverse())
	for material: ShaderMaterial in materials:
		if material == null:
			continue
		material.set_shader_parameter("world_to_level", world_to_level)
		for uniform: String in uniforms:
			material.set_shader_parameter(uniform, uniforms[uniform])
