extends Marker3D

@export var message := ""


func use() -> void:
	get_tree().set_group("message_label", "text", message)
