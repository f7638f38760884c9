"""Usage: outputs_test.py Q3KILN

Runs the commands that made the files in 0.1/, and finds all that those hold in what is written today.
"""
import json
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RELEASED = Path(__file__).resolve().parent / '0.1'
PROGRAM = Path(sys.argv[1]).resolve()


def fields(value: Any, path: str = '') -> Iterator[str]:
    """The path and the type of each value that is not null. The items of a list share a path."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from fields(inner, f'{path}.{key}')
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, f'{path}[]')
    yield path
    if value is not None:
        yield f'{path}: {"number" if type(value) in (int, float) else type(value).__name__}'


def picture(png: Path) -> tuple[bytes, bytes]:
    """Its header and its rows, whatever compressed them."""
    chunks = {b'IHDR': b'', b'IDAT': b''}
    rest = png.read_bytes()[8:]
    while rest:
        size, kind = struct.unpack_from('>I4s', rest)
        chunks[kind] = chunks.get(kind, b'') + rest[8:8 + size]
        rest = rest[12 + size:]
    return chunks[b'IHDR'], zlib.decompress(chunks[b'IDAT'])


class Outputs(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix='q3kiln-released-'))
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(RELEASED / 'game', self.folder / 'game')
        shutil.copy(RELEASED / 'tiny.pk3', self.folder)

    def run_program(self, line: str, folder: str = '.') -> Any:
        command = [str(PROGRAM), *line.split(), '--json', '--quiet']
        return json.loads(subprocess.run(command, cwd=self.folder / folder, capture_output=True).stdout)

    def check_fields(self, today: Any, name: str) -> Any:
        released = json.loads((RELEASED / name).read_text())
        self.assertEqual(set(fields(released)) - set(fields(today)), set())
        return released

    def test_a_build_reports_every_field_and_writes_every_file(self) -> None:
        today = self.run_program('build maps/tiny.map --quality draft --script-styles --light-layers all '
                                 '--shadow-map sun --probes --probe-spacing 64 --report tiny.html', 'game')
        released = self.check_fields(today, 'build.json')
        for key in 'schema', 'ok', 'command', 'input', 'level':
            self.assertEqual(today[key], released[key])
        written = [(output['kind'], output['path']) for output in today['outputs']]
        for output in released['outputs']:
            self.assertIn((output['kind'], output['path']), written)

    def test_a_failure_reports_every_field(self) -> None:
        today = self.run_program('bsp maps/none.map', 'game')
        released = self.check_fields(today, 'failure.json')
        for key in 'kind', 'file':
            self.assertEqual(today['error'][key], released['error'][key])

    def test_the_stored_bsp_exports_every_field_with_the_same_lightgrid_and_probes(self) -> None:
        report = self.run_program('export tiny.pk3 --assets game --lights --collision --range overbright '
                                  '-o export/tiny.gltf')
        self.assertEqual((report['error'], report['warnings']), (None, []))
        for name in 'export/tiny.gltf', 'export/tiny_lightgrid.json':
            today = json.loads((self.folder / name).read_text())
            released = self.check_fields(today, name)
        self.assertEqual({key: today[key] for key in released}, released)
        for name in 'export/tiny_lightgrid.ktx2', 'export/tiny_probes.bin':
            self.assertEqual((self.folder / name).read_bytes(), (RELEASED / name).read_bytes(), name)
        name = 'export/tiny_lightgrid.png'
        self.assertEqual(picture(self.folder / name), picture(RELEASED / name))


if __name__ == '__main__':
    unittest.main(argv=sys.argv[:1])
