"""Imports a level that q3kiln exported into Blender 3.4 or later, with its baked light.

    blender --python q3kiln_import.py -- level.gltf [--lit | --no-lit] [--save level.blend]

Run from Blender's text editor, it asks for the file.
"""

import argparse
import sys
from pathlib import Path
from typing import Any, Optional

import bpy

# In the text editor, __file__ ends in the text's name and is no path.
TEXT = None if Path(__file__).is_file() else bpy.data.texts[Path(__file__).name]
sys.path.insert(0, str(Path(bpy.path.abspath(TEXT.filepath) if TEXT else __file__).resolve().parent))
from q3kiln_level import Level  # noqa: E402
from q3kiln_light import set_lit  # noqa: E402
from q3kiln_objects import add_camera, import_objects, remove_objects, sort_into_collections  # noqa: E402
from q3kiln_surfaces import prepare_materials, set_sky  # noqa: E402


def import_level(path: Path, lit: Optional[bool] = None) -> Any:
    """Imports a level into the current scene, in place of an earlier import of it. Returns its root.

    `lit` says whether its surfaces take lamps. Without it they stay as they were, and at first they take none.
    """
    level = Level(path)
    if lit is not None:
        set_lit(level, lit)
    materials = prepare_materials(level)
    placement, orphans = remove_objects(level)
    root = import_objects(level, materials)
    root.matrix_basis = placement
    set_sky(level)
    scene = bpy.context.scene
    camera = add_camera(level, root)
    scene.camera = scene.camera or camera
    sort_into_collections(level, root)
    for item, parent in orphans.items():
        offset = item.matrix_parent_inverse.copy()
        item.parent = bpy.data.objects.get(parent, root)
        item.matrix_parent_inverse = offset
    # The light is already in the colours, so nothing may grade them.
    scene.view_settings.view_transform = "Standard"
    scene.view_settings.look = "None"
    if hasattr(scene, "cycles"):
        scene.cycles.transparent_max_bounces = max(scene.cycles.transparent_max_bounces, 64)
    return root


class ImportLevel(bpy.types.Operator):  # type: ignore[misc]
    """Import a glTF from q3kiln, with its baked light"""

    bl_idname = "import_scene.q3kiln"
    bl_label = "Import q3kiln Level"
    bl_options = {"UNDO"}
    __annotations__ = {"filepath": bpy.props.StringProperty(subtype="FILE_PATH"),
                       "filter_glob": bpy.props.StringProperty(default="*.gltf", options={"HIDDEN"}),
                       "lamps": bpy.props.EnumProperty(name="Lamps", items=[
                           ("KEEP", "As before", "A new level takes no lamps"),
                           ("LIT", "Lit", "Lamps add to the baked light"),
                           ("UNLIT", "Unlit", "Only the baked light shows")])}

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, _context: Any) -> set[str]:
        try:
            import_level(Path(bpy.path.abspath(self.filepath)), None if self.lamps == "KEEP" else self.lamps == "LIT")
        except (OSError, ValueError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def main() -> None:
    if not bpy.app.background and (bpy.context.space_data or "--" not in sys.argv):
        bpy.utils.register_class(ImportLevel)
        bpy.ops.import_scene.q3kiln("INVOKE_DEFAULT")
        return
    parser = argparse.ArgumentParser(prog="blender --python q3kiln_import.py --")
    parser.add_argument("gltf", type=Path)
    parser.add_argument("--lit", action=argparse.BooleanOptionalAction, help="let lamps add to the baked light")
    parser.add_argument("--save", type=Path, metavar="FILE.blend")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    if not bpy.data.filepath:
        bpy.data.batch_remove(list(bpy.context.scene.objects))  # The start-up cube, lamp and camera.
    try:
        import_level(arguments.gltf, arguments.lit)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    if arguments.save:
        bpy.ops.wm.save_as_mainfile(filepath=str(arguments.save.resolve()))


if __name__ == "__main__":
    main()
