textures/fuzz/a
{
	qer_editorImage textures/fuzz/plain.tga
	q3map_surfaceLight 300
	q3map_tcGen ivector ( 64 0 0 ) ( 0 64 0 )
	q3map_tcMod scale 2 2
	q3map_tcMod rotate 30
	q3map_offset 1
	tessSize 64
	q3map_flare textures/fuzz/plain
	q3map_alphaMod dotProductScale ( 0 0 1 0 1 )
	{
		map $lightmap
		rgbGen identity
	}
	{
		map textures/fuzz/plain.tga
		blendFunc filter
		tcMod scale 2 2
	}
}

textures/fuzz/b
{
	surfaceparm sky
	skyParms env/sky 512 -
	q3map_sunExt 1 1 1 100 45 45 2 4
	q3map_skyLight 50 3 0 90 1
}

textures/fuzz/c
{
	surfaceparm fog
	surfaceparm nonsolid
	surfaceparm trans
	fogParms ( 1 0 0 ) 256
	q3map_fogDir ( 0 0 -1 )
}

textures/fuzz/d
{
	cull none
	q3map_backShader textures/fuzz/a
	q3map_colorMod scale ( 1 0.5 1 )
	{
		animMap 2 textures/fuzz/plain b
		alphaFunc GE128
		rgbGen wave sin 0.5 0.5 0 1
	}
	{
		map $lightmap
		blendFunc GL_DST_COLOR GL_ZERO
	}
	q3map_styleMarker
}

textures/fuzz/e
{
	q3map_baseShader textures/fuzz/a
	q3map_invert // inside out
	q3map_shadeAngle 90
	q3map_textureSize 8 8
}

textures/fuzz/f
{
	deformVertexes move 0 0 4 sin 0 1 0 1
	q3map_cloneShader "textures/fuzz/d"
	implicitMask -
}

textures/fuzz/g
{
	/* a sprite */ deformVertexes autosprite
	q3map_alphaMod volume
	q3map_alphaMod set 0.5
	q3map_remapShader textures/fuzz/plain
}

textures/fuzz/h
{
	q3map_terrain
	q3map_clipModel
	q3map_lightmapSampleSize 8
}
