extends Node
## Plays the game by itself: walks to the door, opens it and goes in. It prints what happened, and quits.

const Player := preload("player.gd")
const BEFORE_THE_DOOR := Vector3(3.45, 0.0, 5.2)
const IN_THE_STORE := Vector3(3.45, 0.0, 8.3)
const PATIENCE := 5.0

var _player: Player


func _init(player: Player) -> void:
	_player = player


func _ready() -> void:
	var wisp: Node3D = get_tree().get_first_node_in_group("monster_wisp")
	var label: Label = get_tree().get_first_node_in_group("message_label")
	var wisp_start := wisp.global_position
	print("Reached the door: ", await _walk_to(BEFORE_THE_DOOR))
	print("Passed it while it was shut: ", await _walk_to(IN_THE_STORE))
	print("The wisp moved: ", wisp.global_position.distance_to(wisp_start) > 0.1)
	print("Message before: ", label.text)
	_player.use()
	print("Passed it once it was open: ", await _walk_to(IN_THE_STORE))
	print("Message: ", label.text)
	get_tree().quit(1 if label.text.is_empty() else 0)


func _walk_to(place: Vector3) -> bool:
	_player.walking = true
	for _frame: int in int(PATIENCE * Engine.physics_ticks_per_second):
		place.y = _player.global_position.y
		if _player.global_position.distance_to(place) < 0.15:
			_player.walking = false
			return true
		_player.look_at(place)
		await get_tree().physics_frame
	_player.walking = false
	return false
