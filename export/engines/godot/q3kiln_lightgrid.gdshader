// Lights a thing that moves. The level's Lightgrid node sets every uniform but the first two.
shader_type spatial;
render_mode unshaded;

uniform sampler2D base_texture : hint_default_white, filter_linear_mipmap;
uniform vec3 base_colour : source_color = vec3(1.0);

group_uniforms lightgrid;
uniform sampler2D slices : hint_default_white, filter_linear, repeat_disable;
uniform mat4 world_to_level;
uniform vec3 origin;
uniform vec3 spacing = vec3(1.0);
uniform vec3 counts = vec3(1.0);
uniform vec2 columns_and_rows = vec2(1.0);
uniform vec3 first_slices;
uniform float ambient_scale = 0.6;
uniform float display_gain = 1.0;

varying vec3 level_position;
varying vec3 level_normal;

vec3 slice(vec3 cell, float number) {
	float row = floor((number + 0.5) / columns_and_rows.x);
	vec2 corner = vec2(number - row * columns_and_rows.x, row);
	return textureLod(slices, (corner + (cell.xz + 0.5) / counts.xz) / columns_and_rows, 0.0).rgb;
}

vec3 field(vec3 cell, float first) {
	float below = floor(cell.y);
	return mix(slice(cell, first + below), slice(cell, first + ceil(cell.y)), cell.y - below);
}

// Encoded, like a lightmap's texel.
vec3 grid_light(vec3 place, vec3 facing) {
	vec3 cell = clamp((place - origin) / spacing, vec3(0.0), counts - 1.0);
	vec3 towards = normalize(field(cell, first_slices.z) * 2.0 - 1.0);
	vec3 directed = max(dot(normalize(facing), towards), 0.0) * field(cell, first_slices.y);
	return min(ambient_scale * field(cell, first_slices.x) + directed, vec3(1.0)) * display_gain;
}

void vertex() {
	level_position = (world_to_level * MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	level_normal = (world_to_level * vec4(MODEL_NORMAL_MATRIX * NORMAL, 0.0)).xyz;
}

void fragment() {
	vec3 pixel = texture(base_texture, UV).rgb * grid_light(level_position, level_normal);
	vec3 decoded = mix(pixel / 12.92, pow((pixel + 0.055) / 1.055, vec3(2.4)), step(vec3(0.04045), pixel));
	ALBEDO = (OUTPUT_IS_SRGB ? pixel : decoded) * base_colour;
}
