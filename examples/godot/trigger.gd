extends Area3D

@export var target: Array[Node] = []


func _ready() -> void:
	body_entered.connect(_fire)


func _fire(_body: Node3D) -> void:
	for node: Node in target:
		if node.has_method("use"):
			node.call("use")
