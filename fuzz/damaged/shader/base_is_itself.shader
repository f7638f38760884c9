textures/fuzz/a
{
q3map_baseShader textures/fuzz/a
}
