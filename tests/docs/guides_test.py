"""Runs the commands of the tutorial and then of each guide, as they are written, in a new home folder."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = sys.argv.pop(1)
GODOT = os.environ.get("GODOT") or shutil.which("godot") or "true"

# A command that runs until Ctrl+C is stopped after its first level, and Godot after a second of play.
PRELUDE = r'''
set -eu
q3kiln() {
    [[ $1 == view || $1 == watch ]] || { "$PROGRAM" "$@"; return; }
    [[ $1 == watch ]] || set -- "$@" --no-open
    exec 3< <(exec "$PROGRAM" "$@" --json)
    local running=$! status=0
    timeout 60 grep -m 1 -q '"level":{' <&3 || status=1
    kill "$running"
    return $status
}
godot() { "$GODOT" --headless --quit-after 60 "$@"; }
'''


def commands_of(page):
    blocks = re.findall(r"^ *```sh\n(.*?)^ *```", (ROOT / "docs" / page).read_text(), re.M | re.S)
    # The program has been built already.
    return "".join(textwrap.dedent(block) for block in blocks if "scripts/demo.sh" not in block)


class Guides(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(tempfile.mkdtemp(prefix="q3kiln guides "))
        cls.addClassCleanup(shutil.rmtree, cls.home)
        cls.printed = cls.follow("tutorial.md", cls.home)

    @classmethod
    def follow(cls, page, folder):
        variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        variables.update(HOME=str(cls.home), KILN=str(ROOT), PROGRAM=PROGRAM, GODOT=GODOT)
        done = subprocess.run(["bash", "-c", PRELUDE + commands_of(page)], cwd=folder, env=variables, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=240)
        faults = [line for line in done.stdout.splitlines()
                  if re.match(r"warning|(\w+ )?ERROR", line) and not re.search("X509|ktx2", line)]
        assert done.returncode == 0 and not faults, done.stdout
        return done.stdout

    def after(self, page):
        """A copy of the tutorial's project, once the guide has been followed in it."""
        project = self.home / page / "castle"
        shutil.copytree(self.home / "castle", project, ignore=shutil.ignore_patterns("game"))
        self.follow(page, project)
        return project

    def counts(self, bsp):
        report = json.loads(subprocess.check_output([PROGRAM, "info", bsp, "--json", "--quiet"]))
        self.assertTrue(report["level"]["lit"] and report["level"]["sealed"])
        return {**report["counts"], "luxels": report["costs"]["luxels"]}

    def test_the_tutorial_ends_with_a_lit_level_in_a_game(self):
        self.assertGreater(self.counts(self.home / "castle/maps/room.bsp")["luxels"], 5000)
        self.assertIn("StaticBody3D", (self.home / "castle/game/levels/room_godot/level.tscn").read_text())
        self.assertIn("levels/room.tscn", (self.home / "castle/game/main.tscn").read_text())

    def test_bring_your_own_project(self):
        project = self.after("projects.md")
        self.assertIn("version = 1", (project / "q3kiln.toml").read_text())
        self.assertTrue((project / "out/room.tscn").exists())

    def test_convert_a_shipped_bsp(self):
        project = self.after("convert.md")
        self.assertEqual((project / "room.glb").read_bytes()[:4], b"glTF")
        self.assertIn("_sourceradius", (project / "maps/again.map").read_text())

    def test_replace_q3map2(self):
        self.assertGreater(self.counts(self.after("q3map2.md") / "maps/room.bsp")["visibilityBytes"], 0)

    def test_make_it_look_better(self):
        self.assertGreater(self.counts(self.after("controls.md") / "maps/room.bsp")["luxels"], 5000)

    def test_make_it_bake_faster(self):
        project = self.after("faster.md")
        self.assertTrue((project / "costs.html").exists())
        self.assertEqual(self.counts(project / "maps/room.bsp")["gridPoints"], 0)


unittest.main()
