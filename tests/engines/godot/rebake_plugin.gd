@tool
extends EditorPlugin
## Opens the level, adds a node without saving, runs the command in rebake.json, and prints what the editor then has.


func _enter_tree() -> void:
	_run.call_deferred()


func _run() -> void:
	await _idle()
	EditorInterface.open_scene_from_path("res://levels/room.tscn")
	await _idle()
	var mine := Node3D.new()
	mine.name = "Mine"
	EditorInterface.get_edited_scene_root().add_child(mine)
	mine.owner = mine.get_parent()
	var command := PackedStringArray(JSON.parse_string(FileAccess.get_file_as_string("res://rebake.json")))
	OS.execute(command[0], command.slice(1))
	EditorInterface.get_resource_filesystem().scan_sources()
	for _try: int in 60:
		await _idle()
		var edited := EditorInterface.get_edited_scene_root()
		if edited and edited.has_node("Mine") and edited.has_node("lift"):
			break
	var level := EditorInterface.get_edited_scene_root()
	var saved := PackedScene.new()
	saved.pack(level)
	var own := range(1, saved.get_state().get_node_count()).map(saved.get_state().get_node_name)
	var mark: Node3D = level.get_node("mark")
	print("RESULT ", JSON.stringify([level.has_node("lift"), roundi(mark.position.x / 0.0254), own]))
	get_tree().quit()


func _idle() -> void:
	await get_tree().create_timer(1.5).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
