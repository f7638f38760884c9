@tool
extends DirectionalLight3D
## Looks after a level from q3kiln in the editor, and does nothing in the running game. It is a hidden sun because the
## editor adds its own to a scene that has none, on top of the baked light.

## Lies in the generated scene, so its path tells which file that is.
@export_storage var marker: Resource

var _scene := ""
var _modified := 0


func _ready() -> void:
	# A game keeps this node. To free a light in the first frame can hang Forward+ on a machine with two cores.
	if not Engine.is_editor_hint():
		return
	_scene = marker.resource_path.get_slice("::", 0)
	_modified = FileAccess.get_modified_time(_scene)
	var files: Object = Engine.get_singleton("EditorInterface").call("get_resource_filesystem")
	files.connect("filesystem_changed", _show_rebake, CONNECT_DEFERRED)


func _show_rebake() -> void:
	var modified := FileAccess.get_modified_time(_scene)
	if modified != _modified and is_inside_tree() and is_part_of_edited_scene():
		_modified = modified
		_visit(_scene, get_tree())


# The editor reloads light and meshes by itself, but nodes only when it comes back from another tab. That keeps what
# is not yet saved.
static func _visit(scene: String, tree: SceneTree) -> void:
	var editor := Engine.get_singleton("EditorInterface")
	var edited := tree.edited_scene_root.scene_file_path
	if edited.is_empty() or scene in editor.call("get_open_scenes") or not editor.has_method("close_scene"):
		return
	editor.call("open_scene_from_path", scene)
	for _frame: int in 3:
		await tree.process_frame
	if tree.edited_scene_root and tree.edited_scene_root.scene_file_path == scene:
		editor.call("close_scene")
		await tree.process_frame
		editor.call("open_scene_from_path", edited)
