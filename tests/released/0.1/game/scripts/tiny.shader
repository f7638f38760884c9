textures/tiny/sky
{
	surfaceparm sky
	surfaceparm nolightmap
	q3map_sun 1 1 0.9 40 30 60
	skyparms - 512 -
	{
		map textures/tiny/plain
	}
}
textures/tiny/glow
{
	q3map_surfacelight 200
	{
		map $lightmap
	}
	{
		map textures/tiny/plain
		blendFunc filter
	}
}
textures/tiny/haze
{
	surfaceparm trans
	surfaceparm nolightmap
	{
		map textures/tiny/plain
		blendFunc add
		tcMod scroll 1 0
	}
}
