"""As much of Unreal's `unreal` module as the import script uses. Names are those of Unreal's Python reference.

Setting a property that is not listed fails, as it does in the editor.
"""

import copy
import json
from pathlib import Path
from types import SimpleNamespace

from shading import Vec

assets = {}
actors = []
warnings = []
console = {"r.VirtualTextures": 1}
transient = {}


class Object:
    properties = ""
    path = ""

    def set_editor_property(self, name, value):
        assert name in self.properties.split(), f"{type(self).__name__} has no property {name}"
        setattr(self, name, value)

    def get_editor_property(self, name):
        return getattr(self, name)

    def get_name(self):
        return self.path.rsplit("/")[-1]

    def get_path_name(self):
        transient[str(id(self))] = self
        return str(id(self))

    def copy(self):
        return copy.copy(self)


def define(name, properties="", base=Object, **members):
    globals()[name] = type(name, (base,), {"properties": f"{base.properties} {properties}", **members})
    return globals()[name]


for _name, _values in {
    "AttachmentRule": "KEEP_RELATIVE",
    "BlendMode": "BLEND_OPAQUE BLEND_MASKED BLEND_TRANSLUCENT BLEND_ADDITIVE BLEND_MODULATE",
    "CollisionTraceFlag": "CTF_USE_DEFAULT CTF_USE_COMPLEX_AS_SIMPLE",
    "ComponentMobility": "MOVABLE",
    "CustomMaterialOutputType": "CMOT_FLOAT1 CMOT_FLOAT2 CMOT_FLOAT3",
    "InterchangeMeshCollision": "NONE",
    "InterchangeVertexColorImportOption": "IVCIO_REPLACE",
    "LightUnits": "CANDELAS",
    "MaterialProperty": "MP_EMISSIVE_COLOR MP_OPACITY MP_OPACITY_MASK MP_BASE_COLOR MP_SPECULAR MP_ROUGHNESS",
    "MaterialSamplerType": "SAMPLERTYPE_COLOR SAMPLERTYPE_LINEAR_COLOR SAMPLERTYPE_VIRTUAL_COLOR "
                           "SAMPLERTYPE_VIRTUAL_LINEAR_COLOR",
    "MaterialShadingModel": "MSM_UNLIT MSM_DEFAULT_LIT",
    "MaterialTranslucencyPass": "MTP_BEFORE_DOF",
    "TextureAddress": "TA_WRAP TA_CLAMP",
    "TextureCompressionSettings": "TC_HDR TC_BC7 TC_VECTOR_DISPLACEMENTMAP TC_EDITOR_ICON",
    "TextureFilter": "TF_NEAREST",
    "TextureMipGenSettings": "TMGS_NO_MIPMAPS",
    "TextureMipValueMode": "TMVM_MIP_LEVEL",
    "TexturePowerOfTwoSetting": "STRETCH_TO_SQUARE_POWER_OF_TWO",
}.items():
    globals()[_name] = SimpleNamespace(**{value: value for value in _values.split()})

TEXTURE = "srgb compression_settings mip_gen_settings virtual_texture_streaming"
Texture2D = define("Texture2D", f"{TEXTURE} address_x address_y filter power_of_two_mode", filter="TF_DEFAULT")
BodySetup = define("BodySetup", "collision_trace_flag")
define("VolumeTexture", f"{TEXTURE} source2d_texture source2d_tile_size_x source2d_tile_size_y address_mode")
define("Material", "shading_model translucency_pass")
define("MaterialFunction", "expose_to_library")
define("MaterialInstanceConstant", "base_property_overrides parent")
define("MaterialInstanceBasePropertyOverrides", "override_blend_mode blend_mode override_two_sided two_sided "
       "override_opacity_mask_clip_value opacity_mask_clip_value override_shading_model shading_model",
       override_shading_model=False)
define("MaterialParameterCollection", "vector_parameters", vector_parameters=[])
define("CollectionVectorParameter", "parameter_name default_value")
define("CustomInput", "input_name")
define("ImportAssetParameters", "is_automated replace_existing override_pipelines")
for _name in ("Material", "MaterialFunction", "MaterialInstanceConstant", "MaterialParameterCollection"):
    define(f"{_name}FactoryNew")
define("VolumeTextureFactory")
for _name, _properties in {
    "Custom": "description code output_type inputs", "VectorParameter": "parameter_name default_value",
    "ScalarParameter": "parameter_name default_value", "CollectionParameter": "collection parameter_name",
    "TextureSample": "texture sampler_type",
    "TextureSampleParameter2D": "parameter_name texture sampler_type mip_value_mode const_mip_value "
                                "automatic_view_mip_bias",
    "TextureCoordinate": "coordinate_index", "FunctionOutput": "output_name",
    "VertexColor": "", "WorldPosition": "", "VertexNormalWS": "", "Time": "",
}.items():
    define(f"MaterialExpression{_name}", _properties)

CommonMeshes = define("InterchangeGenericCommonMeshesProperties",
                      "bake_meshes use_full_precision_u_vs recompute_normals vertex_color_import_option")
Meshes = define("InterchangeGenericMeshPipeline", "generate_lightmap_u_vs build_nanite collision "
                "import_collision_according_to_mesh_name one_convex_hull_per_ucx fallback_collision_type")
Materials = define("InterchangeGenericMaterialPipeline", "import_materials")
Textures = define("InterchangeGenericTexturePipeline",
                  "import_textures import_udi_ms detect_normal_map_texture allow_non_power_of_two")
SceneComponent = define("SceneComponent", "relative_location relative_rotation")
BoxComponent = define("BoxComponent", "box_extent", SceneComponent)
LightComponent = define("LightComponent", "intensity", SceneComponent,
                        set_mobility=lambda self, mobility: setattr(self, "mobility", mobility),
                        set_light_color=lambda self, colour: setattr(self, "colour", colour))
PointLightComponent = define("PointLightComponent", "intensity_units attenuation_radius", LightComponent)
SpotLightComponent = define("SpotLightComponent", "inner_cone_angle outer_cone_angle", PointLightComponent)


class InterchangeGenericAssetsPipeline(Object):
    properties = "asset_name use_source_name_for_asset"

    def __init__(self):
        self.common_meshes_properties = CommonMeshes()
        self.mesh_pipeline = Meshes()
        self.material_pipeline = Materials()
        self.material_pipeline.texture_pipeline = Textures()


class StaticMesh(Object):
    def get_material_index(self, name):
        return self.slots.index(name) if name in self.slots else -1

    def set_material(self, index, material):
        self.materials[self.slots[index]] = material


class Vector(Vec):
    def __new__(cls, *parts):
        return super().__new__(cls, parts)

    def __mul__(self, factor):
        return Vector(*Vec(self) * factor)

    def to_tuple(self):
        return tuple(self)


class Quat(Vector):
    def rotator(self):
        return self

    def multiply(self, other):
        """`other` turns first."""
        (x, y, z, w), (a, b, c, d) = self, other
        return Quat(w * a + x * d + y * c - z * b, w * b - x * c + y * d + z * a, w * c + x * b - y * a + z * d,
                    w * d - x * a - y * b - z * c)


LinearColor = IntPoint = Vector
SoftObjectPath = str


class Actor(Object):
    properties = "tags"
    root_name, root_kind = "root_component", SceneComponent

    def __init__(self):
        self.tags, self.parent, self.root_component = [], None, self.root_kind()
        setattr(self, self.root_name, self.root_component)
        self.static_mesh_component = SimpleNamespace(set_static_mesh=lambda mesh: setattr(self, "mesh", mesh))
        self.location, self.scale = Vector(0, 0, 0), Vector(1, 1, 1)
        self.axes = [Vector(1, 0, 0), Vector(0, 1, 0), Vector(0, 0, 1)]
        actors.append(self)

    def __getattr__(self, name):
        return {"set_actor_label": lambda label: setattr(self, "label", label),
                "get_actor_label": lambda: self.label,
                "actor_has_tag": lambda tag: tag in self.tags,
                "attach_to_actor": lambda parent, *rules: setattr(self, "parent", parent),
                "get_attached_actors": lambda: [actor for actor in actors if actor.parent is self],
                "get_actor_location": lambda: self.location,
                "get_actor_scale3d": lambda: self.scale,
                "get_actor_forward_vector": lambda: self.axes[0],
                "get_actor_right_vector": lambda: self.axes[1],
                "get_actor_up_vector": lambda: self.axes[2]}[name]


define("StaticMeshActor", base=Actor)
define("TargetPoint", base=Actor)
define("TriggerBox", base=Actor, root_name="collision_component", root_kind=BoxComponent)
for _name, _kind in (("Directional", LightComponent), ("Point", PointLightComponent), ("Spot", SpotLightComponent)):
    define(f"{_name}Light", base=Actor, root_name="light_component", root_kind=_kind)


def store(path, kind, **attributes):
    """Like an import, it keeps the object that has that path."""
    asset = assets.setdefault(path, kind())
    vars(asset).update(path=path, **attributes)
    return asset


def import_asset(folder, file, parameters):
    pipeline = transient[parameters.override_pipelines[0]]
    if not Path(file).is_file():
        return None
    if not file.endswith(".gltf"):
        return [store(f"{folder}/{pipeline.asset_name}", Texture2D, file=Path(file).name)]
    gltf = json.loads(Path(file).read_bytes())
    return [store(f"{folder}/{mesh['name']}", StaticMesh, pipeline=pipeline, body_setup=BodySetup(), materials={},
                  slots=[gltf["materials"][primitive["material"]]["name"] for primitive in mesh["primitives"]])
            for mesh in gltf["meshes"] if not mesh["name"].startswith("UCX_")]


def create_asset(name, folder, kind, factory):
    assert type(factory).__name__.startswith(kind.__name__ + "Factory") and f"{folder}/{name}" not in assets
    return store(f"{folder}/{name}", kind, nodes=[], outputs={}, parameters={})


def create_expression(owner, kind):
    node = kind()
    node.owner, node.links = owner, {}
    owner.nodes.append(node)
    return node


def connect(source, output, target, name):
    target.links[name] = (source, output)
    return name in ([pin.input_name for pin in target.inputs] if hasattr(target, "inputs") else ("UVs", ""))


def set_parameter(instance, name, value):
    assert name in [getattr(node, "parameter_name", None) for node in instance.parent.nodes], name
    instance.parameters[name] = value


def update_instance(instance):
    overrides = instance.base_property_overrides
    assert not (overrides.override_shading_model and overrides.blend_mode == "BLEND_MODULATE"), "Modulate is unlit"


def nothing(*_):
    pass


load_asset = Path
log = nothing
log_warning = warnings.append
EditorAssetLibrary = SimpleNamespace(
    does_asset_exist=assets.__contains__, load_asset=lambda path: assets[path.split(".")[0]], save_directory=nothing,
    list_assets=lambda folder: [f"{path}.{assets[path].get_name()}" for path in assets
                                if path.startswith(folder + "/")])
AssetToolsHelpers = SimpleNamespace(get_asset_tools=lambda: SimpleNamespace(create_asset=create_asset))
InterchangeManager = SimpleNamespace(
    create_source_data=str, get_interchange_manager_scripted=lambda: SimpleNamespace(import_asset=import_asset))
UDIMTextureFunctionLibrary = SimpleNamespace(
    make_udim_virtual_texture_from_texture2_ds=lambda path, tiles, blocks: store(
        path, Texture2D, blocks={block: tile.file for block, tile in zip(blocks, tiles)}))
SystemLibrary = SimpleNamespace(get_console_variable_int_value=console.get)
EditorActorSubsystem = SimpleNamespace(spawn_actor_from_class=lambda kind, location: kind(),
                                       get_all_level_actors=actors.copy)
MaterialEditingLibrary = SimpleNamespace(
    create_material_expression=create_expression, create_material_expression_in_function=create_expression,
    connect_material_expressions=connect,
    connect_material_property=lambda node, output, name: node.owner.outputs.update({name: (node, output)}),
    set_material_instance_parent=lambda instance, parent: setattr(instance, "parent", parent),
    **{f"set_material_instance_{kind}_parameter_value": set_parameter for kind in ("texture", "vector", "scalar")},
    get_vector_parameter_names=lambda material: [
        node.parameter_name for node in material.nodes if type(node).__name__.endswith("VectorParameter")],
    update_material_instance=update_instance,
    **dict.fromkeys(("layout_material_expressions", "layout_material_function_expressions", "recompile_material",
                     "update_material_function"), nothing))


def get_editor_subsystem(subsystem):
    return subsystem
