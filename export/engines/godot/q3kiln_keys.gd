extends RefCounted
## Gives an entity's node its keys from the map, each as the type of the variable that has its name.


## func_godot's callbacks count on being in the tree, so they wait for `all_in_tree`.
static func give(node: Node, all_in_tree: Signal) -> void:
	var keys: Dictionary = node.get_meta("keys")
	for property: Dictionary in node.get_property_list():
		var key: String = property["name"]
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE and keys.has(key):
			_set_variable(node, property, str(keys[key]))
	var properties := _give_as_func_godot(node, keys)
	_make_baked_lights_static(node)
	if node.has_method("_func_godot_apply_properties") or node.has_method("_func_godot_build_complete"):
		var given := _stored_values(node)
		all_in_tree.connect(func() -> void: _call_as_func_godot(node, properties, given), CONNECT_ONE_SHOT)


static func targets_of(entity: Node, key: String) -> Array[Node]:
	var links: Dictionary = entity.get_meta("links", {})
	var targets: Array[Node] = []
	for path: NodePath in links.get(key, []):
		if entity.has_node(path):
			targets.append(entity.get_node(path))
	return targets


static func _set_variable(node: Node, property: Dictionary, text: String) -> void:
	var key: String = property["name"]
	var type: int = property["type"]
	var targets := targets_of(node, key)
	if type == TYPE_ARRAY:
		var list: Array = node.get(key)
		if targets and list.get_typed_builtin() in [TYPE_NIL, TYPE_OBJECT]:
			list = list.duplicate()
			list.assign(targets)
			node.set(key, list)
	elif targets.is_empty():
		var value: Variant = _typed(text, type if type != TYPE_NIL else typeof(node.get(key)))
		if value != null:
			node.set(key, value)
	elif type == TYPE_OBJECT:
		node.set(key, targets[0])
	else:
		node.set(key, node.get_path_to(targets[0]) if type == TYPE_NODE_PATH else _typed(text, type))


static func _give_as_func_godot(node: Node, keys: Dictionary) -> Dictionary:
	var definition: Resource = node.get_meta("definition", Resource.new())
	var properties := _merged(definition, "defaults")
	var descriptions := _merged(definition, "descriptions")
	for key: String in properties:
		properties[key] = _default_of(properties[key], descriptions.get(key))
	for key: String in keys:
		var value: Variant = _typed(str(keys[key]), typeof(properties.get(key)))
		properties[key] = value if value != null else properties[key]
	for key: String in properties if definition.get_meta("auto_apply", false) else {}:
		if key != "scale" and key in node and typeof(node.get(key)) == typeof(properties[key]):
			node.set(key, properties[key])
	if "func_godot_properties" in node:
		var table: Variant = node.get("func_godot_properties")
		if table is Dictionary:
			var typed_table: Dictionary = table
			typed_table = typed_table.duplicate()
			typed_table.assign(properties)
			table = typed_table
		node.set("func_godot_properties", table if table is Dictionary else properties)
	return properties


## What the user's scene has changed since the values were `given` wins.
static func _call_as_func_godot(node: Node, properties: Dictionary, given: Dictionary) -> void:
	var own := _stored_values(node)
	if node.has_method("_func_godot_apply_properties"):
		node.call("_func_godot_apply_properties", properties)
	_make_baked_lights_static(node)
	for property: String in own:
		if not is_same(own[property], given.get(property)):
			node.set(property, own[property])
	if node.has_method("_func_godot_build_complete"):
		node.call_deferred("_func_godot_build_complete")


static func _stored_values(node: Node) -> Dictionary:
	var values := {}
	for property: Dictionary in node.get_property_list():
		if property["usage"] & PROPERTY_USAGE_STORAGE:
			values[property["name"]] = node.get(str(property["name"]))
	return values


## Otherwise they would light the walls a second time.
static func _make_baked_lights_static(entity: Node) -> void:
	for node: Node in ([entity] + entity.find_children("*", "Light3D", true, false)) if entity.has_meta("baked") else []:
		if node is Light3D:
			(node as Light3D).light_bake_mode = Light3D.BAKE_STATIC


## A definition has a table for each of its bases, and last its own.
static func _merged(definition: Resource, tables: String) -> Dictionary:
	var merged := {}
	for table: Dictionary in definition.get_meta(tables, []):
		merged.merge(table, true)
	return merged


## func_godot writes flags as a list of [name, bit, on]. Choices are a table, whose description may be [text, default].
static func _default_of(written: Variant, description: Variant) -> Variant:
	if written is Array:
		var flags := 0
		for flag: Variant in written:
			if flag is Array and len(flag) > 2 and flag[2]:
				flags |= type_convert(flag[1], TYPE_INT)
		return flags
	if written is Dictionary:
		if description is Array and len(description) > 1:
			return description[1]
		var choices: Dictionary = written
		return choices.values()[0] if not choices.is_empty() else 0
	return "" if written == null or written is NodePath else written


## Null if the text is nothing of that type.
static func _typed(text: String, type: int) -> Variant:
	var numbers := text.split_floats(" ", false)
	match type:
		TYPE_NIL, TYPE_STRING:
			return text
		TYPE_STRING_NAME, TYPE_NODE_PATH:
			return type_convert(text, type)
		TYPE_BOOL:
			return text.to_lower() in ["true", "yes"] or text.to_float() != 0.0
		TYPE_INT, TYPE_FLOAT:
			return type_convert(text.to_float(), type)
		TYPE_VECTOR2, TYPE_VECTOR2I when numbers.size() >= 2:
			return type_convert(Vector2(numbers[0], numbers[1]), type)
		TYPE_VECTOR3, TYPE_VECTOR3I when numbers.size() >= 3:
			return type_convert(Vector3(numbers[0], numbers[1], numbers[2]), type)
		TYPE_VECTOR4, TYPE_VECTOR4I when numbers.size() >= 4:
			return type_convert(Vector4(numbers[0], numbers[1], numbers[2], numbers[3]), type)
		TYPE_COLOR when numbers.size() >= 3:
			var white := 255.0 if maxf(numbers[0], maxf(numbers[1], numbers[2])) > 1.0 else 1.0
			return Color(numbers[0] / white, numbers[1] / white, numbers[2] / white)
	return null
