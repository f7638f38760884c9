extends CharacterBody3D

const SPEED := 5.0
const RADIANS_PER_PIXEL := 0.003

## Walks forward with no key held.
var walking := false

@onready var _eye: Camera3D = $Eye
@onready var _flashlight: SpotLight3D = $Eye/Flashlight
@onready var _reach: RayCast3D = $Eye/Reach


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotation.y -= motion.relative.x * RADIANS_PER_PIXEL
		_eye.rotation.x = clampf(_eye.rotation.x - motion.relative.y * RADIANS_PER_PIXEL, -1.5, 1.5)
	elif key and key.pressed and not key.echo:
		match key.physical_keycode:
			KEY_F:
				_flashlight.visible = not _flashlight.visible
			KEY_E:
				use()
			KEY_ESCAPE:
				Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _physics_process(delta: float) -> void:
	var wish := Vector3(_held(KEY_D) - _held(KEY_A), 0.0, _held(KEY_S) - _held(KEY_W) - float(walking))
	velocity = basis * wish.normalized() * SPEED + Vector3(0.0, velocity.y, 0.0) + get_gravity() * delta
	move_and_slide()


func use() -> void:
	var thing := _reach.get_collider()
	if thing and thing.has_method("use"):
		thing.call("use")


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
