textures/fuzz/a
{
q3map_surfacelight 1,5
}
