extends Node3D
## Floats to its target and back, through the light of the court and of the hall.

const METRES_PER_UNIT := 0.0254

@export var target: Node3D
@export var speed := 50.0


func _ready() -> void:
	var seconds := global_position.distance_to(target.global_position) / (speed * METRES_PER_UNIT)
	var flight := create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	flight.tween_property(self, "global_position", target.global_position, seconds)
	flight.tween_property(self, "global_position", global_position, seconds)
