"""An exported level, and the marks on what Blender has of it."""

import json
from pathlib import Path
from typing import Any

import bpy

Json = dict[str, Any]
# Custom properties that tell a later import what an earlier one made.
LEVEL_KEY = "q3kiln_level"
NAME_KEY = "q3kiln_name"


class Level:
    """The glTF's JSON, and the images that it names."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".gltf":
            raise ValueError(f"{path.name} is not a .gltf; export the level with --engine blender")
        self.path = path.resolve()
        self.gltf: Json = json.loads(path.read_bytes())
        self.info: Json = self.gltf.get("scenes", [{}])[0].get("extras", {}).get("q3kiln", {})
        if self.info.get("version") != 1:
            raise ValueError(f"{path.name} is not from the version of q3kiln that wrote this script")
        if self.info.get("lightmapUvs") == "COLOR_0":
            raise ValueError(f"{path.name} has its lightmap UVs in colours; export it with --engine blender")
        self.name: str = self.info["name"]
        self.hdr: bool = self.info["range"] == "hdr"

    def image(self, file: str) -> Any:
        """Left encoded, since Quake filters and multiplies the bytes as they are."""
        image = bpy.data.images.load(str(self.path.parent / file), check_existing=True)
        image.colorspace_settings.is_data = True
        image.alpha_mode = "CHANNEL_PACKED"
        image.reload()
        return image

    def claim(self, item: Any, name: str) -> Any:
        item[LEVEL_KEY] = self.name
        item[NAME_KEY] = name
        return item

    def owns(self, item: Any, name: str) -> bool:
        return (item.get(LEVEL_KEY), item.get(NAME_KEY)) == (self.name, name)
