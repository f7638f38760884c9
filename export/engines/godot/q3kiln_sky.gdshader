// q3kiln's panorama has +X in its middle, a quarter turn from where PanoramaSkyMaterial expects it.
shader_type sky;

uniform sampler2D panorama : source_color, filter_linear, repeat_disable;

void sky() {
	vec2 place = vec2(0.5 + atan(EYEDIR.z, EYEDIR.x) / TAU, 0.5 - asin(clamp(EYEDIR.y, -1.0, 1.0)) / PI);
	COLOR = textureLod(panorama, place, 0.0).rgb;
}
