@tool
extends EditorScenePostImport
## Gives a level from q3kiln its baked light. Name this file as the glTF's Import Script.

const CLAMP_TO_EDGE := 33071

var _gltf: Dictionary
var _info: Dictionary
var _shaders: Dictionary = {}
var _exact_textures: Dictionary = {}


func _post_import(scene: Node) -> Object:
	var parsed: Variant = JSON.parse_string(FileAccess.get_file_as_string(get_source_file()))
	_gltf = parsed if parsed is Dictionary else {}
	_info = _gltf.get("scenes", [{}])[0].get("extras", {}).get("q3kiln", {})
	if _info.get("version", 0) != 1 or _info.get("engine", "") != "godot":
		push_error("%s is not a .gltf that q3kiln exported with --engine godot" % get_source_file())
		return scene
	var materials := {}
	for source: Dictionary in _gltf.get("materials", []):
		if source["extras"]["lighting"] != "hidden":
			materials[source["name"]] = _material(source)
	for instance: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		_dress(instance.mesh, materials)
	if _info.has("lightgrid"):
		_adopt(scene, scene.get_child(0), _lightgrid(_info["lightgrid"]), "Lightgrid")
	if _info.get("sky", {}).has("panorama"):
		_adopt(scene, scene, _sky(_info["sky"]["panorama"]["file"]), "Sky")
	return scene


## By the names of materials, since Godot may rename nodes and merge surfaces.
func _dress(mesh: Mesh, materials: Dictionary) -> void:
	for surface: int in mesh.get_surface_count():
		var imported := mesh.surface_get_material(surface)
		if imported == null or not materials.has(imported.resource_name):
			continue
		# One with a file of its own is the user's, from Use External.
		if imported.resource_path.is_empty() or "::" in imported.resource_path:
			mesh.surface_set_material(surface, materials[imported.resource_name])


func _material(source: Dictionary) -> ShaderMaterial:
	var extras: Dictionary = source["extras"]
	var pbr: Dictionary = source.get("pbrMetallicRoughness", {})
	var factor: Array = pbr.get("baseColorFactor", [1, 1, 1, 1])
	var uniforms := _light_uniforms(extras)
	uniforms["base_factor"] = Vector4(factor[0], factor[1], factor[2], factor[3])
	uniforms["glow_factor"] = _vector(source.get("emissiveFactor", [0, 0, 0]))
	uniforms["alpha_cutoff"] = source.get("alphaCutoff", 0.5)
	var defines := PackedStringArray()
	var mode: String = extras.get("blend", source.get("alphaMode", "OPAQUE"))
	if mode in ["add", "multiply", "MASK", "BLEND"]:
		defines.append(mode.to_upper())
	if source.get("doubleSided", false):
		defines.append("TWO_SIDED")
	if source.has("emissiveTexture"):
		uniforms["glow_texture"] = _texture(source["emissiveTexture"])
	if pbr.has("baseColorTexture"):
		var reference: Dictionary = pbr["baseColorTexture"]
		var extensions: Dictionary = reference.get("extensions", {})
		var scale: Array = extensions.get("KHR_texture_transform", {}).get("scale", [1, 1])
		uniforms["base_texture"] = _texture(reference)
		uniforms["uv_scale"] = Vector2(scale[0], scale[1])
		var sampler := int(_gltf["textures"][int(reference["index"])].get("sampler", -1))
		if sampler >= 0 and _gltf["samplers"][sampler].get("wrapS", 0) == CLAMP_TO_EDGE:
			defines.append("CLAMP")

	var material := ShaderMaterial.new()
	material.resource_name = source["name"]
	material.shader = _shader(defines)
	for uniform: String in uniforms:
		material.set_shader_parameter(uniform, uniforms[uniform])
	return material


func _light_uniforms(extras: Dictionary) -> Dictionary:
	var hdr: bool = _info["range"] == "hdr"
	var gain: float = extras.get("lightGain", 1.0) if hdr else 1.0
	var uniforms := {"light_weights": Vector4(0, 0, 0, 1)}
	uniforms["display_gain"] = 1.0 if hdr else float(extras.get("displayGain", 1.0))
	if extras["lighting"] == "vertex":
		uniforms["light_weights"] = Vector4(0, 0, gain, 0)
	elif extras["lighting"] == "lightmap":
		uniforms["light_weights"] = Vector4(0, gain, 0, 0) if hdr else Vector4(1, 0, 0, 0)
		for tile: Dictionary in _info["lightmaps"]["light"]["tiles"]:
			if tile["tile"] == extras["tile"]:
				uniforms["lightmap"] = _exact_texture(tile["file"])
	return uniforms


func _shader(defines: PackedStringArray) -> Shader:
	var header := ""
	for define: String in defines:
		header += "#define %s\n" % define
	if not _shaders.has(header):
		var shader := Shader.new()
		shader.code = header + FileAccess.get_file_as_string(_beside_script("q3kiln_lightmap.gdshader"))
		_shaders[header] = shader
	return _shaders[header]


func _texture(reference: Dictionary) -> Texture2D:
	var image := int(_gltf["textures"][int(reference["index"])]["source"])
	var uri: String = _gltf["images"][image]["uri"]
	return load(_beside_level(uri.replace("+", "%2B").uri_decode())) as Texture2D


## Read past Godot's importer, which would compress the image once a 3D scene used it.
func _exact_texture(file: String) -> Texture2D:
	if not _exact_textures.has(file):
		var image := Image.load_from_file(ProjectSettings.globalize_path(_beside_level(file)))
		_exact_textures[file] = ImageTexture.create_from_image(image)
	return _exact_textures[file]


func _lightgrid(grid: Dictionary) -> Node:
	var first: Dictionary = grid["firstSlice"]
	var uniforms := {
		"slices": _exact_texture(grid["png"]["file"]),
		"origin": _vector(grid["origin"]),
		"spacing": _vector(grid["spacing"]),
		"counts": _vector(grid["counts"]),
		"columns_and_rows": Vector2(grid["columns"], grid["rows"]),
		"first_slices": Vector3(first["ambient"], first["directed"], first["direction"]),
		"ambient_scale": grid["ambientScale"],
		"display_gain": grid["displayGain"],
	}
	var node := Node3D.new()
	node.set_script(load(_beside_script("q3kiln_lightgrid.gd")))
	node.set("uniforms", uniforms)
	return node


func _sky(file: String) -> Node:
	var material := ShaderMaterial.new()
	material.shader = load(_beside_script("q3kiln_sky.gdshader")) as Shader
	material.set_shader_parameter("panorama", load(_beside_level(file)))
	var node := WorldEnvironment.new()
	node.environment = Environment.new()
	node.environment.background_mode = Environment.BG_SKY
	node.environment.sky = Sky.new()
	node.environment.sky.sky_material = material
	return node


func _adopt(scene: Node, parent: Node, child: Node, child_name: String) -> void:
	child.name = child_name
	parent.add_child(child, true)
	child.owner = scene


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func _beside_level(file: String) -> String:
	return get_source_file().get_base_dir().path_join(file)


func _beside_script(file: String) -> String:
	return (get_script() as Script).resource_path.get_base_dir().path_join(file)
