{
lava2 0x1000
}
{
wood 16
}
textures/fuzz/a
{
	surfaceparm wood
	q3map_deprecateShader textures/fuzz/b
}
textures/fuzz/b:q3map
{
	surfaceparm lava2
}
