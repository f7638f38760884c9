"""Runs scripts/check_includes.py on small trees, each with one fault."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / 'scripts/check_includes.py'

# Each file, and what it includes.
SOUND = {
    'core/include/q3kiln/core/math.h': '<vector>',
    'core/text.h': '"q3kiln/core/math.h"',
    'bsp/include/q3kiln/bsp/level.h': '"q3kiln/core/math.h"',
    'bsp/map/lexer.h': '"core/text.h"',
    'bsp/file/lump.h': '"bsp/map/lexer.h"',
    'light/include/q3kiln/light/lamp.h': '"q3kiln/core/math.h"',
    'light/include/q3kiln/light/light.h': '"q3kiln/bsp/level.h"',
    'light/include/q3kiln/light/all.h': '"q3kiln/light/light.h"',
    'light/baker/rays.h': '"q3kiln/light/lamp.h" "core/text.h"',
    'light/level/pages.h': '"light/baker/rays.h" "bsp/file/lump.h"',
    'light/tone.h': '',
    'export/writer.h': '<tiny_gltf.h>',
    'apps/mpi/main.cpp': '<mpi.h> "q3kiln/light/light.h"',
    'examples/bake.cpp': '<q3kiln/light/light.h>',
}


class CheckIncludes(unittest.TestCase):
    def check(self, files: dict[str, str]) -> list[str]:
        with tempfile.TemporaryDirectory() as root:
            for name, headers in files.items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                Path(root, name).write_text(''.join(f'#include {header}\n' for header in headers.split()))
            result = subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)
        self.assertEqual(result.returncode, 1 if result.stderr else 0)
        return result.stderr.splitlines()

    def test_a_sound_tree_passes_and_an_empty_one_does_not(self) -> None:
        self.assertEqual(self.check(SOUND), [])
        self.assertRegex(self.check({})[0], 'has no sources')

    def test_each_forbidden_include_is_named(self) -> None:
        for file, header, rule in (
            ('core/a.cpp', '"bsp/map/lexer.h"', 'core/ may not include bsp/'),
            ('export/a.cpp', '"light/tone.h"', 'export/ may not include light/'),
            ('export/a.cpp', '<q3kiln/light/lamp.h>', 'export/ may not include light/'),
            ('export/a.cpp', '"../light/tone.h"', 'export/ may not include light/'),
            ('export/a.cpp', '<core/../light/tone.h>', 'export/ may not include light/'),
            ('apps/a.cpp', '"export/writer.h"', 'only export/ may see tinygltf'),
            ('light/a.cpp', '"tiny_gltf.h"', 'only export/ may see tinygltf'),
            ('apps/a.cpp', '<mpi.h>', 'only apps/mpi/ may see MPI'),
            ('bsp/a.cpp', '<Eigen/Core>', 'only core/ may see Eigen'),
            ('bsp/include/q3kiln/bsp/a.h', '"core/text.h"', 'a public header may include only public ones'),
            ('examples/a.cpp', '<core/text.h>', 'an example may include only public headers'),
            ('light/baker/a.cpp', '"bsp/map/lexer.h"', 'light/baker/ may not see bsp/'),
            ('light/baker/a.cpp', '"q3kiln/light/all.h"', 'light/baker/ may not see bsp/'),
            ('light/baker/a.cpp', '"../tone.h"', 'only the public headers of the rest of light/'),
            ('bsp/a.cpp', '"bsp/gone.h"', 'there is no such file'),
        ):
            with self.subTest(file=file, header=header):
                self.assertRegex(self.check({**SOUND, file: header})[0], f'^{file}:1 includes .*{rule}$')

    def test_a_cycle_names_its_files(self) -> None:
        self.assertEqual(sorted(self.check({**SOUND, 'bsp/map/a.cpp': '<map> "../file/lump.h"'})[1:]), [
            '    bsp/file/lump.h:1 includes bsp/map/lexer.h',
            '    bsp/map/a.cpp:2 includes bsp/file/lump.h',
        ])

    def test_cycles_of_every_kind_are_found(self) -> None:
        for files, folders in (
            ({'bsp/vis/a.h': '"bsp/file/lump.h"', 'bsp/map/a.cpp': '"bsp/vis/a.h"'}, 'bsp/file/ bsp/map/ bsp/vis/'),
            ({'bsp/a.h': '"bsp/map/lexer.h"', 'bsp/map/a.cpp': '"bsp/a.h"'}, 'bsp/* bsp/map/'),
            ({'bsp/map/deep/a.cpp': '"bsp/file/lump.h"'}, 'bsp/file/ bsp/map/'),
        ):
            with self.subTest(folders):
                headline = self.check({**SOUND, **files})[0].removeprefix('a cycle: ')
                self.assertEqual(set(headline.split(' -> ')), set(folders.split()))

    def test_one_cycle_does_not_hide_another(self) -> None:
        lines = self.check({**SOUND, 'bsp/map/a.cpp': '"bsp/file/lump.h"',
                            'export/a/a.h': '"export/b/b.h"', 'export/b/b.h': '"export/a/a.h"'})
        self.assertEqual(sum(line.startswith('a cycle') for line in lines), 2)


if __name__ == '__main__':
    unittest.main()
