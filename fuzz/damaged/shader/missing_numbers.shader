textures/fuzz/a
{
q3map_sun 1 1
}
