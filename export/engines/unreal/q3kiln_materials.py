"""The level's textures, its master material and the instances of that."""

import re
from typing import Any, Optional
from urllib.parse import unquote

import unreal

from q3kiln_assets import Assets, Json, Level, asset_name, configure, find_or_create, import_texture
from q3kiln_graphs import Editing, build_master

NEAREST = 9728
CLAMP_TO_EDGE = 33071


def import_lightmap(level: Level) -> Any:
    """This level's tiles and those imported before, as one virtual texture."""
    formats = unreal.TextureCompressionSettings
    look = {"srgb": not level.hdr, "compression_settings": formats.TC_HDR if level.hdr else formats.TC_BC7}
    for tile in level.tiles:
        import_texture(level.path.parent / tile["file"], f"{level.shared}/Tiles/Tile{tile['tile']}", **look)
    paths = sorted(path for path in Assets.list_assets(f"{level.shared}/Tiles") if re.search(r"Tile\d{4}$", path))
    blocks = [unreal.IntPoint((int(path[-4:]) - 1001) % 10, (int(path[-4:]) - 1001) // 10) for path in paths]
    texture = unreal.UDIMTextureFunctionLibrary.make_udim_virtual_texture_from_texture2_ds(
        f"{level.shared}/T_{level.atlas}", [Assets.load_asset(path) for path in paths], blocks)
    if not texture:
        raise RuntimeError("Unreal made no virtual texture; enable virtual texture support in Project Settings")
    # Rows above the first have negative V, so they are reached by wrapping.
    wrap = unreal.TextureAddress.TA_WRAP
    # Unreal cannot build a virtual texture from tiles of different shapes. Stretching leaves the UVs right.
    square = unreal.TexturePowerOfTwoSetting.STRETCH_TO_SQUARE_POWER_OF_TWO
    return configure(texture, power_of_two_mode=square, virtual_texture_streaming=True, address_x=wrap, address_y=wrap,
                     **look)


def find_or_import_texture(level: Level, reference: Json) -> Any:
    texture = level.gltf["textures"][reference["index"]]
    file = level.path.parent / unquote(level.gltf["images"][texture["source"]]["uri"])
    sampler = level.gltf["samplers"][texture["sampler"]] if "sampler" in texture else {}
    clamped, nearest = sampler.get("wrapS") == CLAMP_TO_EDGE, sampler.get("magFilter") == NEAREST
    path = f"{level.shared}/Textures/T_{asset_name(file.stem)}{'_clamped' * clamped}{'_nearest' * nearest}"
    if Assets.does_asset_exist(path):
        return Assets.load_asset(path)
    address = unreal.TextureAddress.TA_CLAMP if clamped else unreal.TextureAddress.TA_WRAP
    # Block compression would smear pixel art. Despite its name, this setting only means none.
    pixel_art = {"filter": unreal.TextureFilter.TF_NEAREST,
                 "compression_settings": unreal.TextureCompressionSettings.TC_EDITOR_ICON} if nearest else {}
    return import_texture(file, path, srgb=True, address_x=address, address_y=address, **pixel_art)


def dress(level: Level, instance: Any, source: Json) -> None:
    pbr = source.get("pbrMetallicRoughness", {})
    *colour, opacity = pbr.get("baseColorFactor", (1, 1, 1, 1))
    extras = source["extras"]
    blend = extras.get("blend")
    blending = (float(blend == "add"), float(blend == "multiply"), 0)
    vectors = {"BaseColour": colour, "GlowColour": source.get("emissiveFactor", (0, 0, 0)), "Blending": blending,
               # Where a surface lights itself, its glow is its base image.
               "GlowBlending": blending if extras["lighting"] == "self" else (0, 0, 0),
               "Scroll": (*extras.get("scroll", (0, 0)), 0)}
    for name, reference in (("GlowTexture", source.get("emissiveTexture")),
                            ("BaseTexture", pbr.get("baseColorTexture"))):
        if reference:
            texture = find_or_import_texture(level, reference)
            Editing.set_material_instance_texture_parameter_value(instance, name, texture)
            transform = reference.get("extensions", {}).get("KHR_texture_transform", {})
            vectors["UVScale"] = (*transform.get("scale", (1, 1)), 0)
    for name, value in vectors.items():
        Editing.set_material_instance_vector_parameter_value(instance, name, unreal.LinearColor(*value, 1))
    Editing.set_material_instance_scalar_parameter_value(instance, "Opacity", opacity)
    modes = {"OPAQUE": unreal.BlendMode.BLEND_OPAQUE, "MASK": unreal.BlendMode.BLEND_MASKED,
             "BLEND": unreal.BlendMode.BLEND_TRANSLUCENT,
             "add": unreal.BlendMode.BLEND_ADDITIVE, "multiply": unreal.BlendMode.BLEND_MODULATE}
    configure(instance, base_property_overrides=configure(
        unreal.MaterialInstanceBasePropertyOverrides(),
        override_blend_mode=True, blend_mode=modes[blend or source.get("alphaMode", "OPAQUE")],
        override_two_sided=True, two_sided=source.get("doubleSided", False),
        override_opacity_mask_clip_value=True, opacity_mask_clip_value=source.get("alphaCutoff", 0.5)))


def set_light(level: Level, instance: Any, extras: Json) -> None:
    gain = extras.get("lightGain", 1) if level.hdr else 1
    weights = {"lightmap": (gain, 0, 0), "vertex": (0, gain, 0)}.get(extras["lighting"], (0, 0, 1))
    Editing.set_material_instance_vector_parameter_value(instance, "LightWeights", unreal.LinearColor(*weights, 1))
    Editing.set_material_instance_scalar_parameter_value(instance, "DisplayGain",
                                                         1 if level.hdr else extras.get("displayGain", 1))


def set_lit(instance: Any, lit: bool) -> None:
    overrides = instance.get_editor_property("base_property_overrides").copy()
    configure(instance, base_property_overrides=configure(
        overrides, override_shading_model=lit, shading_model=unreal.MaterialShadingModel.MSM_DEFAULT_LIT))


def prepare_master(level: Level) -> Any:
    lightmap = import_lightmap(level) if level.tiles else None
    path = f"{level.shared}/M_{level.atlas}"
    # The first release's master cannot scroll, add or take lights. It stays for its instances, with the user's changes.
    if Assets.does_asset_exist(path):
        if "Blending" not in map(str, Editing.get_vector_parameter_names(Assets.load_asset(path))):
            path += "_2"
    master, new = find_or_create(path, unreal.Material, unreal.MaterialFactoryNew)
    if new:
        build_master(master, lightmap, level.hdr)
    return master


def prepare_instance(level: Level, source: Json, master: Any, lit: Optional[bool]) -> Any:
    """One that exists keeps the user's changes: only its light is brought up to date."""
    instance, new = find_or_create(f"{level.shared}/Materials/{source['name']}", unreal.MaterialInstanceConstant,
                                   unreal.MaterialInstanceConstantFactoryNew)
    if new:
        Editing.set_material_instance_parent(instance, master)
        dress(level, instance, source)
    extras = source["extras"]
    set_light(level, instance, extras)
    # Unreal refuses to light Modulate, and Quake lights nothing that shines by itself.
    if lit is not None and "blend" not in extras and extras["lighting"] != "self":
        if instance.get_editor_property("parent") == master:
            set_lit(instance, lit)
        elif lit:
            unreal.log_warning(f"q3kiln: to light {source['name']}, make {master.get_name()} its parent, and import "
                               "again")
    Editing.update_material_instance(instance)
    return instance


def prepare_materials(level: Level, lit: Optional[bool]) -> dict[str, Any]:
    """`lit` says whether they take dynamic lights. With None they stay as they were, and new ones take none."""
    master = prepare_master(level)
    return {source["name"]: prepare_instance(level, source, master, lit)
            for source in level.gltf.get("materials", []) if source["extras"]["lighting"] != "hidden"}
