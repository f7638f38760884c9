extends AnimatableBody3D
## A sliding door. Its variables are the keys of func_door, in degrees and the map's units.

const METRES_PER_UNIT := 0.0254

@export var angle := 0.0
@export var speed := 100.0
@export var lip := 8.0

var is_open := false


func use() -> void:
	if is_open:
		return
	is_open = true
	var direction := Vector3.RIGHT.rotated(Vector3.UP, deg_to_rad(angle))
	var bounds := AABB()
	for mesh: MeshInstance3D in find_children("*", "MeshInstance3D"):
		bounds = bounds.merge(mesh.get_aabb()) if bounds.has_volume() else mesh.get_aabb()
	var way := bounds.size.dot(direction.abs()) - lip * METRES_PER_UNIT
	var slide := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	slide.tween_property(self, "position", position + direction * way, way / (speed * METRES_PER_UNIT))
