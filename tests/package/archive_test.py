"""Uses the program of an archive as a mapper would.

Usage: archive_test.py ARCHIVE [EMULATOR]. A build folder in place of ARCHIVE is packed first.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
import urllib.request
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
ARCHIVE = Path(sys.argv[1]).resolve()
EMULATOR = sys.argv[2:]
SECONDS = 600


class Archive(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(tempfile.mkdtemp(prefix='q3kiln-archive-'))
        cls.addClassCleanup(shutil.rmtree, cls.root, ignore_errors=True)
        archive = ARCHIVE
        if archive.is_dir():
            if 'Q3KILN_ARCHIVE:BOOL=ON' in (archive / 'CMakeCache.txt').read_text(encoding='utf-8'):
                subprocess.run(['cpack', '--config', archive / 'CPackConfig.cmake', '-B', cls.root], check=True)
            else:
                subprocess.run([SOURCE / 'scripts/linux_archive.sh', archive, cls.root], check=True)
            archive, = cls.root.glob('q3kiln-*')
        cls.is_windows = archive.suffix == '.zip'
        shutil.unpack_archive(archive, cls.root / 'Mes outils ü')
        cls.top, = (cls.root / 'Mes outils ü').iterdir()
        cls.program = cls.top / ('q3kiln.exe' if cls.is_windows else 'bin/q3kiln')

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix='Мои карты 地図 ', dir=self.root))
        shutil.copytree(SOURCE / 'maps', self.folder / 'maps')
        self.map = self.folder / 'maps/démo 🔥.map'
        (self.folder / 'maps/demo.map').rename(self.map)

    def typed(self, path):
        """As a user of that system types it. Wine's drive Z is the root."""
        return 'Z:' + str(path).replace('/', '\\') if self.is_windows and EMULATOR else str(path)

    def start(self, *words, **options):
        line = [self.typed(word) if isinstance(word, Path) else word for word in words]
        process = subprocess.Popen([*EMULATOR, self.program, *line], cwd=self.folder, stdout=subprocess.PIPE, **options)
        limit = threading.Timer(SECONDS, process.kill)
        limit.start()
        for end in (limit.cancel, process.stdout.close, process.wait, process.kill):
            self.addCleanup(end)
        return process

    def report(self, *words, **options):
        report = json.loads(self.start(*words, '--json', '--quiet', **options).stdout.read())
        self.assertTrue(report['ok'], report)
        return report

    def test_has_the_licences_of_what_it_holds(self):
        names = ' '.join(file.name for file in self.top.glob('share/doc/q3kiln/licences/*'))
        for library in ('assimp cli11 deflate eigen fast-float fmt glm httplib json meshoptimizer squish stb '
                        'tbb three tinyexr tinygltf toml webp zip zlib').split():
            self.assertIn(library, names)

    def test_loads_nothing_from_the_system_but_its_own_library(self):
        if self.is_windows:
            needed = set(re.findall(rb'\0([a-z0-9_+-]+)\.dll\0', self.program.read_bytes().lower()))
            self.assertIn(b'kernel32', needed)
            runtimes = (b'libgcc', b'libstdc++', b'libwinpthread', b'libtbb', b'vcruntime', b'msvcp')
            self.assertEqual([name for name in needed if name.startswith(runtimes)], [])
        elif (self.top / 'lib').is_dir():
            loaded = subprocess.run(['ldd', self.program], capture_output=True, text=True, check=True).stdout
            outside = {line.split()[0] for line in loaded.splitlines() if '=>' in line and str(self.top) not in line}
            self.assertEqual(outside, {'libc.so.6', 'libm.so.6'})
        else:
            self.assertNotIn(b'/ld-linux', self.program.read_bytes()[:4096])

    def test_builds_the_demo_under_any_names(self):
        report = self.report('build', self.map, '--quality', 'draft', '-o', self.folder / 'résultat 1')
        self.assertEqual(report['warnings'], [])
        self.assertTrue(report['input'].endswith(f'{self.folder.name}/maps/{self.map.name}'), report['input'])
        gltf = json.loads((self.folder / 'résultat 1/démo 🔥.gltf').read_bytes())
        self.assertGreater(len(gltf['images']), 1)
        for item in gltf['images'] + gltf['buffers']:
            self.assertTrue((self.folder / 'résultat 1' / urllib.parse.unquote(item['uri'])).is_file(), item)

    def test_progress_in_an_editors_window_is_plain_lines(self):
        text = self.start('bsp', self.map, stderr=subprocess.STDOUT).stdout.read().decode()
        self.assertIn('démo 🔥.bsp', text)
        self.assertNotRegex(text, '[\r\x1b]')

    def test_watch_relights(self):
        watch = self.start('watch', self.map, '--quality', 'draft', '--json', '--quiet')
        self.assertEqual(json.loads(watch.stdout.readline())['rebuild'], 'full')
        before = self.map.with_suffix('.bsp').read_bytes()
        self.map.write_bytes(self.map.read_bytes() + b'{\n"classname" "light"\n"origin" "0 0 200"\n}\n')
        self.assertEqual(json.loads(watch.stdout.readline())['rebuild'], 'light')
        self.assertNotEqual(self.map.with_suffix('.bsp').read_bytes(), before)

    def test_view_serves_the_page(self):
        self.report('bsp', self.map)
        view = self.start('view', self.map.with_suffix('.bsp'), '--no-open', '--quiet')
        address = re.search(r'http://\S+', view.stdout.readline().decode())[0]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=SECONDS) as page:
            self.assertIn(b'viewer.js', page.read())

    def test_sets_up_trenchbroom_in_the_users_folder(self):
        if self.is_windows:
            # Wine makes APPDATA itself, so a shell of its own has to set it.
            data = self.folder / 'TrenchBroom'
            environment = {'OURS': self.typed(self.folder), 'PROGRAM': f'"{self.typed(self.program)}"'}
            line = [*EMULATOR, 'cmd', '/v', '/c', 'set APPDATA=%OURS%&& %PROGRAM% setup trenchbroom']
            subprocess.run(line, env=os.environ | environment, check=True, timeout=SECONDS)
        else:
            self.report('setup', 'trenchbroom', env=os.environ | {'HOME': str(self.folder)})
            data, = self.folder.glob('**/*TrenchBroom')
        self.assertIn('Mes outils ü', (data / 'games/q3kiln/CompilationProfiles.cfg').read_text(encoding='utf-8'))


if __name__ == '__main__':
    unittest.main(argv=sys.argv[:1])
