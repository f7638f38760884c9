"""The graphs of the master material and of the lightgrid's function."""

from typing import Any

import unreal

from q3kiln_assets import configure

Pin = tuple[Any, str]  # an expression, and the name of one of its outputs
Editing = unreal.MaterialEditingLibrary

ENCODE = "return lerp(x * 12.92, 1.055 * pow(max(x, 0.0001), 1 / 2.4) - 0.055, step(0.0031308, x));"
DECODE = "return lerp(x / 12.92, pow((max(x, 0.0) + 0.055) / 1.055, 2.4), step(0.04045, x));"
# `blending` is 1 in x to add, and in y to multiply. The exporter moved part of such an image into its alpha.
ORIGINAL = "return (x * lerp(1.0, alpha, blending.x + blending.y) + blending.y * (1.0 - alpha)) * tint;"
USUAL_BACKGROUND = 0.2  # encoded
# Unreal's axes are glTF's x, z and y: the order of the volume's own axes.
GRID_FIELD = """float3 offset = position - location.xyz;
float3 inside = float3(dot(offset, x.xyz) / dot(x.xyz, x.xyz), dot(offset, y.xyz) / dot(y.xyz, y.xyz), \
dot(offset, z.xyz) / dot(z.xyz, z.xyz));
float3 cell = clamp((inside - origin.xyz) / spacing.xyz, 0.0, counts.xyz - 1.0);
return (cell + float3(0.5, 0.5, 0.5 + slices.{field})) / size.xyz;"""
GRID_LIGHT = """float3 d = direction * 2.0 - 1.0;
float3 towards = normalize(d.x * x.xyz + d.z * y.xyz + d.y * z.xyz);
return min(gains.x * ambient + max(dot(normal, towards), 0.0) * directed, 1.0);"""


class Graph:
    """Adds expressions to a material or a material function."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def add(self, kind: Any, **properties: Any) -> Pin:
        create = (Editing.create_material_expression if isinstance(self.owner, unreal.Material)
                  else Editing.create_material_expression_in_function)
        return configure(create(self.owner, kind), **properties), ""

    def connect(self, source: Pin, target: Pin, name: str) -> Pin:
        if not Editing.connect_material_expressions(*source, target[0], name):
            raise RuntimeError(f"Unreal would not connect the input '{name}' in {self.owner.get_name()}")
        return target

    def code(self, title: str, hlsl: str, width: int = 3, **inputs: Pin) -> Pin:
        node = self.add(unreal.MaterialExpressionCustom, description=title, code=hlsl,
                        output_type=getattr(unreal.CustomMaterialOutputType, f"CMOT_FLOAT{width}"),
                        inputs=[configure(unreal.CustomInput(), input_name=name) for name in inputs])
        for name, source in inputs.items():
            self.connect(source, node, name)
        return node

    def encode(self, colour: Pin) -> Pin:
        return self.code("Linear to sRGB", ENCODE, x=colour)

    def decode(self, colour: Pin) -> Pin:
        return self.code("sRGB to linear", DECODE, x=colour)

    def vector(self, name: str, *default: float) -> Pin:
        return self.add(unreal.MaterialExpressionVectorParameter, parameter_name=name,
                        default_value=unreal.LinearColor(*default, 1))

    def scalar(self, name: str, default: float) -> Pin:
        return self.add(unreal.MaterialExpressionScalarParameter, parameter_name=name, default_value=default)

    def texture(self, name: str, uvs: Pin, texture: Any, sampler_type: Any, **properties: Any) -> Pin:
        node = self.add(unreal.MaterialExpressionTextureSampleParameter2D, parameter_name=name, texture=texture,
                        sampler_type=sampler_type, **properties)
        return self.connect(uvs, node, "UVs")


def add_light(graph: Graph, lightmap: Any, linear_lightmap: bool) -> Pin:
    """Encoded. Weights choose the lightmap, vertex light or neither."""
    if lightmap:
        samplers = unreal.MaterialSamplerType
        sampler = samplers.SAMPLERTYPE_VIRTUAL_LINEAR_COLOR if linear_lightmap else samplers.SAMPLERTYPE_VIRTUAL_COLOR
        second_uvs = graph.add(unreal.MaterialExpressionTextureCoordinate, coordinate_index=1)
        # Mipmaps mix the light of surfaces that are neighbours only in the atlas. A virtual texture has them whatever
        # its settings say, so the sample names its level.
        baked = graph.texture("Lightmap", second_uvs, lightmap, sampler, const_mip_value=0,
                              mip_value_mode=unreal.TextureMipValueMode.TMVM_MIP_LEVEL, automatic_view_mip_bias=False)
    else:
        baked = graph.vector("NoLightmap", 1, 1, 1)
    # Building a static mesh encodes its colours as sRGB, and nothing decodes them.
    vertex = graph.decode(graph.add(unreal.MaterialExpressionVertexColor))
    return graph.encode(graph.code("Light", "return baked * weights.x + vertex * weights.y + weights.z;",
                                   baked=baked, vertex=vertex, weights=graph.vector("LightWeights", 1, 0, 0)))


def build_master(material: Any, lightmap: Any, linear_lightmap: bool) -> None:
    """Unlit and opaque, with the outputs for each blend mode and for the lit model that an instance may choose."""
    # After depth of field, Modulate compiles only where there is dual-source blending.
    graph = Graph(configure(material, shading_model=unreal.MaterialShadingModel.MSM_UNLIT,
                            translucency_pass=unreal.MaterialTranslucencyPass.MTP_BEFORE_DOF))
    white = unreal.load_asset("/Engine/EngineResources/WhiteSquareTexture")
    uvs = graph.code("Scale and scroll", "return uv * scale.xy + frac(scroll.xy * seconds);", 2,
                     uv=graph.add(unreal.MaterialExpressionTextureCoordinate), scale=graph.vector("UVScale", 1, 1, 0),
                     scroll=graph.vector("Scroll", 0, 0, 0), seconds=graph.add(unreal.MaterialExpressionTime))
    base_texels, glow_texels = (graph.texture(name, uvs, white, unreal.MaterialSamplerType.SAMPLERTYPE_COLOR)
                                for name in ("BaseTexture", "GlowTexture"))
    alpha = graph.code("Alpha", "return a * b;", 1, a=(base_texels[0], "A"), b=graph.scalar("Opacity", 1))
    blending = graph.vector("Blending", 0, 0, 0)

    def original(texels: Pin, blending: Pin, tint: Pin) -> Pin:
        return graph.code("The game's image", ORIGINAL, x=graph.encode(texels), alpha=alpha, blending=blending,
                          tint=graph.encode(tint))

    base = original(base_texels, blending, graph.vector("BaseColour", 1, 1, 1))
    glow = original(glow_texels, graph.vector("GlowBlending", 0, 0, 0), graph.vector("GlowColour", 0, 0, 0))
    pixel = graph.code("As Quake shows it", "return base * light * gain + glow;", base=base, glow=glow,
                       light=add_light(graph, lightmap, linear_lightmap), gain=graph.scalar("DisplayGain", 1))
    # Quake adds encoded values, which gives more than adding light: over b, it adds decode(b + pixel) - decode(b).
    behind = graph.code("Behind", "return background * blending.x;", blending=blending,
                        background=graph.vector("Background", *(USUAL_BACKGROUND,) * 3))
    total = graph.code("Sum", "return a + b;", a=pixel, b=behind)
    light = graph.code("Rise", "return a - b;", a=graph.decode(total), b=graph.decode(behind))
    # Additive multiplies by the opacity, which the colour holds already.
    opacity = graph.code("Opacity", "return max(alpha, blending.x);", 1, alpha=alpha, blending=blending)
    outputs = unreal.MaterialProperty
    for output, pin in ((outputs.MP_EMISSIVE_COLOR, light), (outputs.MP_BASE_COLOR, graph.decode(base)),
                        (outputs.MP_OPACITY, opacity), (outputs.MP_OPACITY_MASK, alpha),
                        (outputs.MP_SPECULAR, graph.scalar("Specular", 0)),
                        (outputs.MP_ROUGHNESS, graph.scalar("Roughness", 1))):
        Editing.connect_material_property(*pin, output)
    Editing.layout_material_expressions(material)
    Editing.recompile_material(material)


def build_grid_function(function: Any, volume: Any, collection: Any) -> None:
    """Gives linear light to multiply a base colour by. Its numbers are in `collection`, so it outlives a new bake."""
    graph = Graph(configure(function, expose_to_library=True))

    def numbers(**names: str) -> dict[str, Pin]:
        return {pin: graph.add(unreal.MaterialExpressionCollectionParameter, collection=collection, parameter_name=name)
                for pin, name in names.items()}

    axes = numbers(x="LevelX", y="LevelY", z="LevelZ")
    gains = numbers(gains="Gains")
    layout = numbers(location="LevelLocation", origin="Origin", spacing="Spacing", counts="Counts", size="Size",
                     slices="FirstSlices")
    position = graph.add(unreal.MaterialExpressionWorldPosition)
    fields = {}
    for name, field in (("ambient", "x"), ("directed", "y"), ("direction", "z")):
        place = graph.code(f"Place of {name}", GRID_FIELD.format(field=field), 3, position=position, **axes, **layout)
        sample = graph.add(unreal.MaterialExpressionTextureSample, texture=volume,
                           sampler_type=unreal.MaterialSamplerType.SAMPLERTYPE_LINEAR_COLOR)
        fields[name] = graph.connect(place, sample, "UVs")
    normal = graph.add(unreal.MaterialExpressionVertexNormalWS)
    light = graph.decode(graph.code("Light", GRID_LIGHT, 3, normal=normal, **fields, **axes, **gains))
    graph.connect(graph.code("Gain", "return light * gains.y;", 3, light=light, **gains),
                  graph.add(unreal.MaterialExpressionFunctionOutput, output_name="Light"), "")
    Editing.layout_material_function_expressions(function)
    Editing.update_material_function(function)
