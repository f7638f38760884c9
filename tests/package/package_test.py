"""Installs and packages the build in Q3KILN_BUILD, and uses the result from another folder."""
import json
import math
import os
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
import urllib.request
from base64 import b64encode
from pathlib import Path

import shells

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ['Q3KILN_BUILD'])

# What is typed before Tab, and what it becomes beside level.map, level.bsp, level.txt, "my room.map" and game/.
COMPLETIONS = {
    'bui': 'build',
    '--vers': '--version',
    '--threads 2 exp': '--threads 2 export',
    'build lev': 'build level.map',
    'info lev': 'info level.bsp',
    'build my': 'build my room.map',
    'build level.map --qual': 'build level.map --quality',
    'build level.map --quality dr': 'build level.map --quality draft',
    'export level.bsp --engine=god': 'export level.bsp --engine=godot',
    'export level.bsp --assets ga': 'export level.bsp --assets game',
    'light level.bsp -o lev': 'light level.bsp -o level.bsp',
    'light level.bsp --bounces lev': 'light level.bsp --bounces lev',
    'render --size 640 480 lev': 'render --size 640 480 level.bsp',
    'render --mode light --bounces': 'render --mode light --bounces',
    'vis --qual': 'vis --qual',
    'setup --program level.t': 'setup --program level.txt',
    'setup tr': 'setup trenchbroom',
    '-light -fast level.m': '-light -fast level.map',
}


class InFolder(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix='q3kiln-package-'))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        shutil.copytree(SOURCE / 'maps', cls.folder / 'maps')

    @classmethod
    def call(cls, *words):
        result = subprocess.run([str(word) for word in words], cwd=cls.folder, capture_output=True, text=True)
        assert result.returncode == 0, f'{words}\n{result.stdout}\n{result.stderr}'
        return result.stdout

    def check_census(self, build: str = 'example') -> None:
        lights = (SOURCE / 'maps/demo.map').read_text().count('"classname" "light"')
        self.assertIn(f'{lights} light', self.call(f'{build}/census', 'maps/demo.map').splitlines())


class Program:
    """What holds for the program under `prefix`, however it got there."""

    def q3kiln(self, *words):
        return self.call(self.prefix / 'bin/q3kiln', *words)

    def test_builds_a_level_and_writes_each_engines_scripts(self):
        self.q3kiln('build', 'maps/demo.map', '-o', 'out', '--quality', 'draft', '--sample-scale', 4, '--bounces', 0)
        self.assertEqual((self.folder / 'out/demo.bsp').read_bytes()[:4], b'IBSP')
        for script in 'blender/q3kiln_import.py', 'godot/q3kiln_import.gd', 'three/q3kiln.js', 'unreal/q3kiln_fbx.py':
            engine = Path(script).parent
            self.q3kiln('export', 'out/demo.bsp', '--engine', engine, '-o', engine / 'demo.gltf')
            self.assertEqual((self.folder / script).read_text(),
                             (self.prefix / 'share/q3kiln/engines' / script).read_text())

    def test_sets_up_trenchbroom_to_run_this_program(self):
        self.q3kiln('setup', 'trenchbroom', '--data-dir', 'editor')
        game = self.folder / 'editor/games/q3kiln'
        self.assertEqual((game / 'q3kiln.fgd').read_text(), (self.prefix / 'share/q3kiln/fgd/q3kiln.fgd').read_text())
        self.assertIn(str(self.prefix / 'bin/q3kiln'), (game / 'CompilationProfiles.cfg').read_text())

    def test_serves_the_viewer(self):
        self.q3kiln('bsp', 'maps/demo.map', '-o', 'unlit.bsp')
        command = [self.prefix / 'bin/q3kiln', 'view', 'unlit.bsp', '--no-open', '--port', '0']
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as view:
            try:
                address = re.search(r'http://127\.0\.0\.1:\d+/', view.stdout.readline().decode())[0]
                fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
                self.assertIn(b'viewer.js', fetch(address).read())
                self.assertIn(b'WebGLRenderer', fetch(address + 'viewer.js').read())
            finally:
                view.terminate()

    def test_has_its_licence_and_manual(self):
        self.assertIn('MIT', (self.prefix / 'share/doc/q3kiln/copyright').read_text())
        self.assertIn('q3kiln build', (self.prefix / 'share/doc/q3kiln/docs/commands.md').read_text())

    def test_shells_complete_its_words(self):
        home = self.folder / 'home'
        (home / 'game').mkdir(parents=True)
        for name in 'level.map', 'level.bsp', 'level.txt', 'my room.map':
            (home / name).touch()
        share = self.prefix / 'share'
        for shell, scripts in (shells.bash, share), (shells.zsh, share / self.zsh_folder), (shells.fish, share):
            with self.subTest(shell.__name__):
                # Some shells leave a slash after a folder, or an equals sign after a flag.
                lines = [line.rstrip('/=') for line in shell(scripts, COMPLETIONS, home)]
                self.assertEqual(lines, list(COMPLETIONS.values()))


def lit_floor(candela):
    """A glTF of one triangle around the origin, with a point light a metre above it."""
    corners = struct.pack('<9f', -2, 0, 2, 2, 0, 2, 0, 0, -2)
    return {
        'asset': {'version': '2.0'},
        'extensionsUsed': ['KHR_lights_punctual'],
        'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point', 'intensity': candela}]}},
        'buffers': [{'byteLength': 36, 'uri': 'data:application/octet-stream;base64,' + b64encode(corners).decode()}],
        'bufferViews': [{'buffer': 0, 'byteLength': 36}],
        'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],
        'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],
        'nodes': [{'mesh': 0}, {'name': 'lamp', 'translation': [0, 1, 0],
                                'extensions': {'KHR_lights_punctual': {'light': 0}}}],
        'scenes': [{'nodes': [0, 1]}],
        'scene': 0,
    }


class Installed(Program, InFolder):
    zsh_folder = 'zsh/site-functions'

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.call('cmake', '--install', BUILD, '--prefix', cls.folder / 'first')
        cls.prefix = (cls.folder / 'first').rename(cls.folder / 'moved here')

    def build_project(self, source: Path, build: str) -> None:
        """As on a machine that has no Eigen."""
        self.call('cmake', '-S', source, '-B', build, '-G', 'Ninja', f'-DCMAKE_PREFIX_PATH={self.prefix}',
                  '-DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON')
        self.assertNotRegex((self.folder / build / 'build.ninja').read_text(), '(?i)eigen3')
        self.call('cmake', '--build', build)

    def check_examples(self, source: Path, build: str) -> None:
        self.build_project(source, build)
        self.check_census(build)
        self.assertRegex(self.call(f'{build}/bake', 'maps/demo.map'), r'^[1-9]\d* lights, [1-9]\d+ luxels')
        self.assertEqual((self.folder / 'level.glb').read_bytes()[:4], b'glTF')
        self.assertIn('IBSP 46', self.q3kiln('info', 'level.bsp'))
        for name in 'level.glb', 'level.bsp':
            (self.folder / name).unlink()

    def test_another_project_finds_and_links_the_libraries(self):
        for file in self.prefix.rglob('*.cmake'):
            self.assertNotRegex(file.read_text(), f'/usr/|{re.escape(str(SOURCE))}/|Eigen', file)
        self.check_examples(self.prefix / 'share/doc/libq3kiln-dev/examples', 'example')

        # Pi / 2 candela give half of white a metre away, and luxels lie 6 mm over their floor.
        (self.folder / 'floor.gltf').write_text(json.dumps(lit_floor(candela=math.pi / 2)))
        self.assertEqual(self.call('example/bake_mesh', 'floor.gltf'), '1 lights, 1 pages, peak radiance 0.51\n')
        self.assertEqual((self.folder / 'lit.obj').read_text().count('\nf '), 1)
        self.assertEqual((self.folder / 'lit_0.png').read_bytes()[1:4], b'PNG')

    def test_the_examples_of_release_0_1_work_unchanged(self) -> None:
        self.check_examples(SOURCE / 'tests/package/released_examples', 'released')

    def test_the_installed_headers_are_those_that_the_manual_names(self) -> None:
        rows = re.findall(r'^\| `(q3kiln/\w+/)` \|(.*)', (SOURCE / 'docs/library.md').read_text(), re.MULTILINE)
        named = {folder + name for folder, names in rows for name in re.findall(r'`(\S+\.h)`', names)}
        include = self.prefix / 'include'
        self.assertIn('q3kiln/bsp/level.h', named)
        self.assertEqual({str(file.relative_to(include)) for file in include.rglob('*') if file.is_file()}, named)

    def test_each_header_compiles_alone_and_released_names_still_work(self) -> None:
        self.build_project(SOURCE / 'tests/package/headers', 'headers')
        self.assertEqual(len(list((self.folder / 'headers').rglob('*.h.cpp.o'))), len(list(self.prefix.rglob('*.h'))))
        self.assertEqual(self.call('headers/released_names'), 'torch 7\n4\n512 64 0.5 shaders\n')


class Debian(Program, InFolder):
    zsh_folder = 'zsh/vendor-completions'

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.call('cpack', '--config', BUILD / 'CPackConfig.cmake', '-B', cls.folder / 'deb')
        cls.packages = {file.name.split('_')[0]: file for file in (cls.folder / 'deb').glob('*.deb')}
        cls.call('dpkg-deb', '--extract', cls.packages['q3kiln'], 'root')
        cls.prefix = cls.folder / 'root/usr'

    def depends(self, package):
        return self.call('dpkg-deb', '--field', self.packages[package], 'Depends')

    def test_only_the_mpi_package_needs_mpi(self):
        self.assertRegex(self.depends('q3kiln'), r'libtbb\d')
        self.assertNotRegex(self.depends('q3kiln'), r'mpi|-dev')
        self.assertEqual(os.listdir(self.prefix / 'bin'), ['q3kiln'])
        if (BUILD / 'bin/q3kiln-mpi').exists():
            self.assertIn('libopenmpi', self.depends('q3kiln-mpi'))

    def test_the_libraries_have_a_package_of_their_own(self):
        self.assertIn('libglm-dev', self.depends('libq3kiln-dev'))
        contents = self.call('dpkg-deb', '--contents', self.packages['libq3kiln-dev'])
        for name in 'libq3kiln_light.a', 'include/q3kiln/bsp/level.h', 'cmake/q3kiln/q3kilnConfig.cmake':
            self.assertIn(name, contents)


class FromGit(InFolder):
    def test_another_project_builds_only_what_it_links_and_keeps_its_settings(self):
        # A repository of the files as they are now, whether they are committed or not.
        repository = self.folder / 'repository'
        shutil.copytree(SOURCE, repository, ignore=lambda folder, names: [
            name for name in names if Path(folder) == SOURCE and re.match(r'\.|build|node_modules', name)])
        git = ['git', '-C', repository, '-c', 'user.name=test', '-c', 'user.email=', '-c', 'commit.gpgsign=false']
        self.call(*git, 'init', '--initial-branch', 'main')
        self.call(*git, 'add', '.')
        self.call(*git, 'commit', '--message', 'All')

        unwanted = [f'-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON' for name in ('CLI11', 'GTest')]
        self.call('cmake', '-S', SOURCE / 'examples', '-B', 'example', '-G', 'Ninja', '-DQ3KILN_PCH=ON', *unwanted,
                  f'-DQ3KILN_GIT_URL={repository.as_uri()}')
        self.call('cmake', '--build', 'example', '--target', 'census', '--parallel', os.cpu_count())
        self.check_census()

        example = self.folder / 'example'
        self.assertEqual({file.name for file in example.rglob('*.a')}, {'libq3kiln_core.a', 'libq3kiln_bsp.a'})
        cache = (example / 'CMakeCache.txt').read_text()
        self.assertIn('CMAKE_BUILD_TYPE:STRING=\n', cache)
        self.assertNotRegex(cache, 'NODE_PROGRAM|MPI_CXX|CPACK_SOURCE')
        self.assertFalse((example / 'compile_commands.json').exists())
        commands = self.call('ninja', '-C', 'example', '-t', 'commands', 'census').splitlines()
        self.assertNotRegex(next(line for line in commands if line.endswith('census.cpp')), ' -W| -ff')
        self.call('cmake', '--install', 'example', '--prefix', 'installed')
        self.assertFalse((self.folder / 'installed').exists())


if __name__ == '__main__':
    unittest.main()
