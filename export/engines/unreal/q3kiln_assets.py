"""An exported level, where its assets go, and the calls that make them."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import unreal

Json = dict[str, Any]
Assets = unreal.EditorAssetLibrary


def configure(target: Any, **properties: Any) -> Any:
    for name, value in properties.items():
        target.set_editor_property(name, value)
    return target


def asset_name(text: str) -> str:
    return re.sub(r"\W", "_", text)


def centimetres(metres: Sequence[float]) -> list[float]:
    """From glTF's axes to Unreal's."""
    return [100 * metres[0], 100 * metres[2], 100 * metres[1]]


def find_or_create(path: str, kind: Any, factory: Any) -> tuple[Any, bool]:
    """The asset, and whether it is new."""
    if Assets.does_asset_exist(path):
        return Assets.load_asset(path), False
    folder, name = path.rsplit("/", 1)
    return unreal.AssetToolsHelpers.get_asset_tools().create_asset(name, folder, kind, factory()), True


def run_import(file: Path, folder: str, pipeline: Any) -> list[Any]:
    parameters = configure(unreal.ImportAssetParameters(), is_automated=True, replace_existing=True,
                           override_pipelines=[unreal.SoftObjectPath(pipeline.get_path_name())])
    manager = unreal.InterchangeManager.get_interchange_manager_scripted()
    assets = manager.import_asset(folder, unreal.InterchangeManager.create_source_data(str(file)), parameters)
    if not assets:
        raise RuntimeError(f"Unreal could not import {file}; its log says why")
    return list(assets)


def import_texture(file: Path, path: str, **properties: Any) -> Any:
    folder, name = path.rsplit("/", 1)
    pipeline = configure(unreal.InterchangeGenericAssetsPipeline(), asset_name=name)
    configure(pipeline.material_pipeline.texture_pipeline, import_udi_ms=False, detect_normal_map_texture=False,
              allow_non_power_of_two=True)
    return configure(run_import(file, folder, pipeline)[0], virtual_texture_streaming=False, **properties)


class Level:
    def __init__(self, path: Path, content: str) -> None:
        self.path = path
        self.gltf: Json = json.loads(path.read_bytes())
        self.info: Json = self.gltf.get("scenes", [{}])[0].get("extras", {}).get("q3kiln", {})
        if (self.info.get("version"), self.info.get("engine")) != (1, "unreal"):
            raise ValueError(f"{path.name} was not exported with --engine unreal by the q3kiln that wrote this script")
        self.name = asset_name(self.info["name"])
        self.hdr: bool = self.info["range"] == "hdr"
        self.tiles: list[Json] = self.info.get("lightmaps", {}).get("light", {}).get("tiles", [])
        # Levels whose tiles have one name share a virtual texture, and so can share materials too.
        atlas = re.sub(r"^T_|_\d{4}$", "", Path(self.tiles[0]["file"]).stem) if self.tiles else self.name
        self.atlas = asset_name(atlas) + ("_hdr" if self.hdr else "")
        self.shared = f"{content}/{self.atlas}"
        self.own = f"{self.shared}/Levels/{self.name}"
