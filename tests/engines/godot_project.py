"""A temporary Godot project, and the real Godot to run it: the program that GODOT names, or `godot` on the path."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path

GODOT = os.environ.get("GODOT") or shutil.which("godot")
CAN_DRAW = shutil.which("xvfb-run") is not None
SIZE = (224, 128)
SETTINGS = "config_version=5\n[debug]\ngdscript/warnings/untyped_declaration=2\n"
HERE = Path(__file__).resolve().parent


class Project:
    def __init__(self, copy_of=None):
        self.temporary = tempfile.TemporaryDirectory(prefix="q3kiln godot ")
        self.home = Path(self.temporary.name)
        self.folder = self.home / "game"
        if copy_of:
            shutil.copytree(copy_of, self.folder, ignore=shutil.ignore_patterns(".godot", "levels"))
        else:
            self.add("project.godot", SETTINGS)
        self.add("harness.gd", (HERE / "godot/harness.gd").read_text())
        self.levels = self.folder / "levels"

    def add(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).replace("    ", "\t"))
        return path

    def godot(self, *words, draw=False, pack=None):
        """What Godot printed. Any error in that fails the test."""
        screen = ["xvfb-run", "-a", GODOT, "--audio-driver", "Dummy", "--rendering-method", "gl_compatibility",
                  "--resolution", "{}x{}".format(*SIZE)]
        source = ["--main-pack", pack] if pack else ["--path", self.folder]
        own = {f"XDG_{kind}_HOME": str(self.home / kind) for kind in ("CONFIG", "DATA", "CACHE")}
        done = subprocess.run([*(screen if draw else [GODOT, "--headless"]), *source, *words], cwd=self.home,
                              env={**os.environ, **own}, timeout=300, text=True, errors="replace",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        errors = [line for line in done.stdout.splitlines() if re.match(r"(\w+ )?ERROR", line) and "X509" not in line]
        assert done.returncode == 0 and not errors, done.stdout
        return done.stdout

    def write_test(self, body):
        body = textwrap.indent(textwrap.dedent(body), "    ")
        self.add("test.gd", f'extends "res://harness.gd"\nfunc run() -> Variant:\n{body}')

    def result(self, **how):
        printed = self.godot("--fixed-fps", "60", "--quit-after", "2000", "-s", "res://test.gd", **how)
        return json.loads(re.search(r"^RESULT (.*)", printed, re.M).group(1))

    def run(self, body, draw=False):
        """Imports the project, and gives what the GDScript `body` returns."""
        self.write_test(body)
        self.godot("--import")
        return self.result(draw=draw)

    def pack(self):
        """Exported with no display, as on a build server."""
        self.add("export_presets.cfg", (HERE.parents[1] / "examples/godot/export_presets.cfg").read_text())
        pack = self.home / "game.pck"
        self.godot("--export-pack", "Linux", pack)
        return pack
