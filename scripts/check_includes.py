#!/usr/bin/env python3
"""Fails on a cycle between folders, or on an include that docs/architecture.md forbids.

Usage: check_includes.py [ROOT]
"""
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

LIBRARIES = ('core', 'bsp', 'light', 'export')
PRODUCT = (*LIBRARIES, 'apps')

# What each top folder may include beside itself.
MAY_INCLUDE = {
    'core': (),
    'bsp': ('core',),
    'light': ('core', 'bsp'),
    'export': ('core', 'bsp'),
    'apps': LIBRARIES,
    'examples': LIBRARIES,
    'fuzz': LIBRARIES,
    'bench': PRODUCT,
    'tests': (*PRODUCT, 'fuzz'),
}

# Another project's headers, and the one folder of the product that may see them, directly or through ours.
CONFINED = (
    ('tinygltf', r'(.*/)?tiny_gltf\.h', 'export/'),
    ('MPI', r'(.*/)?mpi\.h', 'apps/mpi/'),
    ('Eigen', r'(.*/)?Eigen/.*', 'core/'),
    ("the system's own headers", r'(windows|winsock2|unistd|fcntl|io|spawn|sched|malloc|cpuid|\w*intrin)\.h|sys/.*',
     'core/platform/'),
    ('toml++', r'toml\+\+/.*', 'bsp/project/'),
)

BAKER = 'light/baker/'


class Include(NamedTuple):
    file: str
    line: int
    header: str  # from the root if it is ours, and otherwise as it is written
    ours: bool

    def __str__(self) -> str:
        return f'{self.file}:{self.line} includes {self.header}'


Tree = dict[str, list[Include]]


def top(path: str) -> str:
    return path.split('/')[0]


def is_public(path: str) -> bool:
    return path.startswith(f'{top(path)}/include/')


def read_tree(root: Path) -> Tree:
    files = {path.relative_to(root).as_posix() for folder in MAY_INCLUDE for path in (root / folder).rglob('*')
             if path.suffix in ('.h', '.hpp', '.inl', '.c', '.cpp')}
    searched = ['', *(f'{library}/include' for library in LIBRARIES)]
    tree: Tree = {file: [] for file in sorted(files)}
    for file, includes in tree.items():
        for number, line in enumerate((root / file).read_text(encoding='utf-8').split('\n'), 1):
            if match := re.match(r'\s*#\s*include\s*(["<])(.+?)[">]', line):
                folders = [posixpath.dirname(file), *searched] if match[1] == '"' else searched
                paths = (posixpath.normpath(posixpath.join(folder, match[2])) for folder in folders)
                found = next((path for path in paths if path in files), None)
                includes.append(Include(file, number, found or match[2], found is not None))
    return tree


def reach(tree: Tree, include: Include) -> set[str]:
    """The header, and all that it includes in turn."""
    headers = {include.header}
    waiting = [include.header]
    while waiting:
        new = {inner.header for inner in tree.get(waiting.pop(), [])} - headers
        headers |= new
        waiting += new
    return headers


def broken_rules(tree: Tree, include: Include) -> Iterator[str]:
    file, header = include.file, include.header
    reached = reach(tree, include)
    for name, pattern, home in CONFINED:
        if top(file) in PRODUCT and not file.startswith(home):
            if any(re.fullmatch(pattern, other) for other in reached if other not in tree):
                yield f'only {home} may see {name}'
    if not include.ours:
        if top(header) in (*MAY_INCLUDE, 'q3kiln', '.', '..'):
            yield 'there is no such file'
        return
    if top(header) not in (top(file), *MAY_INCLUDE[top(file)]):
        yield f'{top(file)}/ may not include {top(header)}/'
    if is_public(file) and not is_public(header):
        yield 'a public header may include only public ones'
    if top(file) == 'examples' and top(header) != 'examples' and not is_public(header):
        yield 'an example may include only public headers'
    if file.startswith(BAKER) and not header.startswith(BAKER):
        if any(top(other) == 'bsp' for other in reached):
            yield f'{BAKER} may not see bsp/'
        elif top(header) == 'light' and not is_public(header):
            yield f'{BAKER} may include only the public headers of the rest of light/'


def branches(file: str, header: str) -> tuple[str, str]:
    """Where two paths part, what each is in: a folder with all that is below it, or their parent's loose files."""
    parent = posixpath.commonpath([posixpath.dirname(file), posixpath.dirname(header)])

    def branch(path: str) -> str:
        name, slash, _ = path[len(parent):].lstrip('/').partition('/')
        return posixpath.join(parent, name + slash if slash else '*')

    return branch(file), branch(header)


def cycles(tree: Tree) -> Iterator[str]:
    """Any cycle between single folders is also one between the branches of their nearest common parent."""
    uses: dict[str, dict[str, list[Include]]] = defaultdict(lambda: defaultdict(list))
    for includes in tree.values():
        for include in includes:
            user, used = branches(include.file, include.header)
            if include.ours and user != used:
                uses[user][used].append(include)
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]
        steps = list(zip(cycle, cycle[1:]))
        lines = [f'    {include}' for user, used in steps for include in uses[user][used]]
        yield '\n'.join([f'a cycle: {" -> ".join(cycle)}', *lines])
        # The step with the fewest includes is the likeliest mistake. Without it, any other cycle shows.
        user, used = min(steps, key=lambda step: len(uses[step[0]][step[1]]))
        del uses[user][used]


def findings(root: Path) -> list[str]:
    tree = read_tree(root)
    if not tree:
        return [f'{root} has no sources']
    return [f'{include}: {rule}' for includes in tree.values() for include in includes
            for rule in broken_rules(tree, include)] + list(cycles(tree))


if __name__ == '__main__':
    sys.exit('\n'.join(findings(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[1])) or None)
