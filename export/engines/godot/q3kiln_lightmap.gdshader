// A surface of a baked level. q3kiln_import.gd defines any of TWO_SIDED, CLAMP, MASK, BLEND, ADD and MULTIPLY.
shader_type spatial;
render_mode unshaded;
#ifdef TWO_SIDED
render_mode cull_disabled;
#endif
#ifdef ADD
render_mode blend_add;
#endif
#ifdef MULTIPLY
render_mode blend_mul;
#endif

// Nothing is marked source_color, since Quake multiplies encoded values.
#ifdef CLAMP
uniform sampler2D base_texture : hint_default_white, filter_linear_mipmap_anisotropic, repeat_disable;
#else
uniform sampler2D base_texture : hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable;
#endif
uniform sampler2D glow_texture : hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable;
// Repeating takes away the tile's offset.
uniform sampler2D lightmap : hint_default_white, filter_linear, repeat_enable;
uniform vec4 base_factor = vec4(1.0);
uniform vec3 glow_factor = vec3(0.0);
uniform vec2 uv_scale = vec2(1.0);
uniform float alpha_cutoff = 0.5;
// How much there is of an encoded lightmap, of a linear one, of vertex light and of full brightness.
uniform vec4 light_weights = vec4(1.0, 0.0, 0.0, 0.0);
uniform float display_gain = 1.0;

vec3 encode(vec3 x) {
	return mix(x * 12.92, 1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, step(vec3(0.0031308), x));
}

vec3 decode(vec3 x) {
	return mix(x / 12.92, pow((x + 0.055) / 1.055, vec3(2.4)), step(vec3(0.04045), x));
}

vec3 quake_pixel(vec3 base, vec3 baked, vec3 vertex_light, vec3 glow) {
	vec3 linear_light = baked * light_weights.y + vertex_light * light_weights.z + light_weights.w;
	vec3 all_light = baked * light_weights.x + encode(linear_light);
	return base * encode(base_factor.rgb) * all_light * display_gain + glow * encode(glow_factor);
}

void fragment() {
	vec4 base = texture(base_texture, UV * uv_scale);
	vec3 pixel = quake_pixel(base.rgb, texture(lightmap, UV2).rgb, COLOR.rgb, texture(glow_texture, UV * uv_scale).rgb);
	float alpha = base.a * base_factor.a;
#ifdef ADD
	pixel *= alpha;
#endif
#ifdef MULTIPLY
	pixel = mix(vec3(1.0), pixel, alpha);
#endif
#ifdef BLEND
	ALPHA = alpha;
#endif
#ifdef MASK
	ALPHA = alpha;
	ALPHA_SCISSOR_THRESHOLD = alpha_cutoff;
#endif
	ALBEDO = OUTPUT_IS_SRGB ? pixel : decode(pixel);
}
