extends SceneTree
## A test's script extends this one, and returns from run() what it has found.

const METRES := 0.0254

var level: Node3D
var camera: Camera3D


func _initialize() -> void:
	await process_frame
	print("RESULT ", JSON.stringify(await call("run")))
	quit()


func open(path: String) -> void:
	level = load(path).instantiate()
	level.set("time_scale", 0.0)
	root.add_child(level)
	await process_frame


func metres(x: float, y: float, z: float) -> Vector3:
	return Vector3(x, z, -y) * METRES


## From a pose as `q3kiln render --camera` takes it.
func look(x: float, y: float, z: float, yaw: float) -> void:
	if not camera:
		camera = Camera3D.new()
		camera.keep_aspect = Camera3D.KEEP_WIDTH
		camera.fov = 90
		root.add_child(camera)
	camera.position = metres(x, y, z)
	camera.rotation_degrees = Vector3(0, yaw - 90, 0)
	camera.make_current()


func picture() -> Image:
	for _frame: int in 3:
		await RenderingServer.frame_post_draw
	return root.get_texture().get_image()


func pixel(x: float = 0.5, y: float = 0.5) -> Array:
	var image := await picture()
	var colour := image.get_pixel(int(x * image.get_width()), int(y * image.get_height()))
	return [colour.r8, colour.g8, colour.b8]


## The mean difference from a PNG in levels of 255, for each of some columns of the picture.
func differences(png: String, columns: int = 1) -> Array:
	var drawn := await picture()
	var expected := Image.load_from_file(png)
	var sums := []
	sums.resize(columns)
	sums.fill(0.0)
	for y: int in drawn.get_height():
		for x: int in drawn.get_width():
			var change := drawn.get_pixel(x, y) - expected.get_pixel(x, y)
			sums[floori(float(x) * columns / drawn.get_width())] += absf(change.r) + absf(change.g) + absf(change.b)
	return sums.map(func(sum: float) -> float: return sum * 85 * columns / (drawn.get_width() * drawn.get_height()))


## White and matte, and otherwise as Godot makes a mesh.
func add_ball(place: Vector3) -> MeshInstance3D:
	var ball := MeshInstance3D.new()
	ball.mesh = SphereMesh.new()
	ball.scale = Vector3.ONE * 12 * METRES
	ball.material_override = StandardMaterial3D.new()
	ball.position = place
	root.add_child(ball)
	return ball
