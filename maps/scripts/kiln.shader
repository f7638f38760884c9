// Materials of the demo level. The other images in textures/kiln need no script.

// A warm sun in the south-west and blue light from the whole dome.
textures/kiln/sky
{
	qer_editorimage env/kiln_up.jpg
	surfaceparm sky
	surfaceparm noimpact
	surfaceparm nolightmap
	q3map_sunExt 1 0.87 0.66 92 235 48 0.5 4
	q3map_lightRGB 0.6 0.76 1
	// The last 0 takes the colour from q3map_lightRGB instead of from the sky box.
	q3map_skylight 62 4 0 90 0
	skyparms env/kiln - -
}

// The image's alpha cuts the holes, in the picture and in the shadow.
textures/kiln/grate
{
	qer_editorimage textures/kiln/grate.tga
	surfaceparm alphashadow
	surfaceparm trans
	surfaceparm nomarks
	cull none
	{
		map textures/kiln/grate.tga
		alphaFunc GE128
		depthWrite
		rgbGen identity
	}
	{
		map $lightmap
		blendFunc filter
		depthFunc equal
		rgbGen identity
	}
}

// Light that passes through takes the image's colour.
textures/kiln/glass
{
	qer_editorimage textures/kiln/glass.png
	surfaceparm lightfilter
	surfaceparm trans
	surfaceparm nolightmap
	surfaceparm nomarks
	cull none
	{
		map textures/kiln/glass.png
		rgbGen identity
	}
}

textures/kiln/lamp
{
	qer_editorimage textures/kiln/lamp.png
	surfaceparm nomarks
	surfaceparm nolightmap
	q3map_surfacelight 2200
	q3map_lightRGB 1 0.72 0.38
	{
		map textures/kiln/lamp.png
		rgbGen identity
	}
}

textures/kiln/embers
{
	qer_editorimage textures/kiln/embers.jpg
	surfaceparm nomarks
	surfaceparm nolightmap
	q3map_surfacelight 900
	q3map_lightRGB 1 0.42 0.1
	q3map_lightSubdivide 32
	{
		map textures/kiln/embers.jpg
		rgbGen identity
	}
	{
		map textures/kiln/embers.jpg
		blendFunc add
		rgbGen wave sin 0.2 0.15 0 0.4
	}
}
