extends Node3D

const Player := preload("player.gd")
const Walk := preload("walk.gd")


func _ready() -> void:
	var player: Player = $Player
	var start: Node3D = get_tree().get_first_node_in_group("info_player_deathmatch")
	player.global_transform = start.global_transform
	if "--walk" in OS.get_cmdline_user_args():
		add_child(Walk.new(player))
